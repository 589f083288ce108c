package dev.loam.agent.store;

import dev.loam.engine.diagnostic.Failure;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/**
 * An open state, in a format that this release reads. Its methods are safe for many threads, and
 * throw a {@link Failure} that is retryable if the store cannot be reached for now.
 */
public abstract sealed class Database implements AutoCloseable
    permits SqliteDatabase, PostgresDatabase {
  /** Times are stored in a form that sorts as text. */
  public static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

  interface Row {
    void read(ResultSet row) throws SQLException;
  }

  /** Returns whether this is a server, which many machines and roles may reach. */
  public abstract boolean isShared();

  /** Passes on the rows of a table. The audit log's come oldest first. */
  public final void read(Table table, Consumer<Map<String, String>> reader) {
    read(table, table.columns(), reader);
  }

  /** Does the same for some columns. One that is null, or newer than the state, is left out. */
  public final void read(Table table, List<String> columns, Consumer<Map<String, String>> reader) {
    List<String> stored = stored(table, columns);
    if (stored.isEmpty()) {
      return;
    }
    query(
        "SELECT "
            + String.join(", ", stored)
            + " FROM "
            + name(table)
            + (table == Table.AUDIT ? " ORDER BY id" : ""),
        row -> {
          Map<String, String> values = new LinkedHashMap<>();
          for (int i = 0; i < stored.size(); i++) {
            String value = row.getString(i + 1);
            if (value != null) {
              values.put(stored.get(i), value);
            }
          }
          reader.accept(values);
        });
  }

  /** Makes all of the writes durable, or none, whoever has the lock. */
  public abstract void commit(List<Write> writes);

  /** Returns the time by the store's clock. */
  public abstract Instant now();

  /** Runs reads that all see the state as it was at one moment. */
  public abstract void inSnapshot(Runnable reads);

  /** Drops all but the newest entries of the audit log. */
  public final void pruneAuditLog(int kept) {
    String audit = name(Table.AUDIT);
    execute("DELETE FROM " + audit + " WHERE id <= (SELECT max(id) FROM " + audit + ") - " + kept);
  }

  /** Returns the failure for contents that make no sense. */
  public final Failure damaged(String how) {
    return Failure.of(
        "Damaged state",
        this
            + " cannot be trusted: "
            + how
            + ". Nothing was changed; put a backup in its place with the restore command.");
  }

  final void checkFormat(int format, int newest) {
    if (format < 1 || format > newest) {
      throw Failure.of(
          "State from a newer Loam",
          this
              + " has format "
              + format
              + ", and this Loam reads formats up to "
              + newest
              + ". It was left untouched; use a later Loam.");
    }
  }

  List<String> stored(Table table, List<String> columns) {
    return columns;
  }

  abstract String name(Table table);

  abstract void query(String sql, Row reader);

  abstract void execute(String sql);

  @Override
  public abstract void close();
}
