package dev.loam.agent.command;

import dev.loam.agent.config.Inputs;
import dev.loam.engine.host.Invocation;
import dev.loam.engine.host.ProvidersOption;
import dev.loam.engine.lifecycle.ProviderSource;
import java.nio.file.Path;
import java.util.Map;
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

  Inputs inputs(Invocation invocation) {
    return variables.inputs(config, invocation);
  }

  Map<String, ProviderSource> providers(Invocation invocation) {
    return providers.load(invocation);
  }
}
