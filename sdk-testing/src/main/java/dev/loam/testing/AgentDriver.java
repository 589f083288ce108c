package dev.loam.testing;

import dev.loam.api.Plan;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Value;
import java.nio.file.Path;
import java.util.Map;

/** Runs the agent's commands on a configuration with one resource. */
final class AgentDriver implements Driver {
  private final ScenarioFixture fixture;
  private final String type;
  private final Path config;
  private final String state;

  AgentDriver(ScenarioFixture fixture, String type) {
    this.fixture = fixture;
    this.type = type;
    config = fixture.newDirectory().resolve("agent.json");
    state = "--state=" + config.resolveSibling("state.db");
  }

  @Override
  public Value apply(Value arguments) {
    String config = configure(arguments);
    ScenarioFixture.Result result = fixture.loam("agent", "apply", config, state);
    // A test stands for a person who reads Terraform's plan, so it approves a change that is held.
    if (result.err().contains(" agent approve ")) {
      fixture.loam("agent", "approve", "--all", state).orFail();
      result = fixture.loam("agent", "apply", config, state);
    }
    result.orFail();
    return state();
  }

  @Override
  public Plan plan(Value arguments) {
    ScenarioFixture.Result result =
        fixture.loam("agent", "plan", configure(arguments), state, "--json");
    return (result.status() == 2 || result.jsonLines().stream().anyMatch(AgentDriver::isHeldChange)
            ? result
            : result.orFail())
        .jsonLines().stream()
            .filter(event -> event.get("event").equals(Value.of("planned")))
            .findFirst()
            .map(event -> Plan.of(event.get("action").asString(), event.get("diff")))
            .orElse(NOTHING);
  }

  @Override
  public Value load(String id, Value arguments) {
    // No-op, so that the apply which publishes the state changes nothing.
    String observing = configure(arguments.with("lifecycle", Value.fromJava(Map.of("noop", true))));
    fixture.loam("agent", "import", state, "--", observing, type + ".test", id).orFail();
    fixture.loam("agent", "apply", observing, state).orFail();
    return state();
  }

  @Override
  public void destroy() {
    ScenarioFixture.write(config, provider().put("resource", Map.of()));
    fixture.loam("agent", "apply", config.toString(), state).orFail();
  }

  private static boolean isHeldChange(Value event) {
    return event.get("held").equals(Value.of(true));
  }

  private String configure(Value arguments) {
    return ScenarioFixture.write(
            config,
            provider()
                .put("resource", Map.of(type, Map.of("test", literal(arguments))))
                .put("output", Map.of("state", Map.of("value", "${{ " + type + ".test }}"))))
        .toString();
  }

  private JsonObject provider() {
    return new JsonObject()
        .put("provider", Map.of(fixture.provider().name(), literal(fixture.settings)));
  }

  private static Value literal(Value value) {
    return ScenarioFixture.escaped(value, text -> text.replace("${{", "$${{"), key -> key);
  }

  private Value state() {
    return Conversion.GIVEN.convert(
        Json.parse(fixture.loam("agent", "output", "state", state, "--json").orFail().out()),
        fixture.schema(type).type(),
        AttributePath.ROOT);
  }
}
