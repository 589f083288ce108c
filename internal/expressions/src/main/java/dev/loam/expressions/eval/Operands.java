package dev.loam.expressions.eval;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import com.google.common.primitives.UnsignedLong;
import dev.cel.common.values.CelByteString;
import dev.cel.common.values.NullValue;
import dev.loam.engine.value.Durations;
import dev.loam.expressions.yaml.Scalars;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Spellings;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an expression computes with. A {@link Value} stays the very instance that it is until an
 * operator looks inside it, and then only its top level is {@linkplain #open opened}. Anything else
 * is as in CEL's Java library: a string, a long, a double, a list, a map, an optional and so on.
 */
final class Operands {
  static final Value UNKNOWN = Value.unknown(Type.DYNAMIC);

  /** Says that an operator needs what is not known yet, so that its result is unknown too. */
  static final class NotKnown extends RuntimeException {
    private static final long serialVersionUID = 1;

    NotKnown() {
      super(null, null, false, false);
    }
  }

  private Operands() {}

  static boolean isUnknown(Object operand) {
    return operand instanceof Value value && value.isUnknown();
  }

  /** Returns whether it is a variable with no type, whose text each use reads in its own way. */
  static boolean isUntyped(Object operand) {
    return operand instanceof Value value
        && Spellings.of(value)
            .filter(spelling -> spelling.kind() == Spellings.Kind.UNTYPED_VARIABLE)
            .isPresent();
  }

  /**
   * Returns an untyped variable as the number or the bool that its text is, if any. Anything else
   * is only opened.
   */
  static Object read(Object operand) {
    if (!isUntyped(operand)) {
      return open(operand);
    }
    Syntax.Scalar typed = Spellings.of((Value) operand).orElseThrow().scalar();
    return open(
        Scalars.read(
            new Syntax.Scalar(typed.text(), !typed.text().isEmpty(), typed.place()), Type.DYNAMIC));
  }

  /**
   * Returns the top level of an operand. A number that neither a long nor a double can hold is a
   * {@code BigDecimal}.
   */
  static Object open(Object operand) {
    if (!(operand instanceof Value value)) {
      return operand;
    }
    // Unknown members of a set may turn out to be equal, and have no place in its order.
    if (value.isUnknown() || (value.kind() == Type.Kind.SET && !value.isWhollyKnown())) {
      throw new NotKnown();
    }
    if (value.isNull()) {
      return NullValue.NULL_VALUE;
    }
    if (value.hasEntries() || value.hasElements()) {
      return value.hasEntries() ? value.entries() : value.elements();
    }
    if (isUntyped(value)) {
      return Spellings.text(value);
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
    BigDecimal exact = value.asNumber();
    if (exact.scale() == 0
        && exact.unscaledValue().bitLength() < Long.SIZE
        && Spellings.of(value)
            .filter(spelling -> Scalars.isDecimal(spelling.scalar().text()))
            .isEmpty()) {
      return exact.longValue();
    }
    return Value.of(value.asDouble()).equals(value) ? (Object) value.asDouble() : exact;
  }

  /** Returns a map's entry, or null. CEL takes numbers that are equal for the same key. */
  static @Nullable Object lookUp(Map<?, ?> map, Object key) {
    Object opened = open(key);
    Object found = map.get(opened);
    Object other = found == null && (opened instanceof Number || isUntyped(key)) ? read(key) : null;
    if (other instanceof Number number
        && isFinite(number)
        && exact(number).stripTrailingZeros().scale() <= 0
        && exact(number).toBigInteger().bitLength() < Long.SIZE) {
      found = map.get(number.longValue());
      return found != null || number.longValue() < 0
          ? found
          : map.get(UnsignedLong.valueOf(number.longValue()));
    }
    return found;
  }

  static boolean isFinite(Number number) {
    return !(number instanceof Double real) || Double.isFinite(real);
  }

  static BigDecimal exact(Number finite) {
    return finite instanceof Double real
        ? Value.of(real).asNumber()
        : new BigDecimal(finite.toString());
  }

  /** Returns a string, a number or a bool as it is interpolated, or else empty. */
  static Optional<String> text(Object operand) {
    Object opened = open(operand);
    if (opened instanceof String text) {
      return Optional.of(text);
    }
    if (opened instanceof Boolean || (opened instanceof Number number && isFinite(number))) {
      return Optional.of(Spellings.text(operand instanceof Value value ? value : scalar(opened)));
    }
    return Optional.empty();
  }

  /** Returns the name of an operand's type, for a message. */
  static String typeName(Object operand) {
    Object opened = open(operand);
    return opened instanceof Long
        ? "int"
        : opened instanceof UnsignedLong
            ? "uint"
            : opened instanceof BigDecimal
                ? "a number too long for arithmetic"
                : opened instanceof List
                    ? "list"
                    : opened instanceof Map
                        ? "map"
                        : opened instanceof NullValue
                            ? "null"
                            : opened instanceof Boolean
                                ? "bool"
                                : opened instanceof CelByteString
                                    ? "bytes"
                                    : opened instanceof Instant
                                        ? "timestamp"
                                        : opened
                                            .getClass()
                                            .getSimpleName()
                                            .toLowerCase(Locale.ROOT);
  }

  static IllegalArgumentException noOverload(String function, List<?> arguments) {
    return new IllegalArgumentException(
        "no matching overload for "
            + function
            + " applied to "
            + arguments.stream().map(Operands::typeName).collect(joining(", ", "(", ")")));
  }

  /**
   * Returns about how many characters an operand has when it is written out, and pays for the look.
   * A list may hold one long value many times over, so this can be far more than its memory.
   */
  static long weigh(Object operand, Budget budget) {
    return weigh(operand, budget, 0);
  }

  private static long weigh(Object operand, Budget budget, int depth) {
    budget.spend(1);
    if (depth > Value.MAX_DEPTH) {
      throw new Budget.Exceeded(Value.MAX_DEPTH + " levels");
    }
    Object opened =
        !(operand instanceof Value value)
            ? operand
            : value.hasEntries()
                ? value.entries()
                : value.hasElements()
                    ? value.elements()
                    : value.isPresent() ? JsonValues.bare(value) : "";
    Stream<?> parts =
        opened instanceof Map<?, ?> map
            ? Stream.concat(map.keySet().stream(), map.values().stream())
            : opened instanceof List<?> list
                ? list.stream()
                : opened instanceof Optional<?> optional ? optional.stream() : null;
    return parts != null
        ? 2 + parts.mapToLong(part -> 1 + weigh(part, budget, depth + 1)).sum()
        : opened instanceof CelByteString bytes
            ? bytes.size()
            : opened instanceof String text ? text.length() : opened.toString().length();
  }

  /** Returns an operand that has been {@linkplain #weigh weighed} as a value. */
  static Value toValue(Object operand) {
    if (operand instanceof Value value) {
      return value;
    }
    if (operand instanceof Map<?, ?> map) {
      Map<String, Value> entries = Maps.newHashMapWithExpectedSize(map.size());
      map.forEach(
          (key, entry) -> {
            if (entries.put(key.toString(), toValue(entry)) != null) {
              throw new IllegalArgumentException(
                  "a map's keys become strings, and two of them are " + key);
            }
          });
      return Value.object(entries);
    }
    if (operand instanceof List<?> list) {
      return Value.tuple(list.stream().map(Operands::toValue).toList());
    }
    if (operand instanceof Optional<?> optional) {
      return optional.map(Operands::toValue).orElse(Value.nullOf(Type.DYNAMIC));
    }
    return scalar(operand);
  }

  private static Value scalar(Object operand) {
    if (operand instanceof CelByteString bytes) {
      if (!bytes.isValidUtf8()) {
        throw new IllegalArgumentException(
            "its result has bytes that are not UTF-8 text; pass them through base64.encode");
      }
      return Value.of(bytes.toStringUtf8());
    }
    if (operand instanceof Double real && Double.isFinite(real) && real == Math.rint(real)) {
      // It stays a double in the next expression, as it would have in this one.
      return Spellings.note(
          Value.of(real),
          new Syntax.Scalar(real.toString(), true, new SourceLocation("", 0)),
          Spellings.Kind.TYPED);
    }
    if (operand instanceof UnsignedLong number) {
      return Value.of(exact(number));
    }
    if (operand instanceof Instant || operand instanceof Duration) {
      return Value.of(
          operand instanceof Duration duration ? Durations.print(duration) : operand.toString());
    }
    if (operand instanceof NullValue) {
      return Value.nullOf(Type.DYNAMIC);
    }
    if (operand instanceof String || operand instanceof Boolean || operand instanceof Number) {
      return Value.fromJava(operand);
    }
    throw new IllegalArgumentException(
        "its result is not a string, a number, a bool, a list or a map");
  }
}
