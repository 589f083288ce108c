package dev.loam.agent.command;

import static java.util.stream.Collectors.joining;

import dev.loam.agent.config.reference.Address;
import dev.loam.agent.state.StateView;
import dev.loam.agent.tfstate.Exporter;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.value.OwnerOnly;
import dev.loam.launcher.Invocation;
import dev.loam.launcher.ProvidersOption;
import dev.loam.reconciler.record.Policy;
import dev.loam.reconciler.record.ResourceRecord;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "export",
    description = "Write the state as a Terraform state, to go back to Terraform.")
final class ExportCommand extends AgentCommand.OnState {
  private static final String BUILT_IN = "terraform.io/builtin/terraform";

  @Option(
      names = "--tfstate",
      required = true,
      paramLabel = "FILE",
      description = "The file to write, which must not exist yet. It will contain secrets.")
  private Path tfstate;

  @Option(
      names = "--source",
      paramLabel = "ADDRESS",
      description =
          "A provider's source address, such as example.com/acme/notes, if it is not from a mirror."
              + " Repeatable.")
  private List<String> sources = new ArrayList<>();

  @Mixin private ProvidersOption providers;

  ExportCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  int run(Printer printer) {
    if (Files.exists(tfstate)) {
      throw Failure.of("Nothing exported", tfstate + " exists already; name a new file.");
    }
    Map<String, String> known = new HashMap<>(Map.of("terraform", BUILT_IN));
    Map<String, ProviderSource> given = providers.loadAny(invocation);
    given.forEach(
        (name, provider) -> provider.address().ifPresent(address -> known.put(name, address)));
    for (String source : sources) {
      if (!source.matches("([\\w.:-]+/)?[\\w-]+/[\\w-]+")) {
        throw Failure.of("Invalid --source", "Write it as HOST/NAMESPACE/NAME or NAMESPACE/NAME.");
      }
      known.put(
          source.substring(source.lastIndexOf('/') + 1),
          (source.split("/", -1).length == 2 ? "registry.terraform.io/" : "")
              + source.toLowerCase(Locale.ROOT));
    }
    try (StateView state = new StateView(store())) {
      Map<String, ResourceRecord> records = state.records();
      String kept =
          records.entrySet().stream()
              .filter(each -> each.getValue().policy().onRemove() != Policy.OnRemove.DESTROY)
              .map(each -> Address.resource(each.getKey()))
              .distinct()
              .collect(joining(", "));
      if (!kept.isEmpty()) {
        printer.warning(
            "",
            "These are not destroyed when they are removed, which is exported as skip_destroy."
                + " Terraform and OpenTofu 1.11 ignore that, so give them prevent_destroy there: "
                + kept
                + ".");
      }
      OwnerOnly.write(
          tfstate,
          Exporter.print(
              records,
              state.outputs(),
              state.lineage(),
              record -> {
                String name = providerOf(record);
                return Optional.ofNullable(known.get(name))
                    .orElseThrow(
                        () ->
                            Failure.of(
                                "Nothing exported",
                                "The source address of provider "
                                    + name
                                    + " is not known. Give its mirror with --providers, or give"
                                    + " --source HOST/NAMESPACE/"
                                    + name
                                    + "."));
              },
              record ->
                  Optional.ofNullable(given.get(providerOf(record)))
                      .map(provider -> provider.schema().resource(record.type()))));
    }
    String message = "Wrote " + tfstate + ". Stop the agent before Terraform applies it.";
    printer.notice(Printer.Tone.GOOD, message);
    return 0;
  }

  private static String providerOf(ResourceRecord record) {
    return record.origin().provider().split("\\.", 2)[0];
  }
}
