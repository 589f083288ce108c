package dev.loam.agent.converge.node;

import dev.loam.agent.config.block.LifecycleOptions;
import dev.loam.agent.config.block.ProviderBlock;
import dev.loam.agent.converge.work.Mode;
import dev.loam.agent.converge.work.Settings;
import dev.loam.agent.converge.work.Time;
import dev.loam.engine.concurrent.Backoff;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.reconciler.change.Phase;
import dev.loam.reconciler.schedule.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells the scheduler when a node is due, and under which limits. */
public final class Timetable {
  /** A watched resource is still polled, in case an event is lost, but this much less often. */
  private static final int WATCHED_POLL_FACTOR = 10;

  private static final Duration RETRYABLE_FOR = Duration.ofMinutes(5);
  private static final Duration LONGEST_RETRY_PAUSE = Duration.ofMinutes(1);

  public final Scheduler<Node> scheduler;

  /** One copy of each lane, which thousands of nodes may have alike. */
  private final Map<Scheduler.Lane, Scheduler.Lane> lanes = new HashMap<>();

  private final Mode mode;
  private final Settings settings;
  private final Time time;

  public Timetable(Mode mode, Settings settings, Time time) {
    this.mode = mode;
    this.settings = settings;
    this.time = time;
    scheduler = new Scheduler<>(time.nanoTime(), time.jitter());
  }

  /** Gives a node a pass after {@code delay}, ahead of polls. */
  public void after(Node node, Duration delay) {
    scheduler.change(node, node.lane, delay);
  }

  /** Gives a node a task now, outside any batch. */
  public void alone(Node node) {
    scheduler.change(node, new Scheduler.Lane(node.lane.limits(), ""), Duration.ZERO);
  }

  public void answerEvent(Node node) {
    after(node, node.perpetualDiff.eventDelay(interval(node)));
  }

  public void poll(Node node) {
    if (mode == Mode.RUN) {
      scheduler.poll(node, node.lane, interval(node));
    }
  }

  private Duration interval(Node node) {
    boolean watched = node.watched && node.status().phase() == Phase.OK;
    return node.options
        .poll()
        .orElse(settings.poll().multipliedBy(watched ? WATCHED_POLL_FACTOR : 1));
  }

  /** Counts a failure, and returns the pause before the next try if there is to be one. */
  public Optional<Duration> retry(Node node, Failure failure) {
    LifecycleOptions options = node.options;
    Instant now = time.clock().instant();
    if (node.failures++ == 0) {
      node.firstFailure = now;
    }
    boolean passing =
        failure.effect() == Failure.Effect.RETRYABLE
            && now.isBefore(node.firstFailure.plus(options.timeout().orElse(RETRYABLE_FOR)));
    if (passing || node.failures <= options.retry() || (options.retry() < 0 && mode != Mode.PLAN)) {
      Backoff backoff =
          new Backoff(
              options.retryDelay(),
              Collections.max(List.of(options.retryDelay(), LONGEST_RETRY_PAUSE)));
      return Optional.of(backoff.after(node.failures, failure.retryAfter(), time.jitter()));
    }
    node.failures = 0;
    return Optional.empty();
  }

  /**
   * Returns the limits that a node's passes count against, given its provider if that is still
   * there.
   */
  public Scheduler.Lane lane(Node node, Optional<ProviderBlock> provider) {
    List<Scheduler.Limit> limits = new ArrayList<>(node.options.semaphores());
    limits.add(new Scheduler.Limit("agent", settings.parallelism()));
    // Passes that only queue for the rate limit would take the places of other providers' passes.
    provider.ifPresent(
        block ->
            limits.add(
                new Scheduler.Limit(
                    "provider " + block.name(),
                    (int) Math.min(block.parallelism(), Math.ceil(block.rate())))));
    boolean batches =
        node.options.batch()
            && node.resourceType.filter(type -> type.can(ResourceType.Ability.BATCH)).isPresent();
    return lanes.computeIfAbsent(
        new Scheduler.Lane(limits, batches ? node.type : ""), same -> same);
  }
}
