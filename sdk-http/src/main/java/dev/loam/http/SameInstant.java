package dev.loam.http;

import dev.loam.schema.Equivalence;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;

/**
 * Takes two RFC 3339 times for the same if they name one instant, for a {@code String} member with
 * {@code @Equivalent}. Unlike an {@code Instant}, such a member also holds a time with no zone,
 * which many APIs give.
 */
public final class SameInstant implements Equivalence {
  /** Is called by Loam. */
  public SameInstant() {}

  @Override
  public String normalize(String text) {
    return DateTimeFormatter.ISO_DATE_TIME
        .parseBest(text, Instant::from, LocalDateTime::from)
        .toString();
  }
}
