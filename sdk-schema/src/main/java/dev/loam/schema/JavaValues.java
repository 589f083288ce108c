package dev.loam.schema;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Converts between values and the maps and lists that JSON libraries read and write. */
final class JavaValues {
  private JavaValues() {}

  static Value toValue(@Nullable Object java, int depth) {
    if (depth > Value.MAX_DEPTH) {
      throw new IllegalArgumentException(
          "the value nests more than " + Value.MAX_DEPTH + " levels deep");
    } else if (java == null) {
      return Value.nullOf(Type.DYNAMIC);
    } else if (java instanceof Value value) {
      return value;

    } else if (java instanceof Map<?, ?> map) {
      Map<String, Value> entries = new HashMap<>();
      map.forEach((key, entry) -> entries.put(String.valueOf(key), toValue(entry, depth + 1)));
      return Value.object(entries);
    } else if (java instanceof Collection<?> elements) {
      return Value.tuple(elements.stream().map(element -> toValue(element, depth + 1)).toList());
    } else if (java instanceof Double number) {
      return Value.of(number.doubleValue());
    } else if (java instanceof Number number) {
      return Value.of(new BigDecimal(number.toString()));
    } else if (java instanceof Optional<?> optional) {
      return toValue(optional.orElse(null), depth + 1);
    } else if (java.getClass().isArray()
        || java.getClass().getPackageName().equals("dev.loam.api")) {
      // The text of such an object is an address or a mask, which must not be sent in place of the
      // value.
      throw new IllegalArgumentException(
          "a " + java.getClass().getSimpleName() + " has no form in JSON; pass what is in it");
    }
    return java instanceof Boolean truth ? Value.of(truth) : Value.of(java.toString());
  }

  static @Nullable Object toJava(Value value) {
    if (value.isUnknown()) {
      throw new IllegalStateException("an unknown value has no form in Java");
    } else if (value.isNull()) {
      return null;
    } else if (value.hasEntries()) {
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      value.entries().forEach((key, entry) -> entries.put(key, toJava(entry)));
      return entries;
    } else if (value.hasElements()) {
      return new ArrayList<>(value.elements().stream().map(JavaValues::toJava).toList());
    } else if (value.isInfinite()) {
      return value.asDouble();
    } else if (value.kind() == Type.Kind.NUMBER) {
      return value.asNumber().scale() == 0 ? value.asNumber().toBigInteger() : value.asNumber();
    }
    return value.kind() == Type.Kind.STRING ? value.asString() : value.asBoolean();
  }
}
