package dev.loam.expressions.yaml;

import dev.loam.engine.value.Durations;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads a scalar by the type that is wanted, so that text stays as it was typed. */
public final class Scalars {
  /**
   * YAML 1.2's numbers, less those with a leading zero, which are file modes and codes far more
   * often.
   */
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\.\\d+|(0|[1-9]\\d*)(\\.\\d*)?)([eE][-+]?\\d{1,3})?");

  private static final Pattern OTHER_BASE = Pattern.compile("0x[0-9a-fA-F]+|0o[0-7]+");
  private static final Pattern LEADING_ZERO = Pattern.compile("[-+]?0\\d+");

  private Scalars() {}

  /**
   * Reads a scalar, and notes its {@linkplain Spellings spelling} if that says more than its value.
   */
  public static Value read(Syntax.Scalar scalar, Type type) {
    Value value = plain(scalar, type);
    String text = scalar.text();
    if (type.kind() == Type.Kind.NUMBER
        && value.kind() == Type.Kind.NUMBER
        && isDecimal(text)
        && !isDecimal(value.toString())) {
      return Spellings.note(value, scalar, Spellings.Kind.TYPED);
    }
    boolean saysMore =
        type.kind() == Type.Kind.DYNAMIC
            && value.isPresent()
            && (value.kind() == Type.Kind.STRING
                ? text.length() < Value.MAX_DIGITS
                    && (truth(text).isPresent() || LEADING_ZERO.matcher(text).matches())
                : !value.toString().equals(text));
    return saysMore ? Spellings.note(value, scalar, Spellings.Kind.SCALAR) : value;
  }

  /** Returns whether a number is written with a point or an exponent. */
  public static boolean isDecimal(String number) {
    return number.contains(".")
        || (!number.startsWith("0x") && (number.contains("e") || number.contains("E")));
  }

  static Value plain(Syntax.Scalar scalar, Type type) {
    String text = scalar.text();
    if (scalar.isNull()) {
      return Value.nullOf(Type.DYNAMIC);
    }
    if (type.kind() == Type.Kind.NUMBER && LEADING_ZERO.matcher(text).matches()) {
      throw scalar
          .place()
          .mistake(
              "a number with a leading zero could be octal or decimal; write it in decimal, without"
                  + " the zero");
    }
    if ((type.kind() == Type.Kind.NUMBER || type.kind() == Type.Kind.DYNAMIC)
        && scalar.plain()
        && text.length() < Value.MAX_DIGITS / 2
        && OTHER_BASE.matcher(text).matches()) {
      return Value.of(
          new BigDecimal(new BigInteger(text.substring(2), text.charAt(1) == 'x' ? 16 : 8)));
    }
    if (type.kind() == Type.Kind.BOOL) {
      return truth(text).map(Value::of).orElseGet(() -> Value.of(text));
    }
    if (type.kind() == Type.Kind.DYNAMIC && scalar.plain()) {
      if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
        return Value.of(Boolean.parseBoolean(text));
      }
    }
    if ((type.kind() == Type.Kind.NUMBER || (type.kind() == Type.Kind.DYNAMIC && scalar.plain()))
        && text.length() < Value.MAX_DIGITS / 2
        && DECIMAL.matcher(text).matches()) {
      return Value.of(new BigDecimal(text));
    }
    return Value.of(text);
  }

  public static boolean bool(Syntax syntax, String what) {
    return truth(syntax.scalar(what))
        .orElseThrow(() -> syntax.place().mistake(what + " must be true or false"));
  }

  public static int count(Syntax syntax, String what, int least) {
    String text = syntax.scalar(what);
    if (!text.matches("-?\\d{1,9}") || Integer.parseInt(text) < least) {
      throw syntax.place().mistake(what + " must be a whole number of at least " + least);
    }
    return Integer.parseInt(text);
  }

  public static Duration duration(Syntax syntax, String what) {
    try {
      Duration duration = Durations.parse(syntax.scalar(what));
      if (duration.compareTo(Duration.ofMillis(1)) < 0 || duration.toDays() > 3650) {
        throw new IllegalArgumentException("must be from 1ms to 3650d");
      }
      return duration;
    } catch (IllegalArgumentException e) {
      throw syntax.place().mistake(what + " " + e.getMessage());
    }
  }

  private static Optional<Boolean> truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> Optional.of(true);
      case "false", "no", "off" -> Optional.of(false);
      default -> Optional.empty();
    };
  }
}
