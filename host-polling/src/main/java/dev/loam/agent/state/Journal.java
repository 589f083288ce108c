package dev.loam.agent.state;

import dev.loam.engine.lifecycle.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Writes to the state file. Whoever gets to the disk first commits for all who are waiting, so they
 * share one sync.
 */
final class Journal {
  private static final class Entry {
    final List<Database.Write> writes;
    final boolean keepOnFailure;
    boolean done;
    @Nullable Failure failure;

    Entry(List<Database.Write> writes, boolean keepOnFailure) {
      this.writes = writes;
      this.keepOnFailure = keepOnFailure;
    }
  }

  private final Database database;
  private final Queue<Entry> arriving = new ConcurrentLinkedQueue<>();
  private final List<Entry> unwritten = new ArrayList<>();
  private volatile boolean healthy = true;
  private boolean failed;

  Journal(Database database) {
    this.database = database;
  }

  /**
   * Returns when the writes are durable.
   *
   * @param keepOnFailure whether they go with each later commit until one works, as an outcome must
   */
  void write(List<Database.Write> writes, boolean keepOnFailure) {
    Entry entry = new Entry(writes, keepOnFailure);
    arriving.add(entry);
    synchronized (this) {
      if (!entry.done) {
        commit();
      }
      if (entry.failure != null) {
        throw entry.failure;
      }
    }
  }

  /** Adds a write that can wait for the next commit, and that is dropped if that fails. */
  void later(Database.Write write) {
    arriving.add(new Entry(List.of(write), false));
  }

  /** Commits what is waiting, and returns the failure if an outcome is still only in memory. */
  synchronized Optional<Failure> flush() {
    if (!arriving.isEmpty() || !unwritten.isEmpty()) {
      commit();
    }
    return unwritten.stream().findFirst().map(entry -> entry.failure);
  }

  synchronized boolean hasFailedSinceLastAsked() {
    boolean answer = failed;
    failed = false;
    return answer;
  }

  boolean isHealthy() {
    return healthy;
  }

  private void commit() {
    for (Entry next = arriving.poll(); next != null; next = arriving.poll()) {
      unwritten.add(next);
    }
    Failure failure = null;
    try {
      database.commit(unwritten.stream().flatMap(entry -> entry.writes.stream()).toList());
    } catch (Failure e) {
      failure = e;
    }
    for (Entry entry : unwritten) {
      entry.done = true;
      entry.failure = failure;
    }
    healthy = failure == null;
    failed |= !healthy;
    unwritten.removeIf(entry -> healthy || !entry.keepOnFailure);
  }
}
