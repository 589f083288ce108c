package dev.loam.samples.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.it.world.Postgres;
import dev.loam.testing.Debug;
import dev.loam.testing.Planned;
import dev.loam.testing.Programs;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PostgresProviderIT {
  private static final String AWKWARD = "O'Hara\"; DROP ROLE admin; -- {d ?}";
  private static final String ROLES =
      "SELECT rolname FROM pg_roles WHERE rolname !~ '^pg_' ORDER BY 1";

  private static Postgres postgres;

  @BeforeAll
  static void start() throws IOException, InterruptedException {
    postgres = new Postgres();
  }

  @AfterAll
  static void stop() throws IOException {
    if (postgres != null) {
      postgres.close();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"IN_PROCESS", "TERRAFORM", "TOFU", "AGENT"})
  void aRoleItsDatabaseAndItsGrantLiveAndDieUnderAwkwardNames(TestHost host)
      throws SQLException, IOException {
    try (Scenario scenario = Scenario.on(host, new PostgresProvider(), postgres.settings())) {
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
      assertThat(database.apply(Map.of("name", AWKWARD)).get("owner").asString())
          .isEqualTo("admin");
      database.expectImport(AWKWARD);

      TestResource grant = scenario.resource("postgres_grant");
      grant.apply(Map.of("database", AWKWARD, "role", AWKWARD, "privileges", List.of("connect")));
      postgres.sql(
          "GRANT CREATE ON DATABASE %1$s TO %1$s".formatted(new Identifier(AWKWARD).quoted()));
      grant.expectPlan(Planned.UPDATE);
      grant.apply();
      grant.expectImport(AWKWARD + "/" + AWKWARD);
      assertThat(postgres.sql(ROLES)).containsExactly(AWKWARD, "admin");
    }
    assertThat(postgres.sql(ROLES)).containsExactly("admin");
    assertThat(postgres.log()).contains("CREATE ROLE").doesNotContain("MARKER");
  }

  @Test
  void readsASettingAndRefusesNamesThatWouldMeanSomethingElse() {
    try (Scenario scenario =
        Scenario.on(TestHost.IN_PROCESS, new PostgresProvider(), postgres.settings())) {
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
      scenario
          .resource("postgres_grant")
          .expectError(
              Map.of("database", "postgres", "role", "public", "privileges", List.of("create")),
              "public stands for every role");
    }
  }

  @Test
  void thePackagedFeaturesListRolesAndLendALoginThatConfiguresASecondProvider(
      @TempDir Path directory) throws Exception {
    postgres.sql("CREATE ROLE app_reader");
    String settings = "host = \"127.0.0.1\"\n port = " + postgres.settings().get("port");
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
          username = "admin"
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
            .formatted(settings, postgres.settings().get("password")));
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
      assertThat(postgres.sql(ROLES)).containsExactly("admin", "app_reader");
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
