package dev.loam.reconciler;

import static java.util.Objects.requireNonNull;

import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.concurrent.Daemons;
import dev.loam.engine.lifecycle.Batch;
import java.time.Duration;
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
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs passes when they are due and their limits allow, changes ahead of routine polls. A key never
 * runs twice at once, and waits in at most one place.
 *
 * @param <K> what names a resource
 */
public final class Scheduler<K> {
  private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);
  private static final int LARGEST_BATCH = 100;
  private static final double JITTER = 0.1;

  /** So many passes may hold this name at once. A batch counts as one. */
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

  private final BiConsumer<K, Optional<Batch>> pass;
  private final long epoch = System.nanoTime();
  private final Map<K, Entry> waiting = new HashMap<>();
  private final TreeSet<Entry> timers =
      new TreeSet<>(
          Comparator.<Entry>comparingLong(entry -> entry.due)
              .thenComparingLong(entry -> entry.sequence));
  private final Map<Lane, Set<Entry>> changes = new LinkedHashMap<>();
  private final Map<Lane, Set<Entry>> polls = new LinkedHashMap<>();
  private final Set<K> running = new HashSet<>();
  private final Map<String, Integer> held = new HashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("loam-pass"));
  private long entries;
  private boolean stopped;

  /**
   * Starts a scheduler that runs {@code pass} for each key that is due. A pass must leave its
   * batch.
   */
  public Scheduler(BiConsumer<K, Optional<Batch>> pass) {
    this.pass = pass;
    threads.execute(this::dispatch);
  }

  /** Runs a pass after {@code delay}, ahead of polls. An earlier wish for the same key stands. */
  public void change(K key, Lane lane, Duration delay) {
    add(key, lane, delay.toNanos(), true);
  }

  /** Runs passes now, and lets those that can batch start together. */
  public synchronized void changeAll(Map<K, Lane> keys) {
    keys.forEach((key, lane) -> add(key, lane, 0, true));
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
    // Polls that can batch should coincide instead, so they keep to a beat of their lane's own.
    add(
        key,
        lane,
        lane.batch().isEmpty()
            ? (long) (nanos * ThreadLocalRandom.current().nextDouble(1 - JITTER, 1 + JITTER))
            : nanos - Math.floorMod(now() + lane.hashCode() * 1_000_003L, nanos),
        false);
  }

  private synchronized void add(K key, Lane lane, long delay, boolean urgent) {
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
    if (!running.contains(key)) {
      timers.add(entry);
      notifyAll();
    }
  }

  /** Drops a key's waiting pass, if it has one. */
  public synchronized void cancel(K key) {
    Entry entry = waiting.remove(key);
    if (entry != null && !timers.remove(entry)) {
      (entry.urgent ? changes : polls).getOrDefault(entry.lane, new HashSet<>()).remove(entry);
    }
    notifyAll();
  }

  /** Returns whether a key's pass is only waiting for its turn. */
  public synchronized boolean isDue(K key) {
    Entry entry = waiting.get(key);
    return entry != null && entry.due <= now();
  }

  /** Returns how many passes are due but have not started. */
  public synchronized int backlog() {
    return Stream.concat(changes.values().stream(), polls.values().stream())
        .mapToInt(Set::size)
        .sum();
  }

  /** Returns whether, within {@code limit}, it came about that nothing runs and nothing waits. */
  public synchronized boolean awaitIdle(Duration limit) throws InterruptedException {
    long end = now() + limit.toNanos();
    while (!(waiting.isEmpty() && running.isEmpty()) && now() < end) {
      TimeUnit.NANOSECONDS.timedWait(this, end - now());
    }
    return waiting.isEmpty() && running.isEmpty();
  }

  /** Starts no more passes. */
  public synchronized void stop() {
    stopped = true;
    threads.shutdown();
    notifyAll();
  }

  /**
   * Stops, lets running passes finish for {@code patience}, then gives them {@code abort} and waits
   * for them to record what they have.
   */
  public void drain(Duration patience, Cancellation abort) throws InterruptedException {
    stop();
    if (!threads.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS)) {
      abort.cancel();
      threads.awaitTermination(Long.MAX_VALUE, TimeUnit.MILLISECONDS);
    }
  }

  private synchronized void dispatch() {
    try {
      while (!stopped) {
        while (!timers.isEmpty() && timers.first().due <= now()) {
          Entry due = timers.pollFirst();
          (due.urgent ? changes : polls)
              .computeIfAbsent(due.lane, any -> new LinkedHashSet<>())
              .add(due);
        }
        startWhatFits(changes);
        startWhatFits(polls);
        wait(timers.isEmpty() ? 0 : Math.max(1, (timers.first().due - now()) / 1_000_000 + 1));
      }
    } catch (InterruptedException e) {
      stop();
    }
  }

  private void startWhatFits(Map<Lane, Set<Entry>> queues) {
    for (Lane lane : List.copyOf(queues.keySet())) {
      Set<Entry> queue = requireNonNull(queues.get(lane));
      while (!queue.isEmpty()
          && lane.limits().stream()
              .allMatch(limit -> held.getOrDefault(limit.name(), 0) < limit.permits())) {
        List<Entry> group =
            queue.stream().limit(lane.batch().isEmpty() ? 1 : LARGEST_BATCH).toList();
        group.forEach(queue::remove);
        start(lane, group);
        // A lane that was served goes to the back, so that a busy one cannot starve the others.
        queues.put(lane, queues.remove(lane));
      }
      if (queue.isEmpty()) {
        queues.remove(lane);
      }
    }
  }

  private void start(Lane lane, List<Entry> group) {
    lane.limits().forEach(limit -> held.merge(limit.name(), 1, Integer::sum));
    Optional<Batch> batch =
        group.size() > 1 ? Optional.of(new Batch(group.size())) : Optional.empty();
    AtomicInteger left = new AtomicInteger(group.size());
    for (Entry entry : group) {
      waiting.remove(entry.key);
      running.add(entry.key);
      threads.execute(
          () -> {
            try {
              pass.accept(entry.key, batch);
            } catch (RuntimeException | Error e) {
              LOG.error("The pass of {} ended unexpectedly", entry.key, e);
            } finally {
              finish(entry.key, left.decrementAndGet() == 0 ? lane.limits() : List.of());
            }
          });
    }
  }

  private synchronized void finish(K key, List<Limit> released) {
    released.forEach(
        limit ->
            held.computeIfPresent(limit.name(), (name, count) -> count == 1 ? null : count - 1));
    running.remove(key);
    Entry next = waiting.get(key);
    if (next != null) {
      timers.add(next);
    }
    notifyAll();
  }

  private long now() {
    return System.nanoTime() - epoch;
  }
}
