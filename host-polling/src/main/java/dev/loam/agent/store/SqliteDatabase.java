package dev.loam.agent.store;

import static java.util.Objects.requireNonNull;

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
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/**
 * One connection to a state file, checked to be a sound one of a format that this release reads.
 */
final class SqliteDatabase extends Database {
  private static final int APPLICATION_ID = 0x4c6f616d;
  static final int FORMAT = 4;
  private static final List<String> TABLES =
      List.of(
          "records (address TEXT PRIMARY KEY, record TEXT NOT NULL, checksum INTEGER NOT NULL)",
          "statuses (address TEXT PRIMARY KEY, phase TEXT NOT NULL, message TEXT NOT NULL, reason"
              + " TEXT NOT NULL, token TEXT NOT NULL)",
          "approvals (token TEXT PRIMARY KEY, address TEXT NOT NULL, import_id TEXT NOT NULL)",
          "outputs (name TEXT PRIMARY KEY, value TEXT NOT NULL, sensitive INTEGER NOT NULL)",
          "audit (id INTEGER PRIMARY KEY, at TEXT NOT NULL, address TEXT NOT NULL, event TEXT NOT"
              + " NULL)");

  /** What format 4 adds. */
  private static final List<String> FOR_TEAMS =
      List.of(
          "DROP TABLE IF EXISTS inbox",
          "CREATE TABLE inbox (id TEXT PRIMARY KEY, verb, address, argument, taken, answer, who,"
              + " at)",
          "CREATE TABLE approved_steps (address TEXT PRIMARY KEY, token, steps)",
          "CREATE TABLE pauses (address TEXT PRIMARY KEY, who, at)",
          "CREATE TABLE late_outcomes (id TEXT PRIMARY KEY, term, address, base, record, event,"
              + " unmatched)",
          "ALTER TABLE approvals ADD expires",
          "ALTER TABLE approvals ADD who",
          "ALTER TABLE approvals ADD at",
          "ALTER TABLE audit ADD cause",
          "ALTER TABLE audit ADD git_commit",
          "ALTER TABLE audit ADD approved_by",
          "ALTER TABLE audit ADD diff",
          "ALTER TABLE audit ADD who");

  /** A statement with its parameters. */
  record Sql(String sql, List<String> parameters) {
    static Sql of(String sql, String... parameters) {
      return new Sql(sql, List.of(parameters));
    }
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
  private String user = "";

  /** Connects, and checks nothing. */
  SqliteDatabase(Path file, Access access) {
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
    // On macOS only a full sync reaches the disk. What is deleted may be secret. Checkpoints are
    // left to LogStamp.
    List<String> settings =
        access == Access.WRITE
            ? List.of(
                "fullfsync = ON",
                "secure_delete = ON",
                "temp_store = MEMORY",
                "wal_autocheckpoint = 0")
            // In mid-checkpoint the file alone is shorter than its header says, which this lets
            // pass.
            : List.of("writable_schema = ON");
    try {
      settings.forEach(setting -> run("open", Sql.of("PRAGMA " + setting)));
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

  /** Opens a file that exists, for a user whose name goes into the audit log. */
  static SqliteDatabase open(Path file, String user) {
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
    SqliteDatabase database = checked(file, Access.WRITE);
    database.user = user;
    return database;
  }

  /** Refuses a file that is not Loam's, without changing it or making any file beside it. */
  static void checkIsState(Path file) {
    try (SqliteDatabase database = new SqliteDatabase(file, Access.READ_WITHOUT_LOG)) {
      database.checkApplication();
    }
  }

  static SqliteDatabase checked(Path file, Access access) {
    SqliteDatabase database = new SqliteDatabase(file, access);
    try {
      database.check();
      return database;
    } catch (Failure e) {
      database.close();
      throw e;
    }
  }

  /** Makes a state file whole or not at all, so that an empty file can only mean damage. */
  static void create(Path file, List<Write> contents) throws IOException {
    if (Files.exists(log(file))) {
      throw Failure.of(
          "Damaged state",
          file
              + " is missing, but its journal "
              + file
              + "-wal is there. Restore the file with the restore command, or remove the journal to"
              + " start afresh.");
    }
    Files.move(draft(file, contents), file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Writes a state beside a file, to be moved into its place. */
  static Path draft(Path file, List<Write> contents) throws IOException {
    Path draft = Path.of(file + ".new");
    Files.deleteIfExists(draft);
    OwnerOnly.create(draft);
    try (SqliteDatabase database = new SqliteDatabase(draft, Access.WRITE)) {
      List<Sql> writes =
          new ArrayList<>(
              List.of(
                  Sql.of("PRAGMA application_id = " + APPLICATION_ID),
                  Sql.of("PRAGMA user_version = 1")));
      TABLES.forEach(table -> writes.add(Sql.of("CREATE TABLE " + table)));
      database.transact(writes);
      database.migrate();
      // A stamp of its own keeps another file's log from being taken for this one's.
      database.transact(List.of(LogStamp.renew()));
      database.commit(contents);
    } catch (Failure e) {
      Files.delete(draft);
      throw e;
    }
    return draft;
  }

  /**
   * Brings the file to the current format. Format 2 adds the {@link LogStamp}, format 3 the table
   * of facts, and format 4 what a team needs.
   */
  synchronized void migrate() {
    int format = format();
    if (format == FORMAT) {
      return;
    }
    List<Sql> writes = new ArrayList<>(format < 2 ? LogStamp.CREATE : List.of());
    if (format < 3) {
      writes.add(Sql.of("CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL)"));
      writes.add(Sql.of("INSERT INTO facts VALUES ('key', ?)", UUID.randomUUID().toString()));
    }
    FOR_TEAMS.forEach(statement -> writes.add(Sql.of(statement)));
    writes.addAll(LogStamp.inEachCommit(FORMAT));
    transact(writes);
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
    execute("VACUUM");
  }

  private void checkApplication() {
    if (!pragma("application_id").equals(String.valueOf(APPLICATION_ID))) {
      throw damaged("it is empty, or is not a Loam state file");
    }
  }

  private void check() {
    checkApplication();
    checkFormat(format(), FORMAT);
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

  @Override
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

  @Override
  public boolean isShared() {
    return false;
  }

  @Override
  public Instant now() {
    return Instant.now();
  }

  @Override
  String name(Table table) {
    return table.sqlName();
  }

  @Override
  List<String> stored(Table table, List<String> columns) {
    if (format() == FORMAT) {
      return columns;
    }
    Set<String> present = new HashSet<>();
    query("PRAGMA table_info(" + name(table) + ")", row -> present.add(row.getString("name")));
    return columns.stream().filter(present::contains).toList();
  }

  @Override
  public synchronized void inSnapshot(Runnable reads) {
    run("read", Sql.of("BEGIN"));
    try {
      reads.run();
    } finally {
      run("read", Sql.of("ROLLBACK"));
    }
  }

  @Override
  void execute(String sql) {
    run("write", Sql.of(sql));
  }

  @Override
  public synchronized void commit(List<Write> writes) {
    if (format() < FORMAT && StateLock.isHeld(file)) {
      throw Failure.of(
          "State is locked",
          file + " is in use by an agent of an older Loam. Stop it, or use that Loam's command.");
    }
    migrate();
    List<Sql> statements = new ArrayList<>();
    for (BulkWrite bulk :
        BulkWrite.of(writes.stream().map(write -> signed(write, user)).toList())) {
      String sql =
          bulk.sql(
              name(bulk.table()),
              "VALUES ("
                  + String.join(", ", Collections.nCopies(bulk.columns().size(), "?"))
                  + ")");
      bulk.rows().forEach(row -> statements.add(new Sql(sql, row)));
    }
    transact(statements);
  }

  static Write signed(Write write, String user) {
    if (!write.table().isSigned()
        || write.kind() != Write.Kind.INSERT
        || write.values().containsKey("at")) {
      return write;
    }
    return write
        .and("who", write.values().getOrDefault("who", user))
        .and("at", TIME.format(Instant.now()));
  }

  /** Makes all of the statements durable, or none. */
  synchronized void transact(List<Sql> writes) {
    try {
      run(Sql.of("BEGIN IMMEDIATE"));
      for (Sql write : format() >= 2 ? LogStamp.inEachCommit(format()) : List.<Sql>of()) {
        run(write);
      }
      for (Sql write : writes) {
        run(write);
      }
      run(Sql.of("COMMIT"));
    } catch (SQLException | Failure e) {
      try {
        run(Sql.of("ROLLBACK"));
      } catch (SQLException alreadyRolledBack) {
        e.addSuppressed(alreadyRolledBack);
      }
      throw e instanceof SQLException refused ? failure("write", refused) : (Failure) e;
    }
  }

  private synchronized void run(String verb, Sql write) {
    try {
      run(write);
    } catch (SQLException e) {
      throw failure(verb, e);
    }
  }

  private void run(Sql write) throws SQLException {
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

  @Override
  public String toString() {
    return file.toString();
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
    Path directory = requireNonNull(file.toAbsolutePath().getParent());
    String cause =
        space
            ? ". Is the disk full?"
            : Files.isWritable(directory)
                ? ""
                : ". SQLite keeps its journal beside the file, and " + directory + " is read-only.";
    return Failure.of("Cannot " + verb + " the state", file + ": " + e.getMessage() + cause);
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
