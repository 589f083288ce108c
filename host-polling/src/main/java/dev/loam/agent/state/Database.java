package dev.loam.agent.state;

import dev.loam.engine.lifecycle.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/**
 * One connection to a state file, checked to be a sound one of a format that this release reads.
 */
final class Database implements AutoCloseable {
  private static final int APPLICATION_ID = 0x4c6f616d;
  private static final int FORMAT = 1;
  private static final List<String> TABLES =
      List.of(
          "records (address TEXT PRIMARY KEY, record TEXT NOT NULL, checksum INTEGER NOT NULL)",
          "statuses (address TEXT PRIMARY KEY, phase TEXT NOT NULL, message TEXT NOT NULL, reason"
              + " TEXT NOT NULL, token TEXT NOT NULL)",
          "approvals (token TEXT PRIMARY KEY, address TEXT NOT NULL, import_id TEXT NOT NULL)",
          "outputs (name TEXT PRIMARY KEY, value TEXT NOT NULL, sensitive INTEGER NOT NULL)",
          "audit (id INTEGER PRIMARY KEY, at TEXT NOT NULL, address TEXT NOT NULL, event TEXT NOT"
              + " NULL)");

  /** A statement with its parameters. */
  record Write(String sql, List<Object> parameters) {
    static Write of(String sql, Object... parameters) {
      return new Write(sql, List.of(parameters));
    }
  }

  interface Row {
    void read(ResultSet row) throws SQLException;
  }

  private final Path file;
  private final Connection connection;

  private Database(Path file) {
    this.file = file;
    SQLiteConfig config = new SQLiteConfig();
    config.resetOpenMode(SQLiteOpenMode.CREATE);
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setBusyTimeout(30_000);
    try {
      // As a URI, so that no character of the name is taken for an option.
      connection = config.createConnection("jdbc:sqlite:" + file.toUri());
    } catch (SQLException e) {
      throw failure("open", e);
    }
  }

  static Database open(Path file) {
    if (!Files.isRegularFile(file)) {
      throw Failure.of("No state", "There is no state file at " + file + ".");
    }
    Database database = new Database(file);
    try {
      database.check();
      return database;
    } catch (Failure e) {
      database.close();
      throw e;
    }
  }

  /** Makes a state file whole or not at all, so that an empty file can only mean damage. */
  static void create(Path file) throws IOException {
    if (Files.exists(Path.of(file + "-wal"))) {
      throw Failure.of(
          "Damaged state",
          file
              + " is missing, but its journal "
              + file
              + "-wal is there. Restore the file, or remove the journal to start afresh.");
    }
    Path draft = Path.of(file + ".new");
    Files.deleteIfExists(draft);
    OwnerOnly.create(draft);
    try (Database database = new Database(draft)) {
      List<Write> writes =
          new ArrayList<>(
              List.of(
                  Write.of("PRAGMA application_id = " + APPLICATION_ID),
                  Write.of("PRAGMA user_version = " + FORMAT)));
      TABLES.forEach(table -> writes.add(Write.of("CREATE TABLE " + table)));
      database.commit(writes);
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private void check() {
    if (!pragma("application_id").equals(String.valueOf(APPLICATION_ID))) {
      throw damaged("it is empty, or is not a Loam state file");
    }
    String format = pragma("user_version");
    if (!format.equals(String.valueOf(FORMAT))) {
      throw Failure.of(
          "State from a newer Loam",
          file
              + " has format "
              + format
              + ", and this Loam reads format "
              + FORMAT
              + ". It was left untouched; use a later Loam.");
    }
    String verdict = pragma("integrity_check(1)");
    if (!verdict.equals("ok")) {
      throw damaged(verdict.replace('\n', ' '));
    }
  }

  String pragma(String statement) {
    StringBuilder answer = new StringBuilder();
    query("PRAGMA " + statement, row -> answer.append(row.getString(1)));
    return answer.toString();
  }

  synchronized void query(String sql, Row reader) {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        reader.read(rows);
      }
    } catch (SQLException e) {
      throw failure("read", e);
    }
  }

  /** Makes all of the writes durable, or none. */
  synchronized void commit(List<Write> writes) {
    try {
      run(Write.of("BEGIN IMMEDIATE"));
      for (Write write : writes) {
        run(write);
      }
      run(Write.of("COMMIT"));
    } catch (SQLException e) {
      try {
        run(Write.of("ROLLBACK"));
      } catch (SQLException alreadyRolledBack) {
        e.addSuppressed(alreadyRolledBack);
      }
      throw failure("write", e);
    }
  }

  synchronized void copyTo(Path backup) {
    try {
      run(Write.of("VACUUM INTO ?", backup.toUri().toString()));
    } catch (SQLException e) {
      throw failure("back up", e);
    }
  }

  private void run(Write write) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(write.sql())) {
      for (int i = 0; i < write.parameters().size(); i++) {
        statement.setObject(i + 1, write.parameters().get(i));
      }
      statement.execute();
    }
  }

  Failure damaged(String how) {
    return Failure.of(
        "Damaged state",
        file + " cannot be trusted: " + how + ". Nothing was changed; restore it from a backup.");
  }

  private Failure failure(String verb, SQLException e) {
    int code = e.getErrorCode() & 0xff;
    if (code == SQLiteErrorCode.SQLITE_CORRUPT.code || code == SQLiteErrorCode.SQLITE_NOTADB.code) {
      return damaged(String.valueOf(e.getMessage()));
    }
    boolean space =
        code == SQLiteErrorCode.SQLITE_FULL.code || code == SQLiteErrorCode.SQLITE_IOERR.code;
    return Failure.of(
        "Cannot " + verb + " the state",
        file
            + ": "
            + e.getMessage()
            + (space ? ". Is the disk full? No change is started until it can be recorded." : ""));
  }

  @Override
  public synchronized void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw failure("close", e);
    }
  }
}
