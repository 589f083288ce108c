package dev.loam.agent.command;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.JsonSchema;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.launcher.Invocation;
import dev.loam.launcher.ProvidersOption;
import dev.loam.schema.Value;
import java.util.List;
import java.util.StringJoiner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The commands that read a configuration and touch nothing. */
final class ConfigCommands {
  private ConfigCommands() {}

  static List<AgentCommand> all(Invocation invocation) {
    return List.of(new Validate(invocation), new Picture(invocation), new Describe(invocation));
  }

  @Command(
      name = "schema",
      description = "Print the JSON Schema of a configuration, for an editor.")
  private static final class Describe extends AgentCommand {
    @Mixin private ProvidersOption providers;

    Describe(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      Value schema = JsonSchema.of(providers.load(invocation).values());
      invocation.out().print(json ? Json.print(schema) + "\n" : Json.printIndented(schema));
      return 0;
    }
  }

  @Command(name = "validate", description = "Check a configuration, without state or a connection.")
  private static final class Validate extends AgentCommand {
    @Mixin private ConfigOptions options;

    Validate(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      Config config = Config.read(options.inputs(invocation), options.providers(invocation));
      config.warnings().forEach(warning -> printer.warning("", warning.toString()));
      printer.print(
          Printer.Tone.GOOD,
          "The configuration is valid.",
          Printer.event("valid").put("addresses", config.blocks().keySet()));
      return 0;
    }
  }

  @Command(
      name = "graph",
      description = "Print what depends on what, for Graphviz: ... | dot -Tsvg")
  private static final class Picture extends AgentCommand {
    @Mixin private ConfigOptions options;

    Picture(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      StringJoiner dot = new StringJoiner("\n  ", "digraph loam {\n  rankdir=RL;\n  ", "\n}");
      JsonObject edges = new JsonObject();

      Config.read(options.inputs(invocation), options.providers(invocation))
          .blocks()
          .forEach(
              (address, block) -> {
                dot.add(node(address) + " [shape=" + (block.isData() ? "ellipse" : "box") + "];");
                block
                    .dependsOn()
                    .forEach(other -> dot.add(node(address) + " -> " + node(other) + ";"));
                edges.put(address, block.dependsOn());
              });
      printer.print(
          Printer.Tone.PLAIN, dot.toString(), Printer.event("graph").put("depends_on", edges));
      return 0;
    }
  }

  /** Graphviz reads a string as JSON writes it. */
  private static String node(String address) {
    return Json.print(Value.of(address));
  }
}
