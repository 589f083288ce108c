package dev.loam.agent.command;

import dev.loam.agent.config.reference.Address;
import dev.loam.agent.config.variable.Inputs;
import dev.loam.agent.converge.Job;
import dev.loam.agent.converge.work.Mode;
import dev.loam.agent.converge.work.Settings;
import dev.loam.agent.state.Instruction;
import dev.loam.agent.state.State;
import dev.loam.agent.tfstate.Generator;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.value.OwnerOnly;
import dev.loam.expressions.yaml.Yaml;
import dev.loam.launcher.Invocation;
import dev.loam.launcher.ProvidersOption;
import dev.loam.reconciler.tfstate.TerraformState;
import dev.loam.schema.Value;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description = "Import an existing object, or every object in a Terraform state.")
final class ImportCommand extends AgentCommand.OnState {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "CONFIG",
      description = "A YAML or JSON file, or a directory of them.")
  private @Nullable Path config;

  @Parameters(
      index = "1..2",
      arity = "0..2",
      paramLabel = "ADDRESS ID",
      hideParamSyntax = true,
      description = "A resource, such as postgres_role.app, and its object's import id.")
  private List<String> addressAndId = new ArrayList<>();

  @Option(
      names = "--tfstate",
      paramLabel = "FILE",
      description = "Import every object in this Terraform state.")
  private @Nullable Path tfstate;

  @Option(
      names = "--generate-config",
      paramLabel = "FILE",
      description = "With --tfstate and no CONFIG, write the configuration too.")
  private @Nullable Path generateConfig;

  @Option(
      names = "--generate-vars",
      paramLabel = "FILE",
      description =
          "Write that configuration's secrets to a file for --var-file, which only you can read.")
  private @Nullable Path generateVars;

  @Mixin private ProvidersOption providers;
  @Mixin private VariableOptions variables;

  ImportCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  int run(Printer printer) throws InterruptedException {
    if (generateConfig != null && tfstate != null && config == null) {
      generate(
          new ProgressPrinter(printer, Mode.APPLY, new NextSteps(invocation, store(), List.of())),
          tfstate,
          generateConfig);
      return 0;
    }
    if (config == null
        || generateConfig != null
        || generateVars != null
        || addressAndId.size() != (tfstate == null ? 2 : 0)) {
      throw Failure.of(
          "Nothing imported",
          "Give either an address and an id, or --tfstate, after CONFIG. Or give --tfstate and"
              + " --generate-config, with no CONFIG.");
    }
    ProgressPrinter progress =
        new ProgressPrinter(
            printer,
            Mode.APPLY,
            new NextSteps(
                invocation,
                store(),
                Stream.concat(Stream.of(config.toString()), providers.arguments().stream())
                    .toList()));
    Inputs inputs = variables.inputs(config, invocation);
    Supplier<Job> job =
        () ->
            new Job(
                inputs,
                providers.load(invocation),
                store(),
                /* stateIsTyped= */ true,
                Settings.DEFAULT,
                progress);
    if (tfstate == null) {
      String address = Address.normalize(addressAndId.get(0));
      if (!instruct(Instruction.Verb.IMPORT, address, addressAndId.get(1))) {
        job.get().adopt(importer -> importer.adopt(address, addressAndId.get(1)));
      }
      progress.imported(address);
      return 0;
    }
    TerraformState origin = TerraformState.read(tfstate);
    List<TerraformState.Entry> objects = origin.entries();
    List<String> left = new ArrayList<>();
    job.get().adopt(importer -> left.addAll(importer.adopt(origin)));
    if (!left.isEmpty()) {
      progress.warning(
          "Not imported, since the agent has an object for each already, or a create to resolve: "
              + String.join(", ", left)
              + ". If Terraform's is another object, nothing will manage it.");
    }
    progress.notice(
        "The agent took over "
            + (objects.size() - left.size())
            + " of "
            + objects.size()
            + " objects. Stop applying that Terraform state.");
    return 0;
  }

  private void generate(ProgressPrinter progress, Path from, Path to) {
    Stream.concat(Stream.of(to), Stream.ofNullable(generateVars))
        .filter(Files::exists)
        .findFirst()
        .ifPresent(
            file -> {
              throw Failure.of("Nothing imported", file + " exists already; name a new file.");
            });
    if (generateVars != null
        && generateVars.toAbsolutePath().normalize().equals(to.toAbsolutePath().normalize())) {
      throw Failure.of("Nothing imported", "The configuration and its secrets need a file each.");
    }
    Map<String, ProviderSource> given = providers.loadAny(invocation);
    TerraformState origin = TerraformState.read(from);
    List<TerraformState.Entry> objects = origin.entries();
    Generator.Result generated =
        Generator.generate(
            objects,
            entry -> StoredTypes.provider(given, entry.address(), entry.provider()),
            String.valueOf(to.getFileName()));
    try (State state =
        State.open(
            store().lock(() -> progress.notice("Starting a new " + store().description() + ".")))) {
      if (!state.records().isEmpty()) {
        throw Failure.of(
            "Nothing imported",
            store()
                + " has resources, which a configuration of only these would destroy. Name a new"
                + " state file or schema.");
      }
      try {
        if (generateVars != null) {
          OwnerOnly.write(generateVars, Yaml.print(Value.object(generated.secrets())));
        }
        OwnerOnly.write(to, generated.text());
        state.importedFrom(origin);
        state.addAll(generated.records(), "imported");
      } catch (Failure e) {
        // A configuration without its state would create every object again.
        Stream.concat(Stream.of(to), Stream.ofNullable(generateVars))
            .map(Path::toFile)
            .forEach(File::delete);
        throw e;
      }
    }
    generated.records().keySet().forEach(progress::imported);
    if (!generated.secrets().isEmpty()) {
      progress.notice(
          generateVars == null
              ? "Its secrets are variables with no value, which --generate-vars would have written:"
                  + " "
                  + String.join(", ", generated.secrets().keySet())
                  + "."
              : "Pass its secrets with --var-file " + generateVars + ".");
    }
    progress.notice(
        "The agent took over "
            + objects.size()
            + " objects, and protects them with prevent_destroy. A Terraform state has no provider"
            + " settings, so put those into "
            + to
            + ", check with plan, and stop applying that Terraform state.");
  }
}
