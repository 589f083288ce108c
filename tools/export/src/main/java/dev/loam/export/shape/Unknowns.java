package dev.loam.export.shape;

import dev.loam.schema.AttributePath;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Keeps track of what is unknown while an asset's data is put together, and then takes it out. */
final class Unknowns {
  /** An object has an unknown under this key if more of its fields may come. */
  private static final String REST = "";

  private Unknowns() {}

  /** Joins what two arguments put in one place. Of two known scalars, the first stays. */
  static Value merge(Value first, Value second) {
    if (first.isNull() || (first.isUnknown() && second.isPresent())) {
      return first.isNull() ? second : merge(second, first);
    }
    if (first.hasEntries() && (second.hasEntries() || second.isUnknown())) {
      Map<String, Value> entries = new HashMap<>(first.entries());
      (second.isUnknown() ? Map.of(REST, second) : second.entries())
          .forEach((key, entry) -> entries.merge(key, entry, Unknowns::merge));
      return Value.object(entries);
    }
    if (first.hasElements() && (second.hasElements() || second.isUnknown())) {
      return Value.tuple(
          Stream.concat(
                  first.elements().stream(),
                  second.isUnknown() ? Stream.of(second) : second.elements().stream())
              .toList());
    }
    return first;
  }

  /** Returns the known part of a value, and adds the places of the rest to {@code unknown}. */
  static Value remove(Value value, AttributePath path, Set<String> unknown) {
    if (value.isUnknown()) {
      unknown.add(path.toString());
      return Value.nullOf(Type.DYNAMIC);
    }
    if (value.hasElements()) {
      List<Value> known = new ArrayList<>();
      for (Value element : value.elements()) {
        Value rest =
            remove(element, element.isUnknown() ? path : path.index(known.size()), unknown);
        if (!element.isUnknown()) {
          known.add(rest.isNull() ? Value.object(Map.of()) : rest);
        }
      }
      return known.isEmpty() ? Value.nullOf(Type.DYNAMIC) : Value.tuple(known);
    }
    if (!value.hasEntries() || value.entries().isEmpty()) {
      return value;
    }
    Map<String, Value> known = new HashMap<>();
    value
        .entries()
        .forEach(
            (key, entry) ->
                known.put(
                    key,
                    remove(entry, key.equals(REST) ? path : JsonValues.path(path, key), unknown)));
    known.values().removeIf(Value::isNull);
    // To a policy, an empty object says that all in it is off.
    return known.isEmpty() ? Value.nullOf(Type.DYNAMIC) : Value.object(known);
  }
}
