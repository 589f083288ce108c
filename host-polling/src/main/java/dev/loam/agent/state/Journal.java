package dev.loam.agent.state;

import dev.loam.engine.diagnostic.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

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

  private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
  private static final int COMMITS_PER_CHECKPOINT = 200;

  private final Database database;
  private final Queue<Entry> arriving = new ConcurrentLinkedQueue<>();
  private final List<Entry> unwritten = new ArrayList<>();
  private volatile boolean healthy = true;
  private boolean failed;
  private int commits;
  private boolean hasDeleted;
  private boolean logHasDeleted;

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
    if (logHasDeleted) {
      checkpoint();
    }
    return unwritten.stream().findFirst().map(entry -> entry.failure);
  }

  /** Has the next flush empty the log, which still holds a record that has been deleted. */
  synchronized void eraseSoon() {
    hasDeleted = true;
    logHasDeleted = true;
  }

  /**
   * Rewrites the file if a record was deleted, since SQLite may keep stray copies of moved rows.
   */
  synchronized void eraseAll() {
    if (hasDeleted) {
      database.erase();
      logHasDeleted = true;
      checkpoint();
    }
  }

  private void checkpoint() {
    try {
      logHasDeleted &= !LogStamp.checkpoint(database, logHasDeleted);
      commits = 0;
    } catch (Failure e) {
      // The log has everything, and the next commit reports a disk that is full.
      LOG.debug("Cannot checkpoint the state: {}", e.getMessage());
    }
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
    if (healthy && ++commits >= COMMITS_PER_CHECKPOINT) {
      checkpoint();
    }
  }
}
