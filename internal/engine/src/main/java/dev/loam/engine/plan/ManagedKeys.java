package dev.loam.engine.plan;

import dev.loam.engine.value.NestedObjects;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Keeps each partly managed map to the keys that the user has set. State holds no others, so state
 * itself says which those are.
 */
public final class ManagedKeys {
  private ManagedKeys() {}

  /** Returns an observed object with only those keys that one of the {@code known} objects has. */
  public static Value only(Schema schema, Value observed, List<Value> known) {
    return rewrite(
        schema, observed, known, (entries, keys) -> entries.keySet().retainAll(keys.keySet()));
  }

  /**
   * Returns an object with the configured keys too, so that a read then gives their real values.
   */
  public static Value claim(Schema schema, Value object, Value config) {
    return rewrite(
        schema,
        object,
        List.of(config),
        (entries, configured) ->
            configured.forEach(
                (key, value) -> {
                  if (value.isWhollyKnown()) {
                    entries.putIfAbsent(key, value);
                  }
                }));
  }

  /**
   * Lets {@code change} edit the entries of each such map, given those at its place in the other
   * objects.
   */
  private static Value rewrite(
      Schema schema,
      Value object,
      List<Value> others,
      BiConsumer<Map<String, Value>, Map<String, Value>> change) {
    if (!object.isPresent() || !schema.contains(Attribute::isPartlyManaged)) {
      return object;
    }
    return schema.objectOf(
        attribute -> {
          Value value = object.get(attribute.name());
          List<Value> counterparts =
              others.stream().map(other -> other.get(attribute.name())).toList();
          if (attribute.isPartlyManaged()) {
            Map<String, Value> entries = entries(List.of(value));
            change.accept(entries, entries(counterparts));
            value =
                value.isPresent() || !entries.isEmpty()
                    ? Value.map(attribute.type().element(), entries)
                    : value;
          }
          if (!attribute.isNested()
              || attribute.isResult()
              || !attribute.nested().contains(Attribute::isPartlyManaged)) {
            return value;
          }
          NestedObjects elements = NestedObjects.of(attribute, value);
          List<List<Value>> partners =
              counterparts.stream()
                  .map(
                      other ->
                          Pairing.partners(attribute, elements, NestedObjects.of(attribute, other)))
                  .toList();
          return elements.map(
              i ->
                  rewrite(
                      attribute.nested(),
                      elements.get(i),
                      partners.stream().map(each -> each.get(i)).toList(),
                      change));
        });
  }

  private static Map<String, Value> entries(List<Value> maps) {
    Map<String, Value> entries = new HashMap<>();
    maps.stream().filter(Value::isPresent).forEach(map -> entries.putAll(map.entries()));
    return entries;
  }
}
