package dev.loam.samples.postgres;

import dev.loam.api.Context;
import dev.loam.api.None;
import dev.loam.api.RejectedException;
import dev.loam.api.RetryableException;
import dev.loam.api.Secret;
import dev.loam.api.model.Default;
import dev.loam.api.model.Description;
import dev.loam.api.model.FromEnvironment;
import dev.loam.api.model.IdentifiesTarget;
import dev.loam.api.model.Matches;
import dev.loam.api.model.Name;
import dev.loam.api.model.Range;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * The provider's client. Each operation has a connection of its own, so that cancelling one spares
 * the rest.
 */
final class Server {
  enum SslMode {
    DISABLE,
    PREFER,
    REQUIRE,
    @Name("verify-ca")
    VERIFY_CA,
    @Name("verify-full")
    VERIFY_FULL
  }

  record Settings(
      @IdentifiesTarget @FromEnvironment("PGHOST") @Matches("[\\w.:\\[\\]-]+") String host,
      @IdentifiesTarget @FromEnvironment("PGPORT") @Default("5432") @Range(min = 1, max = 65535)
          int port,
      @FromEnvironment("PGUSER") String username,
      @FromEnvironment("PGPASSWORD") Optional<Secret<String>> password,
      @Description("The database to connect to.") @Default("postgres") String database,
      @FromEnvironment("PGSSLMODE") @Default("prefer") SslMode sslMode) {}

  interface Work<T> {
    T run(Session session) throws SQLException;
  }

  interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  private final PGSimpleDataSource source = new PGSimpleDataSource();

  Server(Settings settings) {
    source.setServerNames(new String[] {settings.host()});
    source.setPortNumbers(new int[] {settings.port()});
    source.setDatabaseName(settings.database());
    source.setUser(settings.username());
    settings.password().ifPresent(password -> source.setPassword(password.reveal()));
    source.setSslMode(settings.sslMode().name().toLowerCase(Locale.ROOT).replace('_', '-'));
    source.setLoginTimeout(30);
  }

  /** Runs work in one transaction. */
  <T> T transaction(Context context, Work<T> work) throws SQLException {
    return session(
        context,
        session -> {
          session.connection().setAutoCommit(false);
          T result = work.run(session);
          session.connection().commit();
          return result;
        });
  }

  /** Runs one statement. */
  void run(Context context, String sql) throws SQLException {
    session(
        context,
        session -> {
          session.execute(sql);
          return None.NONE;
        });
  }

  /** Runs queries, and at most one change. */
  <T> T session(Context context, Work<T> work) throws SQLException {
    try (Connection connection = connect()) {
      context.onCancel(connection.unwrap(PGConnection.class)::cancelQuery);
      return work.run(new Session(connection));
    } catch (SQLException e) {
      String state = Objects.toString(e.getSQLState(), "08");
      if (state.startsWith("08") || state.startsWith("57P")) {
        // The connection broke, perhaps after the commit.
        throw e;
      }
      boolean passing =
          state.startsWith("40") || String.valueOf(e.getMessage()).contains("tuple concurrently");
      throw passing
          ? new RetryableException("Another session was changing the same object", e)
          : new RejectedException("PostgreSQL refused", e);
    }
  }

  private Connection connect() {
    try {
      return source.getConnection();
    } catch (SQLException e) {
      throw new RejectedException("Cannot connect to PostgreSQL", e);
    }
  }

  record Session(Connection connection) {
    void execute(String sql) throws SQLException {
      try (Statement statement = connection.createStatement()) {
        statement.setEscapeProcessing(false);
        statement.execute(sql);
      }
    }

    /** The driver sends only a hash, so the password cannot reach the server's log. */
    void setPassword(Identifier role, String password) throws SQLException {
      connection
          .unwrap(PGConnection.class)
          .alterUserPassword(role.text(), password.toCharArray(), "scram-sha-256");
    }

    <T> List<T> query(String sql, Row<T> reader, String... parameters) throws SQLException {
      try (PreparedStatement statement = connection.prepareStatement(sql)) {
        for (int i = 0; i < parameters.length; i++) {
          statement.setString(i + 1, parameters[i]);
        }
        List<T> rows = new ArrayList<>();
        for (ResultSet row = statement.executeQuery(); row.next(); ) {
          rows.add(reader.read(row));
        }
        return rows;
      }
    }
  }
}
