package dev.loam.cli;

import static java.util.stream.Collectors.joining;

import dev.loam.agent.command.VariableOptions;
import dev.loam.agent.config.Inputs;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.value.Json;
import dev.loam.k8s.kind.Kind;
import dev.loam.launcher.Invocation;
import dev.loam.launcher.ProvidersOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints what is planned as assets for policy tools. */
@Command(
    description =
        "Print a Terraform plan, an agent configuration or Kubernetes manifests as assets for"
            + " policy tools. No provider is configured.")
final class ExportCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(
      paramLabel = "INPUT",
      description =
          "The output of terraform show -json PLAN, or a file or a directory of YAML or JSON.")
  private Path input;

  @Mixin private ProvidersOption providers;
  @Mixin private VariableOptions variables;

  @Option(
      names = "--ancestor",
      paramLabel = "NAME",
      description = "What everything is inside, such as projects/web. Repeatable, nearest first.")
  private List<String> ancestors = new ArrayList<>();

  @Option(
      names = "--group-suffix",
      paramLabel = "DOMAIN",
      description = "What follows a provider's name in its API group. Default: ${DEFAULT-VALUE}.")
  private String suffix = Kind.GROUP_SUFFIX;

  ExportCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Map<String, ProviderSource> sources = providers.loadAny(invocation);
    Consumer<String> warn = message -> invocation.err().println("Warning: " + message);
    List<PlannedObject> wanted =
        PlanInput.read(input, sources, warn)
            .orElseGet(
                () -> {
                  Inputs inputs = variables.inputs(input, invocation);
                  return ManifestInput.read(inputs.documents(), sources, suffix, warn)
                      .orElseGet(
                          () ->
                              AgentInput.read(
                                  inputs,
                                  sources.isEmpty() ? providers.load(invocation) : sources));
                });
    // Made whole before any is printed, so that a failure cannot leave a shorter list that passes a
    // policy.
    invocation
        .out()
        .println(
            wanted.stream()
                .sorted(Comparator.comparing(PlannedObject::address))
                .map(each -> "\n" + Json.print(Assets.of(each, ancestors, warn)))
                .collect(joining(",", "[", "\n]")));
    return 0;
  }
}
