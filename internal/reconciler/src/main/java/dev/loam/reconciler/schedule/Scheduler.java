package dev.loam.reconciler.schedule;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * Says which passes may start: those that are due and whose limits allow it, with changes ahead of
 * routine polls. A key never runs twice at once. This class starts no thread, and is for the use of
 * one, such as an {@link EventLoop}'s.
 *
 * @param <K> what names a resource
 */
public final class Scheduler<K> {

  private static final int LARGEST_BATCH = 100;
  private static final double JITTER = 0.1;

  /** A limit on how many passes may hold a name at once. A batch counts as one. */
  public record Limit(String name, int permits) {}

  /**
   * What a pass needs to start.
   *
   * @param batch passes with the same lane run together if this is not empty
   */
  public record Lane(List<Limit> limits, String batch) {}

  private final class Entry {
    final K key;
    final long sequence = ++entries;
    final Lane lane;
    long due;
    boolean urgent;

    Entry(K key, Lane lane, long due, boolean urgent) {
      this.key = key;
      this.lane = lane;
      this.due = due;
      this.urgent = urgent;
    }
  }

  /** Passes that started together, and hold their lane's permits until the last has finished. */
  private record Group(Lane lane, AtomicInteger unfinished) {}

  private final LongSupplier nanoTime;
  private final RandomGenerator random;
  private final long epoch;
  private final Map<K, Entry> waiting = new HashMap<>();
  private final TreeSet<Entry> timers =
      new TreeSet<>(
          Comparator.<Entry>comparingLong(entry -> entry.due)
              .thenComparingLong(entry -> entry.sequence));
  private final Map<Lane, Set<Entry>> changes = new LinkedHashMap<>();
  private final Map<Lane, Set<Entry>> polls = new LinkedHashMap<>();
  private final Map<K, Group> running = new HashMap<>();
  private final Map<String, Integer> held = new HashMap<>();

  private long entries;

  /** Makes a scheduler on a clock like {@link System#nanoTime}, with a source of jitter. */
  public Scheduler(LongSupplier nanoTime, RandomGenerator random) {
    this.nanoTime = nanoTime;
    this.random = random;
    epoch = nanoTime.getAsLong();
  }

  /**
   * Runs a pass after {@code delay}, ahead of polls. If the key is already due sooner, that time
   * stays.
   */
  public void change(K key, Lane lane, Duration delay) {
    add(key, lane, delay.toNanos(), true);
  }

  /** Runs a routine pass now, after any changes. */
  public void check(K key, Lane lane) {
    add(key, lane, 0, false);
  }

  /**
   * Runs a routine pass in about {@code interval}. The jitter spreads out polls that began
   * together.
   */
  public void poll(K key, Lane lane, Duration interval) {
    long nanos = Math.max(1, interval.toNanos());
    // Polls that can share a batch should coincide instead, so all those of one lane fall due
    // together.
    add(
        key,
        lane,
        lane.batch().isEmpty()
            ? (long) (nanos * random.nextDouble(1 - JITTER, 1 + JITTER))
            : nanos - Math.floorMod(now() + lane.hashCode() * 1_000_003L, nanos),
        false);
  }

  private void add(K key, Lane lane, long delay, boolean urgent) {
    Entry entry = new Entry(key, lane, now() + delay, urgent);
    Entry earlier = waiting.get(key);
    if (earlier != null) {
      if (earlier.due <= entry.due && (earlier.urgent || !urgent) && earlier.lane.equals(lane)) {
        return;
      }
      entry.due = Math.min(entry.due, earlier.due);
      entry.urgent |= earlier.urgent;
      cancel(key);
    }
    waiting.put(key, entry);
    if (!running.containsKey(key)) {
      timers.add(entry);
    }
  }

  /** Drops a key's waiting pass, if it has one. */
  public void cancel(K key) {
    Entry entry = waiting.remove(key);
    if (entry != null && !timers.remove(entry)) {
      (entry.urgent ? changes : polls).getOrDefault(entry.lane, new HashSet<>()).remove(entry);
    }
  }

  /** Returns whether a key's pass is only waiting for its turn. */
  public boolean isDue(K key) {
    Entry entry = waiting.get(key);
    return entry != null && entry.due <= now();
  }

  /** Returns how many passes are due but have not started. */
  public int backlog() {
    return Stream.concat(changes.values().stream(), polls.values().stream())
        .mapToInt(Set::size)
        .sum();
  }

  /** Returns whether nothing runs and nothing waits. */
  public boolean isIdle() {
    return waiting.isEmpty() && running.isEmpty();
  }

  /** Returns how long it is until the next timer is due, if there is one. */
  public Optional<Duration> nextTimer() {
    return timers.isEmpty()
        ? Optional.empty()
        : Optional.of(Duration.ofNanos(Math.max(0, timers.first().due - now())));
  }

  /**
   * Returns the passes that start now, each of which must {@link #finish}. A list of several is a
   * batch.
   */
  public List<List<K>> start() {
    for (long now = now(); !timers.isEmpty() && timers.first().due <= now; ) {
      Entry due = timers.pollFirst();
      (due.urgent ? changes : polls)
          .computeIfAbsent(due.lane, any -> new LinkedHashSet<>())
          .add(due);
    }
    List<List<K>> started = new ArrayList<>();
    startWhatFits(changes, started);
    startWhatFits(polls, started);
    return started;
  }

  private void startWhatFits(Map<Lane, Set<Entry>> queues, List<List<K>> started) {
    for (Lane lane : List.copyOf(queues.keySet())) {
      Set<Entry> queue = requireNonNull(queues.get(lane));
      while (!queue.isEmpty()
          && lane.limits().stream()
              .allMatch(limit -> held.getOrDefault(limit.name(), 0) < limit.permits())) {
        List<Entry> batch =
            queue.stream().limit(lane.batch().isEmpty() ? 1 : LARGEST_BATCH).toList();
        Group group = new Group(lane, new AtomicInteger(batch.size()));
        for (Entry entry : batch) {
          queue.remove(entry);
          waiting.remove(entry.key);
          running.put(entry.key, group);
        }
        lane.limits().forEach(limit -> held.merge(limit.name(), 1, Integer::sum));
        started.add(batch.stream().map(entry -> entry.key).toList());
        // A lane that was served goes to the back, so that a busy one cannot starve the others.
        queues.put(lane, queues.remove(lane));
      }
      if (queue.isEmpty()) {
        queues.remove(lane);
      }
    }
  }

  /** Notes that a key's pass has ended. */
  public void finish(K key) {
    Group group = requireNonNull(running.remove(key));
    if (group.unfinished().decrementAndGet() == 0) {
      group
          .lane()
          .limits()
          .forEach(
              limit ->
                  held.computeIfPresent(
                      limit.name(), (name, count) -> count == 1 ? null : count - 1));
    }
    Optional.ofNullable(waiting.get(key)).ifPresent(timers::add);
  }

  private long now() {
    return nanoTime.getAsLong() - epoch;
  }
}
