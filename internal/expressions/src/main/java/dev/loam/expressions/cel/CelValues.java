package dev.loam.expressions.cel;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.UnsignedLong;
import dev.cel.common.values.CelByteString;
import dev.cel.common.values.NullValue;
import dev.loam.engine.value.Durations;
import dev.loam.expressions.yaml.YamlReader;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Converts between Loam's values and those of CEL's runtime. */
public final class CelValues {
  /**
   * A number that neither an int nor a double can hold. It can be passed along, and no operator
   * takes it.
   */
  private record ExactNumber(Value value) {}

  private long values;

  private CelValues() {}

  /**
   * Returns a view, since an expression often reads one entry of a large map. An unknown is out of
   * its reach, and stands as null.
   */
  public static Object toCel(Value value) {
    if (value.hasEntries()) {
      return Maps.transformValues(value.entries(), CelValues::toCel);
    }
    if (value.hasElements()) {
      return Lists.transform(value.elements(), CelValues::toCel);
    }
    if (!value.isPresent()) {
      return NullValue.NULL_VALUE;
    }
    return switch (value.kind()) {
      case STRING -> value.asString();
      case BOOL -> value.asBoolean();
      default -> number(value);
    };
  }

  private static Object number(Value value) {
    if (value.isInfinite()) {
      return value.asDouble();
    }
    if (Value.of(value.asNumber().longValue()).equals(value)) {
      return value.asNumber().longValue();
    }
    return Value.of(value.asDouble()).equals(value)
        ? (Object) value.asDouble()
        : new ExactNumber(value);
  }

  /**
   * Returns a result as a value.
   *
   * @throws IllegalArgumentException if a configuration cannot hold it
   */
  static Value fromCel(Object result) {
    return new CelValues().read(result, 0);
  }

  private Value read(Object result, int depth) {
    if (++values > YamlReader.MAX_VALUES || depth > YamlReader.MAX_DEPTH) {
      throw new IllegalArgumentException(
          "its result is past the limit of "
              + YamlReader.MAX_VALUES
              + " values or "
              + YamlReader.MAX_DEPTH
              + " levels");
    }
    if (result instanceof Map<?, ?> map) {
      Map<String, Value> entries = new HashMap<>();
      map.forEach((key, entry) -> entries.put(key.toString(), read(entry, depth + 1)));
      return Value.object(entries);
    }
    if (result instanceof Collection<?> list) {
      return Value.tuple(list.stream().map(element -> read(element, depth + 1)).toList());
    }
    if (result instanceof Optional<?> optional) {
      return optional.map(present -> read(present, depth)).orElse(Value.nullOf(Type.DYNAMIC));
    }
    if (result instanceof CelByteString bytes) {
      if (!bytes.isValidUtf8()) {
        throw new IllegalArgumentException(
            "its result has bytes that are not UTF-8 text; pass them through base64.encode");
      }
      return Value.of(bytes.toStringUtf8());
    }
    if (result instanceof ExactNumber number) {
      return number.value();
    }
    if (result instanceof UnsignedLong number) {
      return Value.of(new BigDecimal(number.bigIntegerValue()));
    }
    if (result instanceof Instant || result instanceof Duration) {
      return Value.of(
          result instanceof Duration duration ? Durations.print(duration) : result.toString());
    }
    if (result instanceof NullValue || result instanceof com.google.protobuf.NullValue) {
      return Value.nullOf(Type.DYNAMIC);
    }
    if (result instanceof String
        || result instanceof Boolean
        || result instanceof Long
        || result instanceof Double) {
      return Value.fromJava(result);
    }
    throw new IllegalArgumentException(
        "its result is not a string, a number, a bool, a list or a map");
  }
}
