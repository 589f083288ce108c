package dev.loam.agent.state;

import dev.loam.agent.store.Lock;
import dev.loam.agent.store.Write;
import dev.loam.engine.diagnostic.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes to the state. Whoever gets to the store first commits for all who are waiting, so they
 * share one sync. A state that is only for planning has no lock, and writes nothing.
 */
final class Journal {
  private static final class Entry {
    final List<Write> writes;
    final boolean keepOnFailure;
    final Optional<Supplier<Write>> ifOvertaken;
    boolean done;
    @Nullable Failure failure;

    Entry(List<Write> writes, boolean keepOnFailure, Optional<Supplier<Write>> ifOvertaken) {
      this.writes = writes;
      this.keepOnFailure = keepOnFailure;
      this.ifOvertaken = ifOvertaken;
    }
  }

  private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
  private static final Duration TRY_EVERY = Duration.ofSeconds(1);

  private final @Nullable Lock lock;
  private final Queue<Entry> arriving = new ConcurrentLinkedQueue<>();
  private final List<Entry> unwritten = new ArrayList<>();
  private volatile boolean healthy = true;
  private boolean failed;
  private boolean hasDeleted;
  private boolean mustErase;

  Journal(@Nullable Lock lock) {
    this.lock = lock;
  }

  /** Makes some writes durable, all or none, or throws. */
  void write(List<Write> writes) {
    submit(new Entry(writes, false, Optional.empty()))
        .ifPresent(
            failure -> {
              throw failure;
            });
  }

  /**
   * Makes writes that go with each later commit until one works, as an outcome must. It does not
   * throw while the store is out of reach, since that would cut short a change that has begun.
   *
   * @param ifOvertaken gives what to leave for the next agent instead, if these are an outcome
   */
  void keep(List<Write> writes, Optional<Supplier<Write>> ifOvertaken) {
    submit(new Entry(writes, true, ifOvertaken))
        .filter(failure -> failure.effect() != Failure.Effect.RETRYABLE)
        .ifPresent(
            failure -> {
              throw failure;
            });
  }

  private Optional<Failure> submit(Entry entry) {
    if (lock == null) {
      return Optional.empty();
    }
    arriving.add(entry);
    synchronized (this) {
      if (!entry.done) {
        commit(lock);
      }
      return Optional.ofNullable(entry.failure);
    }
  }

  /** Adds a write that can wait for the next commit, and that is dropped if that fails. */
  void later(Write write) {
    if (lock != null) {
      arriving.add(new Entry(List.of(write), false, Optional.empty()));
    }
  }

  /** Commits what is waiting, and returns the failure if an outcome is still only in memory. */
  synchronized Optional<Failure> flush() {
    if (lock != null && !(arriving.isEmpty() && unwritten.isEmpty())) {
      commit(lock);
    }
    mustErase = mustErase && lock != null && !lock.erase(false);
    return unwritten.stream().findFirst().map(entry -> entry.failure);
  }

  /**
   * Does the same, but waits out an outage of any length while it has the only copy of an outcome.
   */
  synchronized Optional<Failure> finish(boolean isEmpty) {
    Optional<Failure> unsaved = flush();
    for (int tries = 0;
        unsaved.filter(failure -> failure.effect() == Failure.Effect.RETRYABLE).isPresent()
            && unwritten.stream().anyMatch(entry -> entry.ifOvertaken.isPresent())
            && !Thread.currentThread().isInterrupted();
        tries++) {
      if (tries == 0) {
        LOG.warn("Waiting to save what has been changed. {}", unsaved.get().getMessage());
      }
      LockSupport.parkNanos(TRY_EVERY.toNanos());
      unsaved = flush();
    }
    if (unsaved.isEmpty() && isEmpty && hasDeleted && lock != null) {
      var unused = lock.erase(true);
    }
    return unsaved;
  }

  /** Has the next flush erase what a deleted record has left behind. */
  synchronized void eraseSoon() {
    hasDeleted = true;
    mustErase = true;
  }

  synchronized boolean hasFailedSinceLastAsked() {
    boolean answer = failed;
    failed = false;
    return answer;
  }

  boolean isHealthy() {
    return healthy;
  }

  private void commit(Lock held) {
    for (Entry next = arriving.poll(); next != null; next = arriving.poll()) {
      unwritten.add(next);
    }
    Optional<Failure> refusal =
        attempt(
            () -> held.commit(unwritten.stream().flatMap(entry -> entry.writes.stream()).toList()));
    Optional<Failure> unsaved =
        refusal.isPresent() && held.isLost() ? attempt(() -> handOver(held)) : refusal;
    for (Entry entry : unwritten) {
      entry.done = true;
      entry.failure = (entry.keepOnFailure ? unsaved : refusal).orElse(null);
    }
    healthy = refusal.isEmpty();
    failed |= !healthy;
    unwritten.removeIf(entry -> unsaved.isEmpty() || !entry.keepOnFailure);
  }

  private void handOver(Lock lost) {
    List<Write> late =
        unwritten.stream().flatMap(entry -> entry.ifOvertaken.stream()).map(Supplier::get).toList();
    if (!late.isEmpty()) {
      lost.database().commit(late);
    }
  }

  private static Optional<Failure> attempt(Runnable work) {
    try {
      work.run();
      return Optional.empty();
    } catch (Failure e) {
      return Optional.of(e);
    }
  }
}
