package dev.loam.engine.reconcile;

import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Elements;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a user wants of one resource.
 *
 * @param ignored the places, as steps from the top, whose configured values count only for a create
 */
public record Desired(
    Value config, Policy policy, List<List<String>> ignored, boolean createBeforeDestroy) {

  /** Returns {@code wanted} with the ignored places as they are in {@code state}. */
  Value ignoring(Schema schema, Value wanted, Value state) {
    Value result = wanted;
    for (List<String> place : ignored) {
      result = copy(Elements.without(schema, state, Attribute::isResult), result, place);
    }
    return ignored.isEmpty() ? wanted : Configs.conform(schema, result);
  }

  private static Value copy(Value from, Value to, List<String> place) {
    if (place.isEmpty()) {
      return from;
    }
    if (to.isUnknown() || !(from.hasEntries() || to.hasEntries())) {
      return to;
    }
    Map<String, Value> entries = new HashMap<>(to.hasEntries() ? to.entries() : Map.of());
    String step = place.get(0);
    entries.put(step, copy(from.get(step), to.get(step), place.subList(1, place.size())));
    entries.values().removeIf(Value::isNull);
    return entries.isEmpty() && to.isNull() ? to : Value.object(entries);
  }
}
