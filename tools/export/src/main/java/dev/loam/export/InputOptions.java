package dev.loam.export;

import dev.loam.agent.command.VariableOptions;
import dev.loam.agent.config.variable.Inputs;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.k8s.kind.Kind;
import dev.loam.launcher.Invocation;
import dev.loam.launcher.ProvidersOption;
import dev.loam.schema.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What is needed to read a Terraform plan, an agent's configuration or manifests. */
final class InputOptions {
  @Mixin ProvidersOption providers;
  @Mixin private VariableOptions variables;

  @Option(
      names = "--group-suffix",
      paramLabel = "DOMAIN",
      description =
          "The end of each API group, after the provider's name. Default: ${DEFAULT-VALUE}.")
  private String suffix = Kind.GROUP_SUFFIX;

  /** Returns the objects of an input, which a policy file among its files is no part of. */
  List<PlannedObject> read(
      Path input,
      Optional<Path> policy,
      Map<String, ProviderSource> sources,
      Invocation invocation,
      Consumer<String> warn) {
    return PlanInput.read(input, sources)
        .orElseGet(
            () -> notAPlan(variables.inputs(input, invocation).withPolicy(policy), sources, warn));
  }

  private List<PlannedObject> notAPlan(
      Inputs inputs, Map<String, ProviderSource> sources, Consumer<String> warn) {
    Map<SourceLocation, Value> documents = inputs.documents();
    if (documents.isEmpty()
        || !documents.values().stream()
            .allMatch(document -> document.hasEntries() || document.isNull())) {
      throw Failure.of(
          "Cannot read " + inputs.path(),
          "it has no plan, no agent's configuration and no manifest in it");
    }
    if (sources.isEmpty()) {
      throw Failure.of(
          "Cannot read " + inputs.path(),
          "it is not a plan from terraform show -json. For an agent's configuration or manifests,"
              + " name their providers with --providers PATH");
    }
    return ManifestInput.read(documents, sources, suffix, warn)
        .orElseGet(() -> AgentInput.read(inputs, sources));
  }
}
