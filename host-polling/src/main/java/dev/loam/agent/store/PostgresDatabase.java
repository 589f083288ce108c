package dev.loam.agent.store;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.schema.Diagnostic;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/**
 * One connection to a state in PostgreSQL, which is made again after it breaks. Nothing depends on
 * the session, so it works through a pooler.
 */
final class PostgresDatabase extends Database {
  /** The SQLSTATEs of a server that is out of reach, overloaded, restarting or not the primary. */
  private static final Pattern PASSING = Pattern.compile("(08|40|53|57)...|25006|55P03");

  private static final Map<String, String> SETTINGS =
      Map.of(
          "ApplicationName", "loam",
          "connectTimeout", "5",
          "socketTimeout", "30",
          "gssEncMode", "disable",
          "targetServerType", "preferPrimary",
          // A pooler may give each transaction another session, which lacks the named statements.
          "prepareThreshold", "0",
          // The detail of an error can quote a row.
          "logServerErrorDetail", "false");

  final PostgresUrl url;
  private @Nullable Connection connection;
  private boolean inSnapshot;

  PostgresDatabase(PostgresUrl url) {
    this.url = url;
  }

  /** Returns whether there is a state, and refuses one that this release cannot read. */
  synchronized boolean exists() {
    if (!PostgresSchema.all(this).contains(url.schema())) {
      return false;
    }
    checkFormat(
        Integer.parseInt(first("SELECT format FROM " + qualified("loam_state")).get(0)),
        PostgresSchema.FORMAT);
    return true;
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  String name(Table table) {
    return qualified(table.sqlName());
  }

  String qualified(String name) {
    return "\"" + url.schema() + "\"." + name;
  }

  @Override
  public Instant now() {
    return Instant.parse(first("SELECT " + PostgresSchema.NOW).get(0));
  }

  /** Returns the first column of each row. */
  List<String> first(String sql) {
    List<String> values = new ArrayList<>();
    query(sql, row -> values.add(row.getString(1)));
    return values;
  }

  @Override
  void query(String sql, Row reader) {
    try {
      send(sql, List.of(), reader, true);
    } catch (SQLException e) {
      throw failure("read", e);
    }
  }

  @Override
  void execute(String sql) {
    write(sql, List.of());
  }

  @Override
  public void commit(List<Write> writes) {
    List<Object> parameters = new ArrayList<>();
    write(transaction("", writes, parameters), parameters);
  }

  private void write(String sql, List<Object> parameters) {
    try {
      send(sql, parameters, row -> {}, false);
    } catch (SQLException e) {
      throw failure("write", e);
    }
  }

  /** Returns a whole transaction, which takes one round trip, and adds its parameters. */
  String transaction(String first, List<Write> writes, List<Object> parameters) {
    StringBuilder sql = new StringBuilder("BEGIN ISOLATION LEVEL READ COMMITTED;" + first);
    for (BulkWrite bulk : BulkWrite.of(writes)) {
      int width = bulk.columns().size();
      String source =
          "SELECT * FROM unnest("
              + String.join(", ", Collections.nCopies(width, "?::text[]"))
              + ")"
              + IntStream.rangeClosed(1, width)
                  .mapToObj(i -> "column" + i)
                  .collect(joining(", ", " AS given(", ")"));
      sql.append(bulk.sql(name(bulk.table()), source)).append(';');
      // PostgreSQL's text cannot hold a NUL, which a provider's message may have.
      IntStream.range(0, width)
          .forEach(
              i ->
                  parameters.add(
                      bulk.rows().stream()
                          .map(row -> row.get(i).replace('\0', '\ufffd'))
                          .toArray(String[]::new)));
    }
    return sql + "COMMIT";
  }

  /**
   * Runs statements, and passes on the rows of each.
   *
   * @param repeatable whether they may be sent again if an old connection turns out to be broken
   */
  synchronized void send(String sql, List<Object> parameters, Row reader, boolean repeatable)
      throws SQLException {
    boolean wasOpen = connection != null;
    try (PreparedStatement statement = connect().prepareStatement(sql)) {
      for (int i = 0; i < parameters.size(); i++) {
        statement.setObject(i + 1, parameters.get(i));
      }
      for (boolean hasRows = statement.execute();
          hasRows || statement.getUpdateCount() >= 0;
          hasRows = statement.getMoreResults()) {
        for (ResultSet rows = statement.getResultSet(); hasRows && rows.next(); ) {
          reader.read(rows);
        }
      }
    } catch (SQLException e) {
      // Closing also ends a transaction that has failed.
      close();
      if (!(repeatable && wasOpen && !inSnapshot && state(e).matches("08...|57P.."))) {
        throw e;
      }
      send(sql, parameters, reader, false);
    }
  }

  private Connection connect() throws SQLException {
    if (connection == null) {
      Properties properties = new Properties();
      properties.putAll(SETTINGS);
      properties.putAll(url.properties());
      connection = new Driver().connect(url.jdbc(), properties);
    }
    return requireNonNull(connection);
  }

  @Override
  public synchronized void inSnapshot(Runnable reads) {
    query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", row -> {});
    inSnapshot = true;
    try {
      reads.run();
    } finally {
      inSnapshot = false;
      close();
    }
  }

  static String state(SQLException e) {
    return Objects.toString(e.getSQLState(), "");
  }

  Failure failure(String verb, SQLException e) {
    String message =
        String.valueOf(e.getMessage())
            .replaceFirst("^(ERROR|FATAL): ", "")
            .replaceFirst("\\.?\\s*$", ".");
    String role = url.properties().get("user");
    String advice =
        state(e).equals("42501")
            ? " Role "
                + role
                + " may not do this. The state's owner gives rights with the grant command, and"
                + " only a reader or the owner sees secrets."
            : message.contains("password")
                ? " The password of role "
                    + role
                    + " comes from PGPASSWORD, PGPASSFILE or ~/.pgpass."
                : message.contains("SSL")
                    ? " Except on loopback, the server's certificate is verified. Name its"
                        + " authority with sslrootcert, or choose another sslmode."
                    : "";
    boolean passing = advice.isEmpty() && PASSING.matcher(state(e)).matches();
    return new Failure(
        List.of(Diagnostic.of("Cannot " + verb + " the state", url + ": " + message + advice)),
        passing ? Failure.Effect.RETRYABLE : Failure.Effect.REJECTED,
        Duration.ZERO);
  }

  @Override
  public synchronized void close() {
    try (Connection unused = connection) {
      connection = null;
    } catch (SQLException alreadyBroken) {
      // The server ends the session when it notices.
    }
  }

  @Override
  public String toString() {
    return url.toString();
  }
}
