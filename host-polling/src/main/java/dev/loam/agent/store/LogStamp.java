package dev.loam.agent.store;

import dev.loam.agent.store.SqliteDatabase.Sql;
import dev.loam.engine.diagnostic.Failure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Ties the write-ahead log to its state file. SQLite replays {@code FILE-wal} onto whatever file
 * has that name, so a backup that is copied into place after a crash would be damaged or merged.
 *
 * <p>One row holds a random stamp. Every commit rewrites that row, so any log has it, and it
 * changes just before each checkpoint. A log belongs to a file if the file alone has the log's
 * stamp, or the one before while the checkpoint is still to finish.
 */
final class LogStamp {
  /** Adds the row, with an empty stamp, to a file that lacks it. */
  static final List<Sql> CREATE =
      List.of(
          Sql.of(
              "CREATE TABLE log_stamp (stamp TEXT NOT NULL, previous TEXT NOT NULL, commits INTEGER"
                  + " NOT NULL)"),
          Sql.of("INSERT INTO log_stamp VALUES ('', '', 0)"));

  /** The pragma puts the schema's page into the log too, for a file that has no such table. */
  static List<Sql> inEachCommit(int format) {
    return List.of(
        Sql.of("UPDATE log_stamp SET commits = commits + 1"),
        Sql.of("PRAGMA user_version = " + format));
  }

  private static final int TRIES = 3;

  private LogStamp() {}

  /**
   * Copies the log into the file and starts it again. A reader can put that off until the next
   * time.
   *
   * @param erase whether to shrink the log too, so that its old contents are gone. Writing to a log
   *     that has to grow is slower.
   * @return whether nothing older than this is left in the log
   */
  static boolean checkpoint(SqliteDatabase database, boolean erase) {
    database.pragma("journal_size_limit = " + (erase ? 0 : -1));
    database.transact(
        List.of(Sql.of("UPDATE log_stamp SET stamp = ? WHERE stamp = previous", newStamp())));
    boolean[] complete = {false};
    database.query(
        "PRAGMA wal_checkpoint(PASSIVE)",
        row -> complete[0] = row.getInt(1) == 0 && row.getInt(2) == row.getInt(3));
    if (complete[0]) {
      database.transact(List.of(Sql.of("UPDATE log_stamp SET previous = stamp")));
    }
    // That last commit writes two pages.
    return database.logBytes() < 3 * Long.parseLong(database.pragma("page_size"));
  }

  /** Returns the write that gives a file a new stamp. */
  static Sql renew() {
    return Sql.of("UPDATE log_stamp SET stamp = ?1, previous = ?1", newStamp());
  }

  private static String newStamp() {
    return UUID.randomUUID().toString();
  }

  /** Refuses a file that has another file's log beside it, and changes neither. */
  static void check(Path file) {
    // A running agent may change the stamp between the two looks.
    if (SqliteDatabase.log(file).toFile().length() > 0
        && IntStream.range(0, TRIES).noneMatch(any -> belongs(file))) {
      throw Failure.of(
          "Damaged state",
          SqliteDatabase.log(file)
              + " was written for another file than "
              + file
              + ", as when a backup is copied into place after a crash. Nothing was changed. To go"
              + " on from this file without that log, run: loam agent restore "
              + file
              + " --state "
              + file);
    }
  }

  private static boolean belongs(Path file) {
    try (SqliteDatabase withLog = new SqliteDatabase(file, SqliteDatabase.Access.READ);
        SqliteDatabase alone = new SqliteDatabase(file, SqliteDatabase.Access.READ_WITHOUT_LOG)) {
      return stamps(withLog).contains(stamps(alone).get(0));
    } catch (Failure unreadable) {
      return false;
    }
  }

  private static List<String> stamps(SqliteDatabase database) {
    List<String> stamps = new ArrayList<>();
    if (database.format() >= 2) {
      database.query(
          "SELECT stamp, previous FROM log_stamp",
          row -> stamps.addAll(List.of(row.getString(1), row.getString(2))));
    }
    return stamps.isEmpty() ? List.of("") : stamps;
  }
}
