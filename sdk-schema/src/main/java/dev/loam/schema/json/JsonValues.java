package dev.loam.schema.json;

import dev.loam.schema.AttributePath;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Values in JSON's own types, where each map is an object and each collection a tuple. */
public final class JsonValues {
  private JsonValues() {}

  /** Returns a value with each of its entries or elements rewritten. One that has none stays. */
  public static Value each(Value value, UnaryOperator<Value> rewrite) {
    if (value.hasEntries()) {
      Map<String, Value> entries = new LinkedHashMap<>();
      value.entries().forEach((key, entry) -> entries.put(key, rewrite.apply(entry)));
      return Value.object(entries);
    }
    return value.hasElements()
        ? Value.tuple(value.elements().stream().map(rewrite).toList())
        : value;
  }

  /** Returns the elements of a value, or none if it is null or no collection. */
  public static List<Value> elements(Value value) {
    return value.hasElements() ? value.elements() : List.of();
  }

  /** Returns the path of a key: after a dot if it is a plain word, and else in brackets. */
  public static AttributePath path(AttributePath parent, String key) {
    return key.matches("[\\w-]+") ? parent.attribute(key) : parent.key(key);
  }

  /** Returns a value without the keys that are null, so that equal JSON is an equal value. */
  public static Value withoutNulls(Value value) {
    if (!value.hasEntries()) {
      return each(value, JsonValues::withoutNulls);
    }
    Map<String, Value> entries = new LinkedHashMap<>(value.entries());
    entries.values().removeIf(Value::isNull);
    return each(Value.object(entries), JsonValues::withoutNulls);
  }

  /** Returns a document with its secret keys merged in. */
  public static Value merge(Value plain, Value secret) {
    if (plain.hasEntries() && secret.hasEntries()) {
      Map<String, Value> merged = new HashMap<>(plain.entries());
      secret.entries().forEach((key, value) -> merged.merge(key, value, JsonValues::merge));
      return Value.object(merged);
    }
    // A key may not be in both, so an unknown cannot take the place of a known value that has no
    // keys.
    if (plain.isUnknown() || secret.isUnknown()) {
      return Stream.of(plain, secret)
          .filter(side -> side.isPresent() && !side.hasEntries())
          .findFirst()
          .orElse(Value.unknown(Type.DYNAMIC));
    }
    return secret.isNull() ? plain : secret;
  }

  /** Returns a string as it is, and any other value printed. */
  public static String bare(Value value) {
    return value.isPresent() && value.kind() == Type.Kind.STRING
        ? value.asString()
        : value.toString();
  }

  /**
   * Returns whether a value is null, empty, zero or false, as many APIs write one that is unset.
   */
  public static boolean isZero(Value value) {
    return value.isNull()
        || List.of(Value.of(""), Value.of(0), Value.of(false)).contains(value)
        || (value.hasElements() && value.elements().isEmpty())
        || (value.hasEntries() && value.entries().isEmpty());
  }
}
