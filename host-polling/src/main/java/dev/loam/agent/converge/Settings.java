package dev.loam.agent.converge;

import java.time.Duration;

/**
 * How an agent works, apart from what its configuration says.
 *
 * @param poll the interval of a resource that sets none
 * @param removalDelay how long {@code run} waits before it removes or replaces
 * @param maxRemovals how many of those may wait at once without approval
 * @param drain how long a stop lets running operations finish before it cancels them
 */
public record Settings(
    int parallelism, Duration poll, Duration removalDelay, int maxRemovals, Duration drain) {
  /** The defaults. */
  public static final Settings DEFAULT =
      new Settings(10, Duration.ofMinutes(1), Duration.ofSeconds(15), 5, Duration.ofSeconds(20));
}
