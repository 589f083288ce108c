package dev.loam.agent.command;

import dev.loam.agent.config.variable.Inputs;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.launcher.Invocation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The options that set a configuration's variables. */
public final class VariableOptions {
  // This is a list, because picocli would print a malformed map entry, which may be a secret.
  @Option(names = "--var", paramLabel = "NAME=VALUE", description = "Set a variable. Repeatable.")
  private List<String> variables = new ArrayList<>();

  @Option(
      names = "--var-file",
      paramLabel = "FILE",
      description = "Set variables from a YAML or JSON map. Repeatable.")
  private List<Path> variableFiles = new ArrayList<>();

  /** Returns all that the configuration at a path is read from. */
  public Inputs inputs(Path config, Invocation invocation) {
    Map<String, String> values = new HashMap<>();
    for (String assignment : variables) {
      String[] parts = assignment.split("=", 2);
      if (parts.length < 2) {
        throw Failure.of("Invalid --var", "Write it as NAME=VALUE.");
      }
      values.put(parts[0], parts[1]);
    }
    return new Inputs(config, values, variableFiles, invocation.environment());
  }
}
