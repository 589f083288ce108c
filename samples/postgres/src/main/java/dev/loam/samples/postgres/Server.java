package dev.loam.samples.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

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
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.ssl.NonValidatingFactory;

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
      @Description("By default `verify-full`, or `prefer` for a loopback host.")
          @FromEnvironment("PGSSLMODE")
          Optional<SslMode> sslMode,
      @Description("The only authorities to trust, in PEM. By default, Java's.")
          Optional<String> caCertificate,
      @Description("A file with the same, or `system`.") @FromEnvironment("PGSSLROOTCERT")
          Optional<String> caFile) {

    SslMode effectiveSslMode() {
      return sslMode.orElse(
          host.matches("localhost|127(\\.\\d+){3}|\\[?::1]?")
              ? SslMode.PREFER
              : SslMode.VERIFY_FULL);
    }
  }

  interface Work<T> {
    T run(Session session) throws SQLException;
  }

  /**
   * The errors that can come after a commit, or halfway through DROP DATABASE: a broken connection,
   * an unknown outcome, a lack of resources, a cancellation or shutdown, and a fault in the server.
   */
  private static final List<String> UNSURE = List.of("08", "40003", "53", "57", "58", "XX");

  private final String url;
  private final String ownDatabase;
  private final Map<String, String> login = new HashMap<>();

  Server(Settings settings) throws IOException {
    String host =
        settings.host().contains(":") && !settings.host().startsWith("[")
            ? "[" + settings.host() + "]"
            : settings.host();
    url = "jdbc:postgresql://" + host + ":" + settings.port() + "/";
    ownDatabase = settings.database();
    login.put("user", settings.username());
    // With no password at all, the driver would look in the host's .pgpass.
    login.put("password", settings.password().map(Secret::reveal).orElse(""));
    SslMode mode = settings.effectiveSslMode();
    login.put("sslmode", mode.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    String authorities =
        settings.caCertificate().isPresent() || settings.caFile().orElse("system").equals("system")
            ? settings.caCertificate().orElse("")
            : Files.readString(Path.of(settings.caFile().get()));
    // The driver's usual factory would offer the host's own client certificate.
    boolean verifies =
        mode.compareTo(SslMode.VERIFY_CA) >= 0
            || (mode == SslMode.REQUIRE && !authorities.isEmpty());
    login.put("sslfactory", (verifies ? Trust.class : NonValidatingFactory.class).getName());
    login.put("sslfactoryarg", authorities);
    login.put("gssEncMode", "disable");
    login.put("loginTimeout", "30");
    login.put("cancelSignalTimeout", "2");
  }

  /** Runs work in one transaction. */
  <T> T transaction(Context context, Work<T> work) throws SQLException {
    return session(context, session -> session.transaction(work));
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

  /**
   * Looks for one object. Only a primary can say that there is none, as a standby may be behind.
   */
  <T> Optional<T> find(Context context, Work<List<T>> query) throws SQLException {
    return session(
        context,
        session -> {
          // Asked first, because a standby can become a primary but not the reverse.
          boolean standby =
              session.query("SELECT pg_is_in_recovery()", row -> row.getBoolean(1)).get(0);
          Optional<T> found = query.run(session).stream().findFirst();
          if (found.isEmpty() && standby) {
            throw new RejectedException(
                "This server is a standby, which may not have the object yet. Set host to the"
                    + " primary");
          }
          return found;
        });
  }

  /** Runs queries, and at most one change. */
  <T> T session(Context context, Work<T> work) throws SQLException {
    return session(context, ownDatabase, work);
  }

  /** The same, in another database. */
  <T> T session(Context context, String database, Work<T> work) throws SQLException {
    try (Connection connection = connect(database)) {
      // A server that has gone silent never answers the cancellation.
      context.onCancel(
          () -> {
            try {
              connection.unwrap(PGConnection.class).cancelQuery();
            } finally {
              connection.abort(Runnable::run);
            }
          });
      return work.run(new Session(connection));
    } catch (SQLException e) {
      String state = Objects.toString(e.getSQLState(), "08");
      if (List.of("40001", "40P01").contains(state)
          || String.valueOf(e.getMessage()).contains("tuple concurrently")) {
        throw new RetryableException("Another session was changing the same object", e);
      }
      if (UNSURE.stream().anyMatch(state::startsWith)) {
        throw e;
      }
      throw new RejectedException("PostgreSQL refused", e);
    }
  }

  private Connection connect(String database) {
    try {
      Properties properties = new Properties();
      properties.putAll(login);
      return requireNonNull(
          new Driver().connect(url + URLEncoder.encode(database, UTF_8), properties));
    } catch (SQLException e) {
      // The server is starting or stopping, or has no connection to spare.
      throw List.of("57P03", "53300").contains(Objects.toString(e.getSQLState(), ""))
          ? new RetryableException("PostgreSQL cannot take a connection now", e)
          : new RejectedException("Cannot connect to PostgreSQL", e);
    }
  }
}
