package dev.loam.it.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.agent.Agent;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.StoreContract;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import dev.loam.fixtures.lab.LabProvider;
import dev.loam.it.world.Postgres;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The contract on PostgreSQL, under a role that only owns its database, and what only a server has.
 */
class PostgresStoreIT extends StoreContract {
  private static Postgres postgres;
  private final String database = "d" + UUID.randomUUID().toString().replace("-", "");

  @BeforeAll
  static void startServer() throws Exception {
    postgres = new Postgres();
    for (String role : List.of("agent", "ci", "ann")) {
      postgres.sql("CREATE ROLE " + role + " LOGIN PASSWORD '" + role + "-hush'");
    }
  }

  @AfterAll
  static void stopServer() throws Exception {
    postgres.close();
  }

  @BeforeEach
  void createDatabase() throws SQLException {
    postgres.sql("CREATE DATABASE " + database + " OWNER agent");
    environment.putAll(Map.of("PGUSER", "agent", "PGPASSWORD", "agent-hush"));
  }

  @Override
  protected Object store() {
    return "postgresql://127.0.0.1:" + postgres.port + "/" + database;
  }

  @Override
  protected String user() {
    return "agent";
  }

  private InJvm as(String role, Object... arguments) {
    Map<String, String> own = new HashMap<>(environment);
    own.putAll(Map.of("PGUSER", role, "PGPASSWORD", role + "-hush"));
    return new InJvm(providers, own, "agent", List.of(arguments), "--state", store());
  }

  private void sqlAs(String role, String sql) throws SQLException {
    try (Connection connection = postgres.logIn(database, role, role + "-hush");
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Test
  void aReaderCanPlanAndCanWriteNothing() {
    things("a: {name: a}");
    apply();
    assertThat(as("ci", "plan", config).expect(1)).contains("Role ci may not do this", "grant");
    assertThat(onState("grant", "reader", "nobody").expect(1)).contains("There is no role nobody");
    onState("grant", "reader", "ci").expect(0);
    things("a: {name: a, size: 2}");

    String token = token(as("ci", "plan", config).expect(2));

    assertThat(token).isEqualTo(token(agent("plan").expect(2)));
    for (List<?> command :
        List.of(
            List.of("apply", config),
            List.of("approve", token),
            List.of("pause"),
            List.of("forget", "lab_thing.a"))) {
      assertThat(as("ci", command).expect(1)).contains("Role ci may not do this");
    }
    assertThat(as("ci", "grant", "operator", "ci").expect(1)).contains("Only the role that owns");
    assertThat(changes()).containsExactly("create a");
  }

  @Test
  void anOperatorSteersTheAgentUnderTheirOwnNameAndReadsNoSecret() throws SQLException {
    String yaml =
        """
        resource:
          lab_thing:
            a: {name: a, size: 1, secret: MARKER-secret}
        output:
          id: {value: '${{ lab_thing.a.id }}'}
          token: {value: '${{ lab_thing.a.token }}', sensitive: true}
        """;
    write(yaml);
    apply();
    onState("grant", "operator", "ann").expect(0);
    lab.set("before-create", Lab.Hook.FAIL);
    try (InJvm run = manual()) {
      write(yaml.replace("output:", "    b: {name: b}\noutput:"));
      run.awaitOutput("This edit waits");
      Waits.until(() -> as("ann", "approve", token(as("ann", "status").expect(0))).expect(0));
      awaitStatus("may or may not");
      lab.clear("before-create");
      as("ann", "resolve", "lab_thing.b", "--not-created").expect(0);
      run.awaitOutput("b: created");
      as("ann", "pause").expect(0);
      as("ann", "replace", "lab_thing.b").expect(0);
      as("ann", "resume").expect(0);
      run.awaitOutput("b: replaced");
    }

    assertThat(as("ann", "audit").expect(0))
        .contains("approved by ann", "paused  (by ann)", "marked for replacement  (by ann)");
    assertThat(as("ann", "output", "id").expect(0)).contains(lab.only("a").get("id"));
    for (List<?> command :
        List.of(
            List.of("output", "token"),
            List.of("show", "lab_thing.a"),
            List.of("plan", config),
            List.of("backup", directory.resolve("copy.db")))) {
      assertThat(as("ann", command).expect(1))
          .contains("Role ann may not do this")
          .doesNotContain("MARKER");
    }
    List<String> readable =
        postgres.sqlIn(
            database,
            "SELECT format('SELECT %I::text FROM loam.%I', column_name, table_name) FROM"
                + " information_schema.columns WHERE table_schema = 'loam' AND"
                + " has_column_privilege('ann', 'loam.' || table_name, column_name, 'SELECT')");
    String key = postgres.sqlIn(database, "SELECT value FROM loam.facts WHERE name = 'key'").get(0);
    assertThat(postgres.sqlIn(database, String.join(" UNION ", readable)).toString())
        .contains("lab_thing.a")
        .doesNotContain("MARKER", key);
    for (String forgery :
        List.of(
            "INSERT INTO loam.audit (event, who) VALUES ('approved', 'bob')",
            "INSERT INTO loam.approvals (token, who) VALUES ('x', 'bob')",
            "DELETE FROM loam.audit",
            "SELECT loam.check_lease('', 0, 1, 0)")) {
      assertThatThrownBy(() -> sqlAs("ann", forgery)).hasMessageContaining("permission denied");
    }
  }

  @Test
  void aStateMovesFromAFileAndAMistypedSchemaStartsNoSecondOne() {
    things("a: {name: a}");
    new InJvm(providers, environment, "agent", "apply", config, "--state", state).expect(0);
    assertThat(agent("apply").expect(1))
        .contains(state + " manages resources of this configuration");

    onState("restore", state).expect(0);

    assertThat(apply()).isEqualTo("No changes.\n");
    assertThat(
            new InJvm(
                    providers,
                    environment,
                    "agent",
                    "apply",
                    config,
                    "--state",
                    store() + "?schema=laom")
                .expect(1))
        .contains("?schema=loam manages resources");
    assertThat(changes()).containsExactly("create a");
  }

  @Test
  void aWrongPasswordIsNamedAndNotPrinted() {
    environment.put("PGPASSWORD", "wrong-hush");
    assertThat(onState("init").expect(1))
        .contains("password authentication failed", "PGPASSWORD")
        .doesNotContain("hush");
  }

  @Test
  void aVerifiedConnectionNeedsTheServersAuthority() throws Exception {
    try (Postgres secure = Postgres.withTls(false)) {
      String url = secure.state("loam") + "&sslmode=verify-full";
      assertThat(
              new InJvm(providers, Postgres.administrator(), "agent", "init", "--state", url)
                  .expect(1))
          .contains("sslrootcert");
      new InJvm(
              providers,
              Postgres.administrator(),
              "agent",
              "init",
              "--state",
              url + "&sslrootcert=" + secure.authority())
          .expect(0);
    }
  }

  @Test
  void anIdlePollWritesNothing() throws SQLException {
    things("a: {name: a}");
    apply();
    try (InJvm unused = running("--lease-duration=1h")) {
      awaitPolls("a");
      // The answer to a command is written after every status that was waiting.
      onState("check").expect(0);
      List<String> before = postgres.sqlIn(database, "SELECT commits FROM loam.lease");
      awaitPolls("a");
      awaitPolls("a");
      assertThat(postgres.sqlIn(database, "SELECT commits FROM loam.lease")).isEqualTo(before);
    }
  }

  @Test
  void recordsThatTheDatabaseHasLostAreWrittenAgain() throws SQLException {
    things("a: {name: a}");
    try (InJvm unused = running("--lease-duration=2s").awaitOutput("a: created")) {
      postgres.sqlIn(database, "DELETE FROM loam.records; UPDATE loam.lease SET commits = 0");
      Waits.until(
          () ->
              assertThat(postgres.sqlIn(database, "SELECT address FROM loam.records"))
                  .containsExactly("lab_thing.a"));
    }
    assertThat(apply()).isEqualTo("No changes.\n");
  }

  @Test
  void anAddressThatIsTooLongForPostgresIsRefused() {
    things("a: {name: a, for_each: [" + "k".repeat(3000) + "]}");
    assertThat(agent("apply").expect(1)).contains("may have 2000 bytes");
  }

  @Test
  void anEmbeddedAgentStandsByAndTakesOver() throws Exception {
    write("provider: {lab: {directory: DIR/lab}}\nresource: {lab_thing: {a: {name: a}}}");
    // The driver looks here before it looks for PGPASSFILE, which a test cannot set.
    System.setProperty(
        "org.postgresql.pgpassfile",
        Io.write(directory.resolve("pgpass"), "*:*:*:agent:agent-hush\n").toString());
    try {
      Files.setPosixFilePermissions(
          directory.resolve("pgpass"), PosixFilePermissions.fromString("rw-------"));
      Agent agent =
          Agent.builder(config, store() + "?user=agent")
              .provider(new LabProvider())
              .manualApproval(true)
              .build();
      assertThat(agent.apply().changes()).containsKey("lab_thing.a");
      Agent.Running first = agent.start();
      try (Agent.Running unused = agent.start()) {
        first.close();
        write(Io.read(config).replace("name: a", "name: a, size: 2"));
        onState("approve", token(awaitStatus("This edit waits"))).expect(0);
        Waits.until(() -> assertThat(lab.only("a")).containsEntry("size", "2"));
      }
    } finally {
      System.clearProperty("org.postgresql.pgpassfile");
    }
  }
}
