package dev.loam.samples.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Postgres;
import dev.loam.it.world.Run;
import dev.loam.testing.Debug;
import dev.loam.testing.Planned;
import dev.loam.testing.Programs;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Each test runs as a superuser and as a hosted service's user, on the oldest and newest server.
 */
@ParameterizedClass(name = "{0} as {1}")
@CsvSource({"newest, admin", "newest, hosted", "oldest, admin", "oldest, hosted"})
class PostgresProviderIT {
  private static final String AWKWARD = "O'Hara\"; DROP ROLE admin; -- {d ?}";
  private static final String ROLES =
      "SELECT rolname FROM pg_roles WHERE rolname !~ '^pg_|^admin$|^hosted$' ORDER BY 1";

  private static Postgres postgres;

  @Parameter(0)
  String release;

  @Parameter(1)
  String user;

  @BeforeParameterizedClassInvocation
  static void start(String release) throws Exception {
    postgres = Postgres.withTls(release.equals("oldest"));
    postgres.sql(
        "CREATE ROLE hosted LOGIN CREATEROLE CREATEDB PASSWORD '" + Postgres.PASSWORD + "'");
  }

  @AfterParameterizedClassInvocation
  static void stop() throws IOException {
    if (postgres != null) {
      postgres.close();
    }
  }

  private Map<String, Object> settings() {
    Map<String, Object> settings = new HashMap<>(postgres.settings());
    settings.putAll(
        Map.of(
            "username",
            user,
            "ssl_mode",
            "verify-full",
            "ca_certificate",
            Io.read(postgres.authority())));
    return settings;
  }

  private Scenario scenario(Map<String, Object> settings) {
    return Scenario.on(TestHost.IN_PROCESS, new PostgresProvider(), settings);
  }

  @ParameterizedTest
  @EnumSource(names = {"IN_PROCESS", "TERRAFORM", "TOFU", "AGENT"})
  void aRoleItsDatabaseAndItsGrantLiveAndDieUnderAwkwardNames(TestHost host)
      throws SQLException, IOException {
    try (Scenario scenario = Scenario.on(host, new PostgresProvider(), settings())) {
      TestResource role = scenario.resource("postgres_role");
      assertThat(
              role.apply(
                      Map.of(
                          "name",
                          AWKWARD,
                          "login",
                          true,
                          "password",
                          "MARKER'one",
                          "password_version",
                          1))
                  .toString())
          .doesNotContain("MARKER");
      postgres.logIn(AWKWARD, "MARKER'one").close();
      role.apply(
          Map.of("name", AWKWARD, "login", true, "password", "MARKER-two", "password_version", 2));
      postgres.logIn(AWKWARD, "MARKER-two").close();
      role.expectImport(AWKWARD);

      TestResource database = scenario.resource("postgres_database");
      database.apply(Map.of("name", AWKWARD, "owner", AWKWARD));
      assertThat(database.apply(Map.of("name", AWKWARD)).get("owner").asString()).isEqualTo(user);
      database.expectImport(AWKWARD);

      TestResource grant = scenario.resource("postgres_grant");
      grant.apply(Map.of("database", AWKWARD, "role", AWKWARD, "privileges", List.of("connect")));
      postgres.sql(
          "GRANT CREATE ON DATABASE %1$s TO %1$s".formatted(new Identifier(AWKWARD).quoted()));
      grant.expectPlan(Planned.UPDATE);
      grant.apply();
      grant.expectImport(AWKWARD + "/" + AWKWARD);
      assertThat(postgres.sql(ROLES)).containsExactly(AWKWARD);
    }
    assertThat(postgres.sql(ROLES)).isEmpty();
    assertThat(postgres.log()).contains("CREATE ROLE").doesNotContain("MARKER");
  }

  @Test
  void readsASettingAndRefusesNamesThatWouldMeanSomethingElse() {
    try (Scenario scenario = scenario(settings())) {
      assertThat(
              scenario
                  .read("postgres_setting", Map.of("name", "listen_addresses"))
                  .get("value")
                  .asString())
          .isEqualTo("127.0.0.1");
      scenario
          .resource("postgres_role")
          .expectError(
              Map.of("name", "\u00e9".repeat(32)), "name: must be from 1 to 63 bytes long");
    }
  }

  @Test
  void aDatabaseOfAnotherRoleIsClosedToThePublicAndDestroyed() throws SQLException {
    try (Scenario scenario = Scenario.on(TestHost.AGENT, new PostgresProvider(), settings())) {
      scenario.resource("postgres_role").apply(Map.of("name", "app"));
      scenario.resource("postgres_role").apply(Map.of("name", "guest"));
      scenario.resource("postgres_database").apply(Map.of("name", "shop", "owner", "app"));
      scenario
          .resource("postgres_grant")
          .apply(Map.of("database", "shop", "role", "public", "privileges", List.of()));
      assertThat(postgres.sql("SELECT has_database_privilege('guest', 'shop', 'CONNECT')"))
          .containsExactly("f");
      assertThat(postgres.sql("SELECT pg_has_role('hosted', 'app', 'USAGE')")).containsExactly("f");
    }
    assertThat(postgres.sql(ROLES)).isEmpty();
  }

  @Test
  void aMembershipThatWasThereBeforeStaysAsItWas() throws SQLException {
    String members = "SELECT m::text FROM pg_auth_members m ORDER BY 1";
    List<String> grants =
        release.equals("oldest")
            ? List.of("ALTER ROLE hosted NOINHERIT; GRANT shop TO hosted WITH ADMIN OPTION")
            : List.of(
                "SET ROLE hosted; GRANT shop TO hosted WITH INHERIT FALSE",
                "SET ROLE hosted; GRANT shop TO hosted WITH INHERIT TRUE, SET FALSE",
                "GRANT shop TO hosted WITH INHERIT FALSE, SET TRUE");
    for (String grant : grants) {
      postgres.sql("SET ROLE hosted; CREATE ROLE shop; RESET ROLE; " + grant);
      List<String> before = postgres.sql(members);
      try (Scenario scenario = scenario(settings())) {
        TestResource database = scenario.resource("postgres_database");
        database.apply(Map.of("name", "shop", "owner", "shop"));
        assertThat(postgres.sql(members)).as(grant).isEqualTo(before);
        // An old server gives a NOINHERIT user no way to drop another role's database.
        postgres.sql("ALTER ROLE hosted INHERIT");
        database.destroy();
        assertThat(postgres.sql(members)).as(grant).isEqualTo(before);
      } finally {
        postgres.sql("ALTER ROLE hosted INHERIT; DROP ROLE shop");
      }
    }
  }

  @Test
  void aRoleIsASuperuserOnlyIfItIsSetOrAlreadyWasOne() throws SQLException {
    String rank = "SELECT rolsuper FROM pg_roles WHERE rolname = 'boss'";
    try (Scenario scenario = scenario(settings())) {
      TestResource role = scenario.resource("postgres_role");
      if (user.equals("hosted")) {
        role.expectError(
            Map.of("name", "boss", "superuser", true),
            release.equals("oldest") ? "superuser" : "permission denied");
        return;
      }
      role.apply(Map.of("name", "boss", "superuser", true));
      assertThat(postgres.sql(rank)).containsExactly("t");
      role.apply(Map.of("name", "boss"));
      assertThat(postgres.sql(rank)).containsExactly("f");
      postgres.sql("ALTER ROLE boss SUPERUSER");
      role.apply(Map.of("name", "boss", "login", true));
      assertThat(postgres.sql(rank)).containsExactly("t");
    }
  }

  @Test
  void aPasswordThatIsAlreadyHashedIsStoredAsItIs() throws SQLException {
    String stored = "SELECT rolpassword FROM pg_authid WHERE rolname = 'hashed'";
    List<String> kinds = release.equals("oldest") ? List.of("on") : List.of("md5", "scram-sha-256");
    for (String kind : kinds) {
      postgres.sql("SET password_encryption = '" + kind + "'; CREATE ROLE hashed PASSWORD 'plain'");
      String hash = postgres.sql(stored).get(0);
      postgres.sql("DROP ROLE hashed");
      try (Scenario scenario = scenario(settings())) {
        scenario
            .resource("postgres_role")
            .apply(Map.of("name", "hashed", "login", true, "password", hash));
        assertThat(postgres.sql(stored)).containsExactly(hash);
        postgres.logIn("hashed", "plain").close();
        assertThatThrownBy(() -> postgres.logIn("hashed", hash))
            .hasMessageContaining("password authentication failed");
        assertThat(
                scenario
                    .resource("postgres_role")
                    .expectError(
                        Map.of("name", "never", "password", "SCRAM-SHA-256$4096:MARKER"),
                        "SCRAM verifier"))
            .doesNotContain("MARKER");
      }
    }
  }

  @Test
  void aPrivilegeThatCannotBeRevokedIsAnError() throws SQLException {
    postgres.sql(
        "CREATE ROLE giver; CREATE ROLE taker; GRANT CREATE ON DATABASE postgres TO giver WITH"
            + " GRANT OPTION; SET ROLE giver; GRANT CREATE ON DATABASE postgres TO taker");
    try (Scenario scenario = scenario(settings())) {
      scenario
          .resource("postgres_grant")
          .expectError(
              Map.of("database", "postgres", "role", "taker", "privileges", List.of()),
              "left the role with CREATE from giver");
    } finally {
      postgres.sql("REVOKE ALL ON DATABASE postgres FROM giver CASCADE; DROP ROLE giver, taker");
    }
  }

  @Test
  void aLoginLeavesItsTableToTheRoleThatItStoodFor() throws SQLException {
    try (Scenario scenario = scenario(settings())) {
      scenario.resource("postgres_role").apply(Map.of("name", "migrator"));
      postgres.sql("CREATE SCHEMA work AUTHORIZATION migrator");
      try {
        scenario.open(
            "postgres_login",
            Map.of("member_of", "migrator"),
            login ->
                assertThatCode(
                        () -> {
                          try (Connection connection =
                                  postgres.logIn(
                                      login.get("username").asString(),
                                      login.get("password").asString());
                              Statement statement = connection.createStatement()) {
                            statement.execute("CREATE TABLE work.kept ()");
                          }
                        })
                    .doesNotThrowAnyException());
        assertThat(postgres.sql("SELECT tableowner FROM pg_tables WHERE tablename = 'kept'"))
            .containsExactly("migrator");
        assertThat(postgres.sql(ROLES)).containsExactly("migrator");
      } finally {
        postgres.sql("DROP SCHEMA work CASCADE");
      }
    }
  }

  @Test
  void aServerOfAnUnknownAuthorityOrAnotherNameGetsNoPassword() {
    Map<String, Object> untrusted = settings();
    untrusted.remove("ca_certificate");
    Map<String, Object> misnamed = settings();
    misnamed.put("host", "localhost");
    Map.of("certification path", untrusted, "could not be verified", misnamed)
        .forEach(
            (error, settings) -> {
              try (Scenario scenario = scenario(settings)) {
                scenario.resource("postgres_role").expectError(Map.of("name", "never"), error);
              }
            });
  }

  @Test
  void theHostsPasswordFileIsNeverUsed(@TempDir Path directory) {
    Map<String, Object> settings = settings();
    settings.remove("password");
    System.setProperty(
        "org.postgresql.pgpassfile",
        Io.write(directory.resolve("pgpass"), "*:*:*:*:" + Postgres.PASSWORD).toString());
    try (Scenario scenario = scenario(settings)) {
      scenario.resource("postgres_role").expectError(Map.of("name", "never"), "password");
    } finally {
      System.clearProperty("org.postgresql.pgpassfile");
    }
  }

  @Test
  void aTimeoutEndsAStatementWhoseServerHasGoneSilent() throws Exception {
    try (Connection blocker = postgres.logIn("admin", Postgres.PASSWORD);
        Statement statement = blocker.createStatement();
        Scenario scenario = scenario(settings())) {
      statement.execute("BEGIN;  COMMENT ON DATABASE template1 IS 'held'");
      CompletableFuture<String> failing =
          CompletableFuture.supplyAsync(
              () ->
                  scenario
                      .resource("postgres_database")
                      .expectError(
                          Map.of("name", "slow", "timeouts", Map.of("create", "2s")),
                          "did not finish within its timeout"));
      String waiting = "SELECT pid FROM pg_locks WHERE NOT granted";
      Waits.until(() -> assertThat(postgres.sql(waiting)).hasSize(1));
      long backend = Long.parseLong(postgres.sql(waiting).get(0));
      Run.signal("STOP", backend);
      try {
        assertThat(failing).succeedsWithin(Duration.ofMinutes(1));
      } finally {
        Run.signal("TERM", backend);
        Run.signal("CONT", backend);
      }
    }
  }

  @Test
  void thePackagedFeaturesListRolesAndLendALoginThatConfiguresASecondProvider(
      @TempDir Path directory) throws Exception {
    postgres.sql("SET ROLE " + user + "; CREATE ROLE app_reader");
    String settings =
        "host = \"127.0.0.1\"\n port = %d\n ssl_mode = \"verify-full\"\n ca_file = \"%s\""
            .formatted(postgres.port, postgres.authority());
    Files.writeString(
        directory.resolve("main.tf"),
        """
        terraform {
          required_providers {
            postgres = { source = "example.com/loam/postgres" }
          }
        }
        provider "postgres" {
          %1$s
          username = "%3$s"
          password = "%2$s"
        }
        ephemeral "postgres_login" "brief" { member_of = "app_reader" }
        provider "postgres" {
          alias = "brief"
          %1$s
          username = ephemeral.postgres_login.brief.username
          password = ephemeral.postgres_login.brief.password
        }
        data "postgres_setting" "encoding" {
          provider = postgres.brief
          name     = "server_encoding"
        }
        output "encoding" { value = data.postgres_setting.encoding.value }
        """
            .formatted(settings, Postgres.PASSWORD, user));
    Files.writeString(
        directory.resolve("roles.tfquery.hcl"),
        "list \"postgres_role\" \"apps\" {\n"
            + " provider = postgres\n"
            + " config { prefix = \"app_\" }\n"
            + "}");
    Path served = directory.resolve("debug.txt");
    Process debug =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                InTheDebugger.class.getName())
            .redirectOutput(served.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      while (debug.isAlive() && !Files.readString(served).contains("\n")) {
        Thread.sleep(50);
      }
      assertThat(terraform(directory, Files.readString(served), "apply -auto-approve"))
          .contains("encoding = \"UTF8\"");
      assertThat(postgres.log()).contains("CREATE ROLE \"loam_");
      assertThat(postgres.sql(ROLES)).containsExactly("app_reader");
      assertThat(terraform(directory, Files.readString(served), "query"))
          .contains("name=app_reader")
          .doesNotContain("name=admin");
    } finally {
      debug.destroyForcibly();
      postgres.sql("DROP ROLE app_reader");
    }
  }

  /** Runs terraform in a shell into which the printed line has been pasted. */
  private static String terraform(Path directory, String export, String command)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                "sh",
                "-c",
                export + "CHECKPOINT_DISABLE=1 \"$0\" " + command + " -no-color",
                Programs.require("terraform").toString())
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  static final class InTheDebugger {
    public static void main(String[] arguments) {
      Debug.serve(new PostgresProvider(), "example.com/loam/postgres");
    }
  }
}
