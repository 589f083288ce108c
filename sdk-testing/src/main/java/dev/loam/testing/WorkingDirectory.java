package dev.loam.testing;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.engine.value.StateJson;
import dev.loam.schema.Attribute;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A directory in which real terraform or tofu runs, attached to the provider in this JVM. */
final class WorkingDirectory {
  private static final Pattern REATTACH = Pattern.compile("TF_REATTACH_PROVIDERS='(.*)'");
  private static final String PLAN = "tfplan";

  /** The actions that change an object. A plan also reports moves, imports and reads. */
  private static final Map<String, Planned> CHANGES =
      Map.of(
          "create", Planned.CREATE,
          "update", Planned.UPDATE,
          "replace", Planned.REPLACE,
          "delete", Planned.DELETE);

  private final ScenarioFixture fixture;
  private final Path program;
  private final Path directory;

  WorkingDirectory(ScenarioFixture fixture, String program) {
    this.fixture = fixture;
    this.program = Programs.require(program);
    directory = fixture.newDirectory();
  }

  /** Writes a configuration of these blocks, with those that declare and set up the provider. */
  void configure(JsonObject blocks) {
    String name = fixture.provider().name();
    Value settings = body(fixture.provider().schema().settings(), fixture.settings);
    write(
        "main.tf.json",
        blocks
            .put(
                "terraform",
                Map.of("required_providers", Map.of(name, Map.of("source", address()))))
            .put("provider", settings.entries().isEmpty() ? null : Map.of(name, settings)));
  }

  void write(String file, Object content) {
    ScenarioFixture.write(directory.resolve(file), content);
  }

  /** Returns arguments as the body of a block. */
  static Value body(Schema schema, Value arguments) {
    return literal(withoutEmptyBlocks(schema, arguments));
  }

  /** Returns a value in which Terraform takes no text for a template. */
  static Value literal(Value value) {
    UnaryOperator<String> escape = text -> text.replace("${", "$${").replace("%{", "%%{");
    return ScenarioFixture.escaped(value, escape, escape);
  }

  /** Terraform's JSON syntax has no way to write a map of no blocks, but to leave it out. */
  private static Value withoutEmptyBlocks(Schema schema, Value given) {
    if (!given.hasEntries()) {
      return JsonValues.each(given, element -> withoutEmptyBlocks(schema, element));
    }
    Map<String, Value> kept = new HashMap<>(given.entries());
    for (Attribute block : schema.attributes().stream().filter(Attribute::isBlock).toList()) {
      Value value = given.get(block.name());
      UnaryOperator<Value> inner = object -> withoutEmptyBlocks(block.nested(), object);
      boolean map = block.nesting() == Nesting.MAP;
      if (value.isNull() || (map && value.hasEntries() && value.entries().isEmpty())) {
        kept.remove(block.name());
      } else {
        kept.put(block.name(), map ? JsonValues.each(value, inner) : inner.apply(value));
      }
    }
    return Value.object(kept);
  }

  private String address() {
    return "example.com/test/" + fixture.provider().name();
  }

  void apply() {
    events("apply", "-auto-approve", "-json");
  }

  /** Saves a plan, and returns its changes by address. */
  Map<String, Planned> plan() {
    Map<String, Planned> changes = new TreeMap<>();
    for (Value event : events("plan", "-json", "-out=" + PLAN)) {
      if (event.get("type").equals(Value.of("planned_change"))) {
        Value change = event.get("change");
        Planned planned = CHANGES.get(change.get("action").asString());
        if (planned != null) {
          changes.put(change.get("resource").get("addr").asString(), planned);
        }
      }
    }
    return changes;
  }

  Driver.Plan plan(String address) {
    Planned planned = plan().get(address);
    return planned == null
        ? Driver.NOTHING
        : new Driver.Plan(planned, run("show", "-no-color", PLAN).orFail().out().strip());
  }

  void applyPlan() {
    events("apply", "-json", PLAN);
  }

  /** Returns the stored attributes of each resource and data source, by address. */
  Map<String, Value> states() {
    Map<String, Value> states = new TreeMap<>();
    for (Value resource : JsonValues.elements(stored().get("resources"))) {
      for (Value instance : resource.get("instances").elements()) {
        Value key = instance.get("index_key");
        states.put(
            (resource.get("mode").equals(Value.of("data")) ? "data." : "")
                + resource.get("type").asString()
                + "."
                + resource.get("name").asString()
                + (key.isNull() ? "" : "[" + key + "]"),
            instance.get("attributes"));
      }
    }
    return states;
  }

  Value onlyState(Schema schema) {
    return StateJson.decode(states().values().iterator().next(), schema.type());
  }

  Value outputs() {
    Value outputs = stored().get("outputs");
    return outputs.isNull()
        ? Value.object(Map.of())
        : JsonValues.each(outputs, output -> output.get("value"));
  }

  private Value stored() {
    Path file = directory.resolve("terraform.tfstate");
    return Json.parse(ScenarioFixture.io(() -> Files.exists(file) ? Files.readString(file) : "{}"));
  }

  /** Runs a command that must work, and returns the lines of its JSON output. */
  List<Value> events(String... arguments) {
    ScenarioFixture.Result result = run(arguments);
    if (result.status() != 0) {
      throw Failure.of(
          program.getFileName() + " failed",
          result.jsonLines().stream()
                  .map(event -> event.get("diagnostic"))
                  .filter(problem -> problem.get("severity").equals(Value.of("error")))
                  .map(WorkingDirectory::describe)
                  .collect(joining("\n"))
              + result.err());
    }
    return result.jsonLines();
  }

  private static String describe(Value problem) {
    Value range = problem.get("range");
    return problem.get("summary").asString()
        + ": "
        + problem.get("detail").asString()
        + (range.get("filename").equals(Value.of("main.tf"))
            ? " (line " + range.get("start").get("line") + ")"
            : "");
  }

  ScenarioFixture.Result run(String... arguments) {
    ScenarioFixture.Background server = fixture.keepRunning("terraform", "debug", address());
    String reattach =
        ScenarioFixture.await(
            "the provider to start",
            () -> {
              server.checkAlive();
              return REATTACH
                  .matcher(server.output().toString())
                  .results()
                  .findFirst()
                  .map(match -> match.group(1));
            });
    Map<String, String> environment =
        Map.of(
            "TF_REATTACH_PROVIDERS",
            reattach,
            "CHECKPOINT_DISABLE",
            "1",
            "TF_CLI_CONFIG_FILE",
            ScenarioFixture.write(directory.resolve("empty.tfrc"), "").toString());
    return ScenarioFixture.program(
        directory,
        environment,
        Stream.concat(Stream.of(program.toString()), Arrays.stream(arguments)).toList());
  }
}
