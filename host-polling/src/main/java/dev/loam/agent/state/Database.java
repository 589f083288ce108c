package dev.loam.agent.state;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.OwnerOnly;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/**
 * One connection to a state file, checked to be a sound one of a format that this release reads.
 */
final class Database implements AutoCloseable {
  private static final int APPLICATION_ID = 0x4c6f616d;
  static final int FORMAT = 3;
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

  /** How a file is opened. */
  enum Access {
    WRITE(""),
    READ("?mode=ro"),
    READ_WITHOUT_LOG("?immutable=1");

    private final String query;

    Access(String query) {
      this.query = query;
    }
  }

  private final Path file;
  private final Connection connection;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();
  private int format;

  /** Connects, and checks nothing. */
  Database(Path file, Access access) {
    this.file = file;
    SqliteLibrary.load();
    SQLiteConfig config = new SQLiteConfig();
    config.resetOpenMode(SQLiteOpenMode.CREATE);
    config.setBusyTimeout(30_000);
    config.setGetGeneratedKeys(false);
    if (access == Access.WRITE) {
      config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    }
    try {
      // The path goes in as a URI, so that no character of it is taken for an option.
      connection = config.createConnection("jdbc:sqlite:" + file.toUri() + access.query);
    } catch (SQLException e) {
      throw failure("open", e);
    }
    // What is deleted may be secret. Checkpoints are left to LogStamp.
    List<String> settings =
        access == Access.WRITE
            ? List.of("secure_delete = ON", "temp_store = MEMORY", "wal_autocheckpoint = 0")
            // In mid-checkpoint the file alone is shorter than its header says, which this lets
            // pass.
            : List.of("writable_schema = ON");
    try {
      settings.forEach(setting -> run("open", Write.of("PRAGMA " + setting)));
    } catch (Failure e) {
      close();
      throw e;
    }
  }

  /** Returns the write-ahead log of a state file. */
  static Path log(Path file) {
    return Path.of(file + "-wal");
  }

  long logBytes() {
    return log(file).toFile().length();
  }

  static Database open(Path file) {
    if (!Files.isRegularFile(file)) {
      throw Failure.of("No state", "There is no state file at " + file + ".");
    }
    checkIsState(file);
    try {
      // SQLite keeps its logs beside the real file, and gives them that file's mode.
      Path real = file.toRealPath();
      OwnerOnly.restrict(real, log(real), Path.of(real + "-shm"));
      SqliteLibrary.load();
      LogStamp.check(real);
    } catch (IOException e) {
      throw Failure.of("Cannot open the state", file + ": " + e);
    }
    return checked(file, Access.WRITE);
  }

  /** Refuses a file that is not Loam's, without changing it or making any file beside it. */
  static void checkIsState(Path file) {
    try (Database database = new Database(file, Access.READ_WITHOUT_LOG)) {
      database.checkApplication();
    }
  }

  static Database checked(Path file, Access access) {
    Database database = new Database(file, access);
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
    if (Files.exists(log(file))) {
      throw Failure.of(
          "Damaged state",
          file
              + " is missing, but its journal "
              + file
              + "-wal is there. Restore the file with the restore command, or remove the journal to"
              + " start afresh.");
    }
    Path draft = Path.of(file + ".new");
    Files.deleteIfExists(draft);
    OwnerOnly.create(draft);
    try (Database database = new Database(draft, Access.WRITE)) {
      List<Write> writes =
          new ArrayList<>(
              List.of(
                  Write.of("PRAGMA application_id = " + APPLICATION_ID),
                  Write.of("PRAGMA user_version = 1")));
      TABLES.forEach(table -> writes.add(Write.of("CREATE TABLE " + table)));
      database.commit(writes);
      database.migrate();
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /**
   * Brings the file to the current format. Format 2 adds the {@link LogStamp}, and format 3 the
   * table of facts about the state as a whole.
   */
  synchronized void migrate() {
    int format = format();
    if (format == FORMAT) {
      return;
    }
    List<Write> writes = new ArrayList<>(format < 2 ? LogStamp.CREATE : List.of());
    writes.add(Write.of("CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL)"));
    writes.add(Write.of("INSERT INTO facts VALUES ('key', ?)", UUID.randomUUID().toString()));
    writes.addAll(LogStamp.inEachCommit(FORMAT));
    commit(writes);
    if (format < 2) {
      erase();
    }
  }

  synchronized int format() {
    if (format != FORMAT) {
      format = Integer.parseInt(pragma("user_version"));
    }
    return format;
  }

  /** Rewrites the file, so that nothing is left in it of what was deleted. */
  void erase() {
    run("write", Write.of("VACUUM"));
  }

  private void checkApplication() {
    if (!pragma("application_id").equals(String.valueOf(APPLICATION_ID))) {
      throw damaged("it is empty, or is not a Loam state file");
    }
  }

  private void check() {
    checkApplication();
    if (format() < 1 || format() > FORMAT) {
      throw Failure.of(
          "State from a newer Loam",
          file
              + " has format "
              + format
              + ", and this Loam reads formats up to "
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
      for (Write write : format() >= 2 ? LogStamp.inEachCommit(format()) : List.<Write>of()) {
        run(write);
      }
      for (Write write : writes) {
        run(write);
      }
      run(Write.of("COMMIT"));
    } catch (SQLException | Failure e) {
      try {
        run(Write.of("ROLLBACK"));
      } catch (SQLException alreadyRolledBack) {
        e.addSuppressed(alreadyRolledBack);
      }
      throw e instanceof SQLException refused ? failure("write", refused) : (Failure) e;
    }
  }

  /** Writes a copy in the current format into an empty file. The copy gets a stamp of its own. */
  void copyTo(Path empty) {
    run("back up", Write.of("VACUUM INTO ?", empty.toUri().toString()));
    try (Database copy = new Database(empty, Access.WRITE)) {
      copy.migrate();
      copy.commit(List.of(LogStamp.renew()));
    }
  }

  private synchronized void run(String verb, Write write) {
    try {
      run(write);
    } catch (SQLException e) {
      throw failure(verb, e);
    }
  }

  private void run(Write write) throws SQLException {
    if (write.parameters().isEmpty()) {
      try (Statement statement = connection.createStatement()) {
        statement.executeUpdate(write.sql());
      }
      return;
    }
    // The driver closes a statement that fails, so one is put back only after it has worked.
    PreparedStatement kept = prepared.remove(write.sql());
    PreparedStatement statement = kept == null ? connection.prepareStatement(write.sql()) : kept;
    for (int i = 0; i < write.parameters().size(); i++) {
      statement.setObject(i + 1, write.parameters().get(i));
    }
    statement.execute();
    prepared.put(write.sql(), statement);
  }

  Failure damaged(String how) {
    return Failure.of(
        "Damaged state",
        file
            + " cannot be trusted: "
            + how
            + ". Nothing was changed; put a backup in its place with the restore command.");
  }

  private Failure failure(String verb, SQLException e) {
    int code = e.getErrorCode() & 0xff;
    if (code == SQLiteErrorCode.SQLITE_NOTADB.code) {
      return Failure.of(
          "Damaged state",
          file
              + " is not an SQLite file. If it is a Terraform state, pass it to import --tfstate,"
              + " and name a new file with --state. If it was the agent's state, replace it with a"
              + " backup, using the restore command.");
    }
    if (code == SQLiteErrorCode.SQLITE_CORRUPT.code) {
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
