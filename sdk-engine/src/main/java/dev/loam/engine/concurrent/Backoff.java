package dev.loam.engine.concurrent;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Pauses that double from {@code first} up to {@code longest}, each shortened at random by up to a
 * fifth.
 */
public record Backoff(Duration first, Duration longest) {
  /** Returns the pause that follows the given number of failures, counting from 1. */
  public Duration after(int failures) {
    double millis =
        Math.min(first.toMillis() * Math.pow(2, failures - 1.0), (double) longest.toMillis());
    return Duration.ofMillis((long) (millis * ThreadLocalRandom.current().nextDouble(0.8, 1)));
  }

  /** Returns the pause that follows a failure, which is no shorter than the failure asks for. */
  public Duration after(int failures, Duration atLeast) {
    Duration pause = after(failures);
    return pause.compareTo(atLeast) < 0 ? atLeast : pause;
  }
}
