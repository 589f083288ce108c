package dev.loam.engine.concurrent;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.random.RandomGenerator;

/**
 * Pauses that double from {@code first} up to {@code longest}, each shortened at random by up to a
 * fifth.
 */
public record Backoff(Duration first, Duration longest) {
  /** Returns the pause that follows the given number of failures, counting from 1. */
  public Duration after(int failures) {
    return after(failures, Duration.ZERO);
  }

  /** Returns the pause that follows a failure, which is no shorter than the failure asks for. */
  public Duration after(int failures, Duration atLeast) {
    return after(failures, atLeast, ThreadLocalRandom.current());
  }

  /** Does the same with jitter from a given source. */
  public Duration after(int failures, Duration atLeast, RandomGenerator random) {
    double millis =
        Math.min(first.toMillis() * Math.pow(2, failures - 1.0), (double) longest.toMillis());
    Duration pause = Duration.ofMillis((long) (millis * random.nextDouble(0.8, 1)));
    return pause.compareTo(atLeast) < 0 ? atLeast : pause;
  }
}
