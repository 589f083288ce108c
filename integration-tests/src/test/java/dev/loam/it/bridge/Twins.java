package dev.loam.it.bridge;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.agent.state.StateView;
import dev.loam.agent.store.Store;
import dev.loam.engine.value.Json;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/**
 * Takes Terraform and the agent through the same steps, and checks after each that they planned the
 * same actions and stored the same attributes. SIDE in a configuration becomes a name for each, so
 * that they share a server and no object.
 */
final class Twins {
  static final String TERRAFORM = "sidetf";
  static final String AGENT = "sideag";

  private final Path directory;
  private final Path mirror;
  private final String providers;
  private final Set<String> unpredictable;
  private final Terraform terraform;
  private final Path state;
  private boolean initialised;
  private String resources = "";

  /**
   * @param providers each provider's settings, as YAML
   * @param unpredictable attributes of which only the presence is compared, each as a name at any
   *     depth or as TYPE.NAME
   */
  Twins(Path directory, Path mirror, String providers, String... unpredictable) {
    this.directory = directory;
    this.mirror = mirror;
    this.providers = providers;
    this.unpredictable = Set.of(unpredictable);
    state = directory.resolve("state.db");
    terraform = Terraform.uninitialised(directory.resolve("terraform"), mirror);
  }

  /** Applies a configuration on both sides, and returns each planned action as "ACTION ADDRESS". */
  Set<String> apply(String yaml) {
    resources = yaml;
    Io.write(
        directory.resolve("terraform/main.tf.json"),
        Json.print(config(TERRAFORM))
            .replace(",\"resource\":{}", "")
            .replaceAll("\\$\\{\\{ (.*?) }}", "\\${$1}"));
    if (!initialised) {
      terraform.run("init").expect(0);
      initialised = true;
    }
    Run applying = terraform.run("apply", "-auto-approve", "-json");

    // Terraform has no holds, so drift may replace here too.
    Value config = config(AGENT);
    Value noHolds = Value.fromJava(Map.of("replace_on_drift", true));
    Io.write(
        directory.resolve("agent.json"),
        Json.print(
            config.with(
                "provider",
                JsonValues.each(
                    config.get("provider"), settings -> settings.with("lifecycle", noHolds)))));
    String plan = agent("plan", "--json").awaitEnd();
    agent("apply", "--auto-approve").expect(0);

    Set<String> expected =
        events(applying.expect(0).out(), "type", "planned_change")
            .map(
                event ->
                    event.get("change").get("action").asString()
                        + " "
                        + event.get("change").get("resource").get("addr").asString())
            .filter(action -> !action.matches("(read|import|noop) .*"))
            .collect(Collectors.toCollection(TreeSet::new));
    assertThat(
            events(plan, "event", "planned")
                .map(
                    event ->
                        event.get("action").asString().replace("recreate", "create")
                            + " "
                            + event.get("address").asString()))
        .as(plan)
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(storedByAgent()).isEqualTo(storedByTerraform());
    return expected;
  }

  /** Applies the last configuration again. */
  Set<String> apply() {
    return apply(resources);
  }

  /** Changes each side's objects by hand, and applies again. */
  Set<String> drift(Consumer<String> side) {
    side.accept(TERRAFORM);
    side.accept(AGENT);
    return apply();
  }

  /**
   * Has both sides forget some resources, and import them with an id or an identity that is given
   * as YAML.
   */
  Set<String> reimport(Map<String, String> imports) {
    terraform
        .run(
            Stream.concat(Stream.of("state", "rm"), imports.keySet().stream())
                .toArray(String[]::new))
        .expect(0);
    new InJvm(
            List.of(), Map.of(), "agent", "forget", List.copyOf(imports.keySet()), "--state", state)
        .expect(0);
    String before = resources;
    Set<String> actions =
        apply(
            before
                + imports.entrySet().stream()
                    .map(each -> "{to: " + each.getKey() + ", " + each.getValue() + "}")
                    .collect(joining(", ", "\nimport: [", "]")));
    resources = before;
    return actions;
  }

  /** Removes every resource. */
  Set<String> removeAll() {
    return apply("resource: {}");
  }

  private Value config(String side) {
    return Value.fromJava(
        new Load(LoadSettings.builder().build())
            .loadFromString(
                ("provider: " + providers + "\n" + resources)
                    .replace("SIDE", side)
                    .replace("DIR", directory.toString())));
  }

  private InJvm agent(String command, String... more) {
    return new InJvm(
        List.of(),
        Map.of(),
        "agent",
        command,
        directory.resolve("agent.json"),
        "--state",
        state,
        "--providers",
        mirror,
        List.of(more));
  }

  private static Stream<Value> events(String output, String field, String kind) {
    return output
        .lines()
        .filter(line -> line.startsWith("{"))
        .map(Json::parse)
        .filter(event -> event.get(field).equals(Value.of(kind)));
  }

  private Map<String, String> storedByTerraform() {
    Map<String, String> stored = new TreeMap<>();
    for (Value resource : terraform.state().get("resources").elements()) {
      String type = resource.get("type").asString();
      if (resource.get("mode").equals(Value.of("managed"))) {
        flatten(
            type + "." + resource.get("name").asString(),
            type,
            resource.get("instances").elements().get(0).get("attributes"),
            stored);
      }
    }
    return stored;
  }

  private Map<String, String> storedByAgent() {
    Map<String, String> stored = new TreeMap<>();
    try (StateView view = new StateView(Store.of(state, Map.of()))) {
      view.records()
          .forEach(
              (address, record) ->
                  flatten(
                      address,
                      record.type(),
                      Json.parse(record.current().orElseThrow().state()),
                      stored));
    }
    return stored;
  }

  private void flatten(String path, String type, Value value, Map<String, String> into) {
    String name = path.substring(path.lastIndexOf('.') + 1);
    if (value.isPresent()
        && (unpredictable.contains(name) || unpredictable.contains(type + "." + name))) {
      into.put(path, "present");
    } else if (value.hasEntries() && !value.entries().isEmpty()) {
      value.entries().forEach((key, entry) -> flatten(path + "." + key, type, entry, into));
    } else if (value.hasElements() && !value.elements().isEmpty()) {
      // The two write a set in different orders.
      List<String> elements = new ArrayList<>();
      for (Value element : value.elements()) {
        Map<String, String> parts = new TreeMap<>();
        flatten("", type, element, parts);
        elements.add(parts.toString());
      }
      into.put(path, elements.stream().sorted().toList().toString());
    } else if (value.isPresent()) {
      into.put(path, Json.print(value).replace(TERRAFORM, "SIDE").replace(AGENT, "SIDE"));
    }
  }
}
