package dev.loam.it.postgres;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Postgres;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Edits that span several resources, under the agent and on a real PostgreSQL. */
class WholeEditIT extends AgentFixture {
  private Postgres postgres;
  private Estate.Provider provider = Estate.Provider.BRIDGED;

  @BeforeEach
  void start() throws Exception {
    postgres = new Postgres();
  }

  @AfterEach
  void stop() throws IOException {
    postgres.close();
  }

  @Override
  protected InJvm agent(String command, Object... more) {
    return super.agent(command, "--providers", provider.path(), List.of(more));
  }

  private void configure(String resources) {
    write(
        "provider: {%s: {host: 127.0.0.1, port: %d, username: admin, password: %s, %s: disable}}\n%s"
            .formatted(
                provider.prefix, postgres.port, Postgres.PASSWORD, provider.sslSetting, resources));
  }

  /**
   * Gives each tenant a protected database with some schemas, which are dropped with their data.
   */
  private void tenants(String names, int schemas) {
    configure(
        """
        resource:
          postgresql_database:
            db: {for_each: [%s], name: "${{ each.key }}", lifecycle: {prevent_destroy: true, poll: 24h}}
          postgresql_schema:
        """
                .formatted(names)
            + IntStream.range(0, schemas)
                .mapToObj(
                    i ->
                        "    s%d: {for_each: [%s], name: s%1$d, drop_cascade: true, database: '${{ postgresql_database.db[each.key].name }}'}\n"
                            .formatted(i, names))
                .collect(joining()));
  }

  private List<String> databases() throws SQLException {
    return postgres.sql(
        "SELECT datname FROM pg_database WHERE datname !~ '^(template|postgres)' ORDER BY 1");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 12})
  void removingAProtectedDatabasesKeyLeavesItsSchemasAndTheirData(int schemas) throws SQLException {
    tenants("acme, globex", schemas);
    apply();
    postgres.sqlIn("globex", "CREATE TABLE s0.orders AS SELECT 42 AS total");
    tenants("acme", schemas);

    assertThat(agent("apply").expect(1).lines().filter(line -> line.contains(": held:")))
        .singleElement()
        .asString()
        .contains("postgresql_database.db[\"globex\"]", "it is protected");
    assertThat(postgres.sqlIn("globex", "SELECT total FROM s0.orders")).containsExactly("42");
  }

  @ParameterizedTest
  @EnumSource(Estate.Provider.class)
  void aListThatShiftsLeavesEveryWantedObject(Estate.Provider which) throws SQLException {
    provider = which;
    for (String names : List.of("b, c, d", "a, b, c, d")) {
      configure(
          "locals: {names: [%s]}\nresource: {%s_database: {d: {count: '${{ size(local.names) }}', name: '${{ local.names[count.index] }}'}}}"
              .formatted(names, provider.prefix));
      apply();
    }
    assertThat(databases()).containsExactly("a", "b", "c", "d");
    agent("plan").expect(0);
  }

  @Test
  void createBeforeDestroySpreadsFromADatabaseToItsOwner() throws Exception {
    provider = Estate.Provider.JAVA;
    for (int version = 1; version <= 2; version++) {
      configure(
          """
          resource:
            postgres_role: {base: {name: base%d}}
            postgres_database:
              top: {name: top%1$d, owner: "${{ postgres_role.base.name }}", lifecycle: {create_before_destroy: true}}
          """
              .formatted(version));
      apply();
    }
    assertThat(postgres.log())
        .containsSubsequence(
            "CREATE ROLE \"base2\"", "CREATE DATABASE \"top2\"", "\"top1\"", "DROP ROLE");
    assertThat(databases()).containsExactly("top2");
  }

  @Test
  void aNameThatIsTakenIsFoundBeforeADependantIsDestroyed() throws SQLException {
    provider = Estate.Provider.JAVA;
    String yaml =
        """
        resource:
          postgres_role: {r: {name: reader}}
          postgres_database: {d: {name: %s}}
          postgres_grant:
            g: {database: "${{ postgres_database.d.name }}", role: "${{ postgres_role.r.name }}", privileges: [create]}
        """;
    configure(yaml.formatted("mine"));
    apply();
    postgres.sql("CREATE DATABASE taken");
    configure(yaml.formatted("taken"));

    assertThat(agent("plan").expect(1) + agent("apply").expect(1)).contains("exists already");
    assertThat(postgres.sql("SELECT has_database_privilege('reader', 'mine', 'CREATE')"))
        .containsExactly("t");
  }

  @Test
  void theSchemasOfAProtectedDatabaseThatIsDroppedAndRestoredWaitForIt() throws SQLException {
    tenants("acme", 2);
    apply();
    try (InJvm run = agent("run", "--poll=200ms").awaitOutput("Running")) {
      Waits.until(
          () ->
              assertThat(onState("status").expect(0).lines())
                  .allMatch(line -> line.contains(" ok")));
      Waits.until(
          () -> {
            postgres.sql(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'acme'");
            postgres.sql("ALTER DATABASE acme RENAME TO backup");
          });
      run.awaitOutput("It is protected, and it is gone");
      postgres.sql("ALTER DATABASE backup RENAME TO acme");
      onState("check").expect(0);
      Waits.until(
          () ->
              assertThat(onState("status").expect(0).lines())
                  .allMatch(line -> line.contains(" ok")));
      assertThat(run.output()).doesNotContain("creating", "resolve");
    }
  }

  @Test
  void aRebuiltServerIsOneHoldThatIsApprovedOnce() throws Exception {
    tenants("acme, globex", 3);
    apply();
    agent("apply").expect(0);
    postgres.close();
    postgres = new Postgres(postgres.port);

    assertThat(applyApproving()).contains("8 recreates");
    assertThat(databases()).containsExactly("acme", "globex");
  }
}
