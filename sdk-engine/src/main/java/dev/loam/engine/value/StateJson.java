package dev.loam.engine.value;

import static java.util.Objects.requireNonNull;

import dev.loam.schema.AttributePath;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** The JSON in which Terraform stores typed values. A dynamic value is wrapped with its type. */
public final class StateJson {
  private StateJson() {}

  /** Returns a wholly known value of {@code type} in stored form, ready for {@link Json#print}. */
  public static Value encode(Value value, Type type) {
    if (!value.isPresent() && value.kind() == Type.Kind.DYNAMIC) {
      return value;
    }
    if (type.kind() == Type.Kind.DYNAMIC) {
      return Value.object(
          Map.of("value", encode(value, value.type()), "type", TypeJson.encode(value.type())));
    }
    if (value.isInfinite()) {
      return Value.of(value.asDouble() > 0 ? "+Inf" : "-Inf");
    }
    if (value.hasEntries()) {
      Map<String, Value> entries = new LinkedHashMap<>();
      value
          .entries()
          .forEach(
              (key, entry) ->
                  entries.put(
                      key,
                      encode(
                          entry,
                          type.isCollection()
                              ? type.element()
                              : requireNonNull(type.attributes().get(key)))));
      return Value.object(entries);
    }
    if (value.hasElements()) {
      return Value.tuple(
          IntStream.range(0, value.elements().size())
              .mapToObj(
                  i ->
                      encode(
                          value.elements().get(i),
                          type.isCollection() ? type.element() : type.elements().get(i)))
              .toList());
    }
    return value;
  }

  /** Reads a stored value leniently: missing attributes become null, and extra ones are dropped. */
  public static Value decode(Value stored, Type type) {
    return Conversion.STORED.convert(stored, type, AttributePath.ROOT);
  }
}
