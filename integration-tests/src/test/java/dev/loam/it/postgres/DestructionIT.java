package dev.loam.it.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.it.postgres.Estate.Entry;
import dev.loam.it.world.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The accidents that must lose no data, on a real PostgreSQL, with each provider under each host.
 */
@ParameterizedClass
@CsvSource({"JAVA,false", "JAVA,true", "BRIDGED,false", "BRIDGED,true"})
class DestructionIT {
  private final Estate.Provider provider;
  private final boolean onKubernetes;
  private Postgres postgres;
  private Estate estate;

  DestructionIT(Estate.Provider provider, boolean onKubernetes) {
    this.provider = provider;
    this.onKubernetes = onKubernetes;
  }

  @BeforeEach
  void start(@TempDir Path directory) throws Exception {
    postgres = new Postgres();
    estate = onKubernetes ? new ClusterEstate(provider) : new AgentEstate(provider, directory);
    estate.connectTo(postgres.port);
  }

  @AfterEach
  void stop() throws IOException {
    try (Postgres unusedServer = postgres;
        Estate unusedHost = estate) {}
  }

  /** Returns each database with its oid, which no replacement keeps. */
  private List<String> databases() throws SQLException {
    return postgres.sql(
        "SELECT datname || ' ' || oid FROM pg_database WHERE datname !~ '^(template|postgres)'"
            + " ORDER BY 1");
  }

  private Entry converged(Entry entry) {
    estate.declare(entry);
    estate.expectConverged(entry);
    return entry;
  }

  @Test
  void aDatabaseRestoredWithAnotherCollationIsHeldUntilApprovedButAnEditReplacesIt()
      throws SQLException {
    Entry app = converged(Entry.database("app", Map.of("name", "app", "lc_collate", "C")));
    postgres.sql("CREATE DATABASE restored TEMPLATE template0 LC_COLLATE 'C.utf8'");
    postgres.sql(
        "BEGIN; ALTER DATABASE app RENAME TO damaged; ALTER DATABASE restored RENAME TO app;"
            + " COMMIT");
    List<String> restored = databases();
    assertThat(estate.expectHeld(app, "The cause is drift"))
        .contains((onKubernetes ? "lcCollate" : "lc_collate") + " from \"C.utf8\" to \"C\"");
    // An edit to another argument is no request to replace it.
    estate.declare(
        Entry.database("app", Map.of("name", "app", "lc_collate", "C", "connection_limit", 5)));
    estate.expectHeld(app, "The cause is drift");
    assertThat(databases()).isEqualTo(restored);

    String collation = "SELECT datcollate FROM pg_database WHERE datname = 'app'";
    estate.approve(app);
    estate.expectConverged(app);
    assertThat(postgres.sql(collation)).containsExactly("C");
    converged(Entry.database("app", Map.of("name", "app", "lc_collate", "C.utf8")));
    assertThat(postgres.sql(collation)).containsExactly("C.utf8");
  }

  @Test
  void theImportOfAnotherDatabaseIsRefusedAndItsRemovalDropsNothing() throws SQLException {
    postgres.sql("CREATE DATABASE prod");
    List<String> before = databases();
    Entry staging = Entry.database("d", Map.of("name", "staging")).importing("prod");
    estate.declare(staging);
    assertThat(estate.expectHeld(staging, "The import is refused"))
        .contains("name from \"prod\" to \"staging\"");
    estate.remove(staging);
    estate.expectGone(staging);
    assertThat(databases()).isEqualTo(before);
  }

  @Test
  void aRoleAdoptedWithOnlyItsNameIsNeitherResetNorDropped() throws SQLException {
    postgres.sql(
        "CREATE ROLE team; CREATE ROLE app LOGIN CREATEDB CONNECTION LIMIT 7 IN ROLE team");
    Entry role = new Entry("role", "app", Map.of("name", "app"), "app", false);
    estate.declare(role);
    String hold = estate.expectHeld(role, "has not matched its configuration");
    assertThat(hold).contains("login from true to false", "imit from 7 to -1");
    if (provider == Estate.Provider.BRIDGED) {
      assertThat(hold).contains("atabase from true to false", "roles from [\"team\"]");
    }
    estate.remove(role);
    estate.expectHeld(role, "It would be destroyed");
    assertThat(
            postgres.sql(
                "SELECT rolname FROM pg_roles WHERE rolcanlogin AND rolcreatedb AND"
                    + " pg_has_role(oid, 'team', 'member') AND NOT rolsuper"))
        .containsExactly("app");
    estate.approve(role);
    estate.expectGone(role);
    assertThat(postgres.sql("SELECT 1 FROM pg_roles WHERE rolname = 'app'")).isEmpty();
  }

  @Test
  void nothingChangesOnAnotherServerBehindTheSameAddress() throws Exception {
    List<Entry> eight =
        IntStream.range(0, 8)
            .mapToObj(i -> Entry.database("d" + i, Map.of("name", "d" + i)))
            .toList();
    eight.forEach(estate::declare);
    estate.expectConverged(eight.get(0));
    eight.stream().filter(any -> onKubernetes).forEach(estate::expectConverged);
    postgres.close();
    postgres = new Postgres(postgres.port);
    // Until a read finds an object gone, the sample that the creates took may clear another create.
    estate.expectHeld(eight.get(2), "This may be the wrong system");
    postgres.sql("CREATE DATABASE d0 CONNECTION LIMIT 3");
    postgres.sql("CREATE DATABASE d1");
    List<String> theirs = databases();

    Entry added = Entry.database("added", Map.of("name", "added"));
    estate.remove(eight.get(1));
    estate.declare(added);
    for (Entry entry : List.of(eight.get(0), eight.get(1), eight.get(2), added)) {
      estate.expectHeld(entry, "This may be the wrong system");
    }
    assertThat(databases()).isEqualTo(theirs);
    assertThat(postgres.sql("SELECT datconnlimit FROM pg_database WHERE datname = 'd0'"))
        .containsExactly("3");
  }

  @Test
  void nothingChangesAtAnotherPortHoweverFewObjectsThereAre() throws Exception {
    Entry shared = converged(Entry.database("shared", Map.of("name", "shared")));
    Entry own = converged(Entry.database("own", Map.of("name", "own")));
    try (Postgres other = new Postgres()) {
      other.sql("CREATE DATABASE shared");
      estate.connectTo(other.port);
      estate.expectHeld(own, " system");
      estate.remove(shared);
      estate.expectHeld(shared, " system");
      assertThat(other.sql("SELECT datname FROM pg_database WHERE datname IN ('shared', 'own')"))
          .containsExactly("shared");
    }
  }

  @Test
  void aProtectedDatabaseThatWasDroppedDoesNotComeBackEmptyUnasked() throws SQLException {
    Entry app = converged(new Entry("database", "app", Map.of("name", "app"), "", true));
    postgres.sql("DROP DATABASE app");
    estate.expectHeld(app, "It is protected, and it is gone");
    assertThat(databases()).isEmpty();
    estate.approve(app);
    estate.expectConverged(app);
    assertThat(databases()).hasSize(1);
  }

  @Test
  void aDatabaseThatASecondResourceImportsKeepsOneOwnerAndItsData() throws SQLException {
    Entry old = converged(Entry.database("old", Map.of("name", "app")));
    List<String> before = databases();
    Entry successor = Entry.database("new", Map.of("name", "app")).importing("app");
    estate.declare(successor);
    estate.expectHeld(successor, "already manages this object");
    estate.remove(old);
    estate.expectHeld(old, "is waiting to import the same object");
    assertThat(databases()).isEqualTo(before);
  }
}
