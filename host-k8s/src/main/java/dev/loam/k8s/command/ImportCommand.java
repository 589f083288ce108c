package dev.loam.k8s.command;

import static java.util.Objects.requireNonNull;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.OwnerOnly;
import dev.loam.k8s.kind.AdoptingManifests;
import dev.loam.launcher.Invocation;
import dev.loam.reconciler.tfstate.TerraformState;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "import",
    description = "Print the manifests that adopt the objects of a Terraform state.")
final class ImportCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin private KindOptions options;

  @Option(
      names = "--tfstate",
      required = true,
      paramLabel = "FILE",
      description = "The Terraform state. It is not changed.")
  private Path tfstate;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      description = "The objects' namespace. Default: the one that they are applied in.")
  private @Nullable String namespace;

  @Option(
      names = "--generate-secrets",
      paramLabel = "FILE",
      description =
          "Write the Secrets that the manifests refer to into a new file, which only you can read.")
  private @Nullable Path secrets;

  ImportCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    if (secrets != null && Files.exists(secrets)) {
      throw Failure.of("Nothing printed", secrets + " exists already; name a new file.");
    }
    Map<Boolean, List<TerraformState.Entry>> byBuiltIn =
        TerraformState.read(tfstate).entries().stream()
            .collect(Collectors.partitioningBy(entry -> entry.type().equals("terraform_data")));
    requireNonNull(byBuiltIn.get(true))
        .forEach(
            entry ->
                invocation
                    .err()
                    .println(
                        "Warning: "
                            + entry.address()
                            + " is left out, since it has no external object."));
    AdoptingManifests manifests =
        AdoptingManifests.of(
            requireNonNull(byBuiltIn.get(false)),
            options.kinds(invocation),
            Optional.ofNullable(namespace)
                .map(name -> KindOptions.checked("--namespace", name, ScopeOptions.LABEL)));
    if (secrets != null) {
      OwnerOnly.write(secrets, ObjectYaml.of(manifests.secrets));
    } else if (!manifests.secrets.isEmpty()) {
      invocation
          .err()
          .println(
              "Warning: "
                  + manifests.secrets.size()
                  + " of these objects wait for a Secret, which --generate-secrets FILE writes.");
    }
    invocation.out().print(ObjectYaml.of(manifests.objects));
    if (!manifests.configs.isEmpty()) {
      invocation
          .err()
          .println(
              "A Terraform state has no provider settings, so create these in the same namespace: "
                  + String.join(", ", manifests.configs)
                  + ".");
    }
    return 0;
  }
}
