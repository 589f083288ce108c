package dev.loam.samples.module;

import dev.loam.schema.Value;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * A module's state at one moment. Text that is blank is the state of a module that has none yet.
 */
record Snapshot(String text, Value json) {
  static final JsonMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  /** Reads a state, unless it is cut short or damaged. */
  static Optional<Snapshot> parse(String text) {
    try {
      return Optional.of(new Snapshot(text, text.isBlank() ? Value.object(Map.of()) : read(text)));
    } catch (JacksonException e) {
      return Optional.empty();
    }
  }

  static Value read(String json) {
    return Value.fromJava(JSON.readValue(json, Object.class));
  }

  long serial() {
    return json.get("serial").isPresent() ? json.get("serial").asNumber().longValue() : -1;
  }

  String lineage() {
    return json.get("lineage").isPresent() ? json.get("lineage").asString() : "";
  }

  boolean isEncrypted() {
    return json.get("encrypted_data").isPresent();
  }

  /** Returns whether it has any, or may. */
  boolean hasResources() {
    return isEncrypted()
        || (json.get("resources").hasElements()
            && json.get("resources").elements().stream()
                .anyMatch(resource -> resource.get("mode").equals(Value.of("managed"))));
  }

  Value outputs(boolean sensitive) {
    Map<String, Value> outputs =
        json.get("outputs").hasEntries() ? json.get("outputs").entries() : Map.of();
    return Value.object(
        outputs.entrySet().stream()
            .filter(
                output -> output.getValue().get("sensitive").equals(Value.of(true)) == sensitive)
            .collect(
                Collectors.toMap(Map.Entry::getKey, output -> output.getValue().get("value"))));
  }

  @Override
  public String toString() {
    return "state " + serial();
  }
}
