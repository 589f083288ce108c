package dev.loam.agent.store;

import dev.loam.engine.diagnostic.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A state file that this agent has locked. */
final class SqliteLock implements Lock {
  private static final Logger LOG = LoggerFactory.getLogger(SqliteLock.class);
  private static final int COMMITS_PER_CHECKPOINT = 200;

  private final SqliteDatabase database;
  private final StateLock lock;
  private final Path real;
  private int commits;

  SqliteLock(Path real, String user, StateLock lock) {
    this.real = real;
    this.lock = lock;
    database = SqliteDatabase.open(real, user);
  }

  @Override
  public void prepare() {
    database.migrate();
    database.pragma("journal_mode = WAL");
    LogStamp.checkpoint(database, true);
    try {
      lock.guard(real);
      lock.guard(SqliteDatabase.log(real));
    } catch (IOException e) {
      throw Failure.of("Cannot open the state", real + ": " + e);
    }
  }

  @Override
  public Database database() {
    return database;
  }

  @Override
  public synchronized void commit(List<Write> writes) {
    database.commit(writes);
    if (++commits >= COMMITS_PER_CHECKPOINT) {
      checkpoint(false);
    }
  }

  @Override
  public void check() {
    lock.check();
  }

  /**
   * The log has each deleted record, and SQLite may keep stray copies of rows that it has moved.
   */
  @Override
  public synchronized boolean erase(boolean thoroughly) {
    if (thoroughly) {
      database.erase();
    }
    return checkpoint(true);
  }

  private boolean checkpoint(boolean erase) {
    try {
      boolean emptied = LogStamp.checkpoint(database, erase);
      commits = 0;
      return emptied;
    } catch (Failure e) {
      // The log has everything, and the next commit reports a disk that is full.
      LOG.debug("Cannot checkpoint the state: {}", e.getMessage());
      return false;
    }
  }

  @Override
  public void close() {
    try (lock) {
      database.close();
    }
  }
}
