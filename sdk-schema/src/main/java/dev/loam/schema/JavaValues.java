package dev.loam.schema;

import java.io.File;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URL;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Currency;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts between values and the maps and lists that JSON libraries read and write. */
final class JavaValues {
  private static final List<Class<?>> TEXTUAL =
      List.of(
          CharSequence.class,
          Character.class,
          Enum.class,
          UUID.class,
          URI.class,
          URL.class,
          Path.class,
          File.class,
          TemporalAccessor.class,
          TemporalAmount.class,
          ZoneId.class,
          Locale.class,
          Currency.class,
          Charset.class,
          Pattern.class,
          AttributePath.class,
          Type.class);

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
      map.forEach(
          (key, entry) ->
              entries.put(
                  key instanceof Number || key instanceof Boolean ? key.toString() : text(key),
                  toValue(entry, depth + 1)));
      return Value.object(entries);
    } else if (java instanceof Collection<?> elements) {
      return Value.tuple(elements.stream().map(element -> toValue(element, depth + 1)).toList());
    } else if (java instanceof Double number) {
      return Value.of(number.doubleValue());
    } else if (java instanceof Number number) {
      return Value.of(new BigDecimal(number.toString()));
    } else if (java instanceof Optional<?> optional) {
      return toValue(optional.orElse(null), depth + 1);
    } else if (java instanceof OptionalInt number) {
      return toValue(number.isPresent() ? number.getAsInt() : null, depth);
    } else if (java instanceof OptionalLong number) {
      return toValue(number.isPresent() ? number.getAsLong() : null, depth);
    } else if (java instanceof OptionalDouble number) {
      return toValue(number.isPresent() ? number.getAsDouble() : null, depth);
    }
    return java instanceof Boolean truth ? Value.of(truth) : Value.of(text(java));
  }

  /** Any other object's text is a debugging aid, an address or a mask, and not its value. */
  private static String text(@Nullable Object java) {
    if (java == null || TEXTUAL.stream().noneMatch(type -> type.isInstance(java))) {
      throw new IllegalArgumentException(
          "a "
              + (java == null ? "null key" : java.getClass().getSimpleName())
              + " has no form in JSON; pass what is in it, as maps, lists, strings, numbers and"
              + " booleans");
    }
    return java.toString();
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
