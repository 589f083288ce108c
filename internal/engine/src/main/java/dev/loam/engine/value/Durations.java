package dev.loam.engine.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as Terraform's and Kubernetes' users write them, such as {@code 1h30m}. */
public final class Durations {
  private static final Pattern PART =
      Pattern.compile("\\s*(\\d{1,19}(?:\\.\\d{1,9})?)\\s*(ns|us|µs|ms|s|m|h|d)");
  private static final BigInteger NANOS_PER_SECOND = BigInteger.valueOf(1_000_000_000);

  private Durations() {}

  /**
   * Reads numbers with units from {@code ns} to {@code d}, or ISO 8601 such as {@code PT90S}.
   *
   * @throws IllegalArgumentException with a message that shows the form
   */
  public static Duration parse(String text) {
    String trimmed = text.strip();
    boolean negative = trimmed.startsWith("-");
    String rest = negative ? trimmed.substring(1) : trimmed;
    try {
      Duration length =
          rest.startsWith("P")
              ? Duration.parse(rest)
              : rest.equals("0") ? Duration.ZERO : sum(rest);
      return negative ? length.negated() : length;
    } catch (DateTimeParseException | ArithmeticException e) {
      throw malformed();
    }
  }

  private static Duration sum(String text) {
    Matcher part = PART.matcher(text);
    BigDecimal nanos = BigDecimal.ZERO;
    int at = 0;
    do {
      if (!part.region(at, text.length()).lookingAt()) {
        throw malformed();
      }
      nanos =
          nanos.add(
              new BigDecimal(part.group(1))
                  .multiply(BigDecimal.valueOf(unit(part.group(2)).getDuration().toNanos())));
      at = part.end();
    } while (at < text.length());
    BigInteger[] split = nanos.toBigIntegerExact().divideAndRemainder(NANOS_PER_SECOND);
    return Duration.ofSeconds(split[0].longValueExact(), split[1].longValueExact());
  }

  private static ChronoUnit unit(String symbol) {
    return switch (symbol) {
      case "d" -> ChronoUnit.DAYS;
      case "h" -> ChronoUnit.HOURS;
      case "m" -> ChronoUnit.MINUTES;
      case "s" -> ChronoUnit.SECONDS;
      case "ms" -> ChronoUnit.MILLIS;
      case "ns" -> ChronoUnit.NANOS;
      default -> ChronoUnit.MICROS;
    };
  }

  /** Writes a duration in hours, minutes and seconds. */
  public static String print(Duration duration) {
    // The ISO form is the same apart from its prefix and its capitals.
    return (duration.isNegative() ? "-" : "")
        + duration.abs().toString().substring(2).toLowerCase(Locale.ROOT);
  }

  private static IllegalArgumentException malformed() {
    return new IllegalArgumentException(
        "must be a duration with a unit, such as 500ms, 30s or 1h30m");
  }
}
