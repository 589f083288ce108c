package dev.loam.testing;

import static java.util.stream.Collectors.joining;

import dev.loam.api.Plan;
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
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs real terraform or tofu, attached to the provider in this JVM. */
final class TerraformDriver implements Driver {
  private static final Pattern REATTACH = Pattern.compile("TF_REATTACH_PROVIDERS='(.*)'");

  private final ScenarioFixture fixture;
  private final String type;
  private final Path program;
  private final Path directory;

  TerraformDriver(ScenarioFixture fixture, String type, String program) {
    this.fixture = fixture;
    this.type = type;
    this.program = Programs.require(program);
    directory = fixture.newDirectory();
  }

  @Override
  public Value apply(Value arguments) {
    configure(Optional.of(arguments));
    events("apply", "-auto-approve", "-json");
    return state();
  }

  @Override
  public Plan plan(Value arguments) {
    configure(Optional.of(arguments));
    return events("plan", "-json").stream()
        .filter(event -> event.get("type").equals(Value.of("planned_change")))
        .findFirst()
        .map(
            event ->
                new Plan(
                    Planned.valueOf(
                        event.get("change").get("action").asString().toUpperCase(Locale.ROOT)),
                    event.get("change").toString()))
        .orElse(NOTHING);
  }

  @Override
  public Value load(String id, Value arguments) {
    configure(Optional.of(arguments));
    run("import", "-no-color", type + ".test", id).orFail();
    return state();
  }

  @Override
  public void destroy() {
    configure(Optional.empty());
    events("apply", "-auto-approve", "-json");
  }

  private void configure(Optional<Value> arguments) {
    String name = fixture.provider().name();
    UnaryOperator<String> literal = text -> text.replace("${", "$${").replace("%{", "%%{");
    ScenarioFixture.write(
        directory.resolve("main.tf.json"),
        new JsonObject()
            .put(
                "terraform",
                Map.of("required_providers", Map.of(name, Map.of("source", address()))))
            .put(
                "provider",
                Map.of(name, ScenarioFixture.escaped(fixture.settings, literal, literal)))
            .put(
                "resource",
                arguments
                    .map(given -> withoutEmptyBlocks(fixture.schema(type), given))
                    .map(
                        given ->
                            Map.of(
                                type,
                                Map.of("test", ScenarioFixture.escaped(given, literal, literal))))
                    .orElse(null)));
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

  private List<Value> events(String... arguments) {
    ScenarioFixture.Result result = run(arguments);
    if (result.status() != 0) {
      throw Failure.of(
          program.getFileName() + " failed",
          result.jsonLines().stream()
                  .map(event -> event.get("diagnostic"))
                  .filter(Value::isPresent)
                  .map(
                      problem ->
                          problem.get("summary").asString()
                              + ": "
                              + problem.get("detail").asString())
                  .collect(joining("\n"))
              + result.err());
    }
    return result.jsonLines();
  }

  private ScenarioFixture.Result run(String... arguments) {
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

  private Value state() {
    Value stored =
        Json.parse(
            ScenarioFixture.io(() -> Files.readString(directory.resolve("terraform.tfstate"))));
    return StateJson.decode(
        stored
            .get("resources")
            .elements()
            .get(0)
            .get("instances")
            .elements()
            .get(0)
            .get("attributes"),
        fixture.schema(type).type());
  }
}
