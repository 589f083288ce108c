package dev.loam.agent.state;

import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.schema.Value;
import java.util.Optional;

/**
 * What is known of a record to those who may not read its secrets.
 *
 * @param outcomeToken what {@code resolve} approves, if a create's outcome is not recorded
 */
public record Summary(boolean protect, boolean tainted, Optional<String> outcomeToken) {
  static Summary of(ResourceRecord record) {
    return new Summary(
        record.policy().protect(),
        record.current().filter(StoredObject::tainted).isPresent(),
        record.outcomeToken());
  }

  static Summary parse(String text) {
    Value json = Json.parse(text);
    return new Summary(
        json.get("prevent_destroy").asBoolean(),
        json.get("tainted").asBoolean(),
        Optional.of(json.get("outcome_token")).filter(Value::isPresent).map(Value::asString));
  }

  String print() {
    return new JsonObject()
        .put("prevent_destroy", protect)
        .put("tainted", tainted)
        .put("outcome_token", outcomeToken.orElse(null))
        .toString();
  }
}
