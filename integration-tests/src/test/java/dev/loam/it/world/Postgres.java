package dev.loam.it.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.testing.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.postgresql.ds.PGSimpleDataSource;

/** A real PostgreSQL on loopback that asks for passwords. */
public final class Postgres implements AutoCloseable {
  public static final String PASSWORD = "admin-password";

  private final Path home = Files.createTempDirectory("loam-postgres-");
  private final Path programs;
  public final int port;

  public Postgres() throws IOException, InterruptedException {
    this(Io.freePort());
  }

  public Postgres(int port) throws IOException, InterruptedException {
    this(port, false, false);
  }

  private Postgres(int port, boolean oldest, boolean tls) throws IOException, InterruptedException {
    this.port = port;
    programs = oldest ? Built.oldestPostgres() : Programs.require("initdb").getParent();
    Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxrwxrwx"));
    Files.writeString(home.resolve("password"), PASSWORD);
    run(
        programs.resolve("initdb"),
        "--pgdata=data",
        "--username=admin",
        "--pwfile=password",
        oldest ? "--auth=md5" : "--auth=scram-sha-256",
        "--encoding=UTF8",
        "--no-locale",
        "-N");
    if (tls) {
      Path openssl = Programs.require("openssl");
      String request = "req -x509 -newkey rsa:2048 -nodes -days 2 ";
      run(openssl, (request + "-subj /CN=authority -keyout ca.key -out ca.crt").split(" "));
      run(
          openssl,
          (request
                  + "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1 -CA ca.crt -CAkey"
                  + " ca.key -keyout data/server.key -out data/server.crt")
              .split(" "));
      Files.writeString(home.resolve("data/pg_hba.conf"), "hostssl all all 127.0.0.1/32 md5\n");
    }
    // An old pg_ctl waits by connecting, to where the configuration file says.
    Files.writeString(
        home.resolve("data/postgresql.conf"),
        """
        listen_addresses = '127.0.0.1'
        port = %d
        unix_socket_directories = ''
        fsync = off
        log_statement = all
        ssl = %s
        """
            .formatted(port, tls),
        StandardOpenOption.APPEND);
    start();
  }

  public void start() throws IOException, InterruptedException {
    run(programs.resolve("pg_ctl"), "start", "-w", "--pgdata=data", "--log=log");
  }

  /** Stops the server as a crash would. */
  public void stop() throws IOException, InterruptedException {
    run(programs.resolve("pg_ctl"), "stop", "-w", "--pgdata=data", "--mode=immediate");
  }

  /** Gives the server the settings that it has in production: it syncs, and logs no statements. */
  public Postgres asInProduction() throws SQLException {
    sql("ALTER SYSTEM SET fsync = on");
    sql("ALTER SYSTEM SET log_statement = none");
    sql("SELECT pg_reload_conf()");
    return this;
  }

  /** Returns the URL of an agent's state, for a role that PGUSER names. */
  public String state(String schema) {
    return "postgresql://127.0.0.1:" + port + "/postgres?schema=" + schema;
  }

  /** Returns the variables with which the administrator logs in. */
  public static Map<String, String> administrator() {
    return Map.of("PGUSER", "admin", "PGPASSWORD", PASSWORD);
  }

  /**
   * Starts the oldest or the newest release, which takes only TLS, under an authority of its own.
   */
  public static Postgres withTls(boolean oldest) throws IOException, InterruptedException {
    return new Postgres(Io.freePort(), oldest, true);
  }

  public Path authority() {
    return home.resolve("ca.crt");
  }

  private void run(Path program, String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      // PostgreSQL refuses root, so it runs as nobody.
      command.addAll(
          List.of(
              Programs.require("setpriv").toString(),
              "--reuid=65534",
              "--regid=65534",
              "--clear-groups"));
    }
    command.add(program.toString());
    command.addAll(List.of(arguments));
    Path output = home.resolve("output");
    int status =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start()
            .waitFor();
    assertThat(status).as(Files.readString(output)).isZero();
  }

  public Map<String, Object> settings() {
    return Map.of("host", "127.0.0.1", "port", port, "username", "admin", "password", PASSWORD);
  }

  public String log() throws IOException {
    return Files.readString(home.resolve("log"));
  }

  public Connection logIn(String user, String password) throws SQLException {
    return logIn("postgres", user, password);
  }

  public Connection logIn(String database, String user, String password) throws SQLException {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl("jdbc:postgresql://127.0.0.1:" + port + "/" + database);
    return source.getConnection(user, password);
  }

  /** Runs SQL as the administrator, and returns the first column of any rows. */
  public List<String> sql(String sql) throws SQLException {
    return sqlIn("postgres", sql);
  }

  public List<String> sqlIn(String database, String sql) throws SQLException {
    try (Connection connection = logIn(database, "admin", PASSWORD);
        Statement statement = connection.createStatement()) {
      List<String> rows = new ArrayList<>();
      for (ResultSet row = statement.execute(sql) ? statement.getResultSet() : null;
          row != null && row.next(); ) {
        rows.add(row.getString(1));
      }
      return rows;
    }
  }

  @Override
  public void close() throws IOException {
    try {
      stop();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    try (Stream<Path> files = Files.walk(home)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    }
  }
}
