package dev.loam.engine.value;

import static java.util.Objects.requireNonNull;

import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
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

  /**
   * Like {@link #decode(Value, Type)}, for a resource's state. Release 0.1.0 stored a secret {@code
   * Value} as a dynamic value, which this turns into the JSON text that it is now.
   */
  public static Value decode(Value stored, Schema schema) {
    return decode(withJsonText(schema, stored), schema.type());
  }

  private static Value withJsonText(Schema schema, Value object) {
    if (!object.hasEntries() || !schema.contains(Attribute::isJson)) {
      return object;
    }
    Map<String, Value> members = new LinkedHashMap<>(object.entries());
    for (Attribute attribute : schema.attributes()) {
      members.computeIfPresent(attribute.name(), (name, value) -> withJsonText(attribute, value));
    }
    return Value.object(members);
  }

  private static Value withJsonText(Attribute attribute, Value stored) {
    if (attribute.isNested()) {
      // Blocks that held a dynamic value were one themselves.
      boolean wrapped =
          attribute.type().isCollection() && isWrapped(stored) && stored.get("type").hasElements();
      Value value = wrapped ? stored.get("value") : stored;
      return NestedObjects.isSingle(attribute)
          ? withJsonText(attribute.nested(), value)
          : JsonValues.each(value, object -> withJsonText(attribute.nested(), object));
    }
    if (!attribute.isJson() || !attribute.type().equals(Type.STRING) || !isWrapped(stored)) {
      return stored;
    }
    Value value = decode(stored, Type.DYNAMIC);
    return value.isNull() ? value : Value.of(Json.print(value));
  }

  private static boolean isWrapped(Value stored) {
    return stored.hasEntries() && stored.entries().keySet().equals(Set.of("type", "value"));
  }

  /** Reads a stored value leniently: missing attributes become null, and extra ones are dropped. */
  public static Value decode(Value stored, Type type) {
    return Conversion.STORED.convert(stored, type, AttributePath.ROOT);
  }
}
