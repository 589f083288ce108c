package dev.loam.it.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.testing.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
  public final int port;

  public Postgres() throws IOException, InterruptedException {
    this(Io.freePort());
  }

  public Postgres(int port) throws IOException, InterruptedException {
    this.port = port;
    Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxrwxrwx"));
    Files.writeString(home.resolve("password"), PASSWORD);
    run(
        "initdb",
        "--pgdata=data",
        "--username=admin",
        "--pwfile=password",
        "--auth=scram-sha-256",
        "--encoding=UTF8",
        "--no-locale",
        "--no-sync");
    run(
        "pg_ctl",
        "start",
        "--wait",
        "--pgdata=data",
        "--log=log",
        "-o",
        "-h 127.0.0.1 -k '' -F -c log_statement=all -p " + port);
  }

  private void run(String program, String... arguments) throws IOException, InterruptedException {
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
    command.add(Programs.require(program).toString());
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
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl("jdbc:postgresql://127.0.0.1:" + port + "/postgres");
    return source.getConnection(user, password);
  }

  /** Runs SQL as the administrator, and returns the first column of any rows. */
  public List<String> sql(String sql) throws SQLException {
    try (Connection connection = logIn("admin", PASSWORD);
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
      run("pg_ctl", "stop", "--wait", "--pgdata=data", "--mode=immediate");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    try (Stream<Path> files = Files.walk(home)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    }
  }
}
