package dev.loam.agent.converge.work;

import java.time.Duration;

/**
 * How an agent works, apart from what its configuration says.
 *
 * @param poll the interval of a resource that sets none
 * @param removalDelay how long {@code run} waits before an edit's destructive steps
 * @param maxRemovals how many objects one edit may destroy without approval
 * @param drain how long a stop lets running operations finish before it cancels them
 */
public record Settings(
    int parallelism, Duration poll, Duration removalDelay, int maxRemovals, Duration drain) {
  /** The defaults. */
  public static final Settings DEFAULT =
      new Settings(10, Duration.ofMinutes(1), Duration.ofSeconds(15), 5, Duration.ofSeconds(20));

  /** Returns these with another limit on removals. */
  public Settings withMaxRemovals(int limit) {
    return new Settings(parallelism, poll, removalDelay, limit, drain);
  }
}
