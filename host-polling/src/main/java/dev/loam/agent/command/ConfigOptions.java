package dev.loam.agent.command;

import dev.loam.agent.config.variable.Inputs;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.launcher.Invocation;
import dev.loam.launcher.ProvidersOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The arguments that say where a configuration comes from. */
final class ConfigOptions {
  @Parameters(
      index = "0",
      paramLabel = "CONFIG",
      description = "A YAML or JSON file, or a directory of them.")
  private Path config;

  @Mixin private ProvidersOption providers;
  @Mixin private VariableOptions variables;

  Path path() {
    return config;
  }

  List<String> providerArguments() {
    return providers.arguments();
  }

  Inputs inputs(Invocation invocation) {
    return variables.inputs(config, invocation);
  }

  /** Returns the arguments that name the configuration and its providers. */
  List<String> arguments() {
    return Stream.concat(Stream.of(config.toString()), providers.arguments().stream()).toList();
  }

  Map<String, ProviderSource> providers(Invocation invocation) {
    return providers.load(invocation);
  }
}
