package dev.loam.it.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.LongRun;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import dev.loam.it.world.Built;
import dev.loam.it.world.Postgres;
import dev.loam.it.world.Run;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two real agents on one PostgreSQL, which are killed and frozen while the database restarts. */
class StandbyIT extends AgentFixture {
  private Postgres postgres;
  private final List<Run> agents = new ArrayList<>();

  @BeforeEach
  void startServer() throws Exception {
    postgres = new Postgres();
    environment.putAll(Postgres.administrator());
    onState("init").expect(0);
    things();
  }

  @AfterEach
  void stopAll() throws Exception {
    agents.forEach(Run::close);
    postgres.close();
  }

  @Override
  protected Object store() {
    return postgres.state("loam");
  }

  /** Starts an agent on a machine of its own, as far as it can tell. */
  private Run start(Object... more) {
    Map<String, String> own = new HashMap<>(environment);
    own.put(
        "LOAM_JAVA_OPTS",
        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djava.io.tmpdir="
            + Io.directory(directory.resolve("machine" + agents.size())));
    agents.add(
        new Run(
            directory,
            own,
            Built.LOAM,
            "agent",
            "run",
            config,
            "--providers",
            Built.labJars(),
            "--state",
            store(),
            "--lease-duration=3s",
            "--poll=500ms",
            "--removal-delay=0s",
            "--max-removals=1000",
            List.of(more)));
    return agents.get(agents.size() - 1);
  }

  private void awaitStatus(String text) {
    Waits.until(() -> assertThat(onState("status").expect(0)).contains(text));
  }

  /**
   * Waits until an overtaken agent has made its last report, and the leader has dealt with each. A
   * create reports more than once.
   */
  private void awaitLateOutcomes(Run overtaken) {
    overtaken.awaitOutput("Another agent has taken over").awaitOutput("Standing by");
    Waits.until(
        () ->
            assertThat(postgres.sql("SELECT id FROM loam.late_outcomes WHERE unmatched IS NULL"))
                .isEmpty());
  }

  @Test
  void aStandbyTakesOverFromAKilledAgentWithTheLatestConfiguration() {
    Run first = start().awaitOutput("Running");
    int port = Io.freePort();
    Run second = start("--listen", port).awaitOutput("Standing by");
    assertThat(Io.fetch(port, "/metrics")).contains("loam_leader 0");
    things("a: {name: a}");
    first.awaitOutput("a: created").close();

    second.awaitOutput("Running");

    awaitPolls("a");
    assertThat(changes()).containsExactly("create a");
    assertThat(Io.fetch(port, "/metrics")).contains("loam_leader 1");
    assertThat(onState("audit").expect(0))
        .contains("took over from process " + first.handle().pid());
  }

  @ParameterizedTest
  @CsvSource({"thing,after-create", "named,before-create"})
  void aFrozenAgentThatWakesStartsNothingAndWhatItHadBegunIsRecorded(String type, String point)
      throws SQLException {
    Run first = start().awaitOutput("Running");
    Run second = start().awaitOutput("Standing by");
    lab.set(point + ".a", Lab.Hook.BLOCK);
    write(
        "resource: {lab_"
            + type
            + ": {a: {name: a}, b: {name: b, parent: '${{ lab_"
            + type
            + ".a.id }}'}}}");
    lab.awaitCall(point + " a");
    first.signal("STOP");
    second.awaitOutput("may or may not");

    lab.clear(point + ".a");
    first.signal("CONT");

    second.awaitOutput("b: created");
    awaitLateOutcomes(first);
    assertThat(changes()).containsExactly("create a", "create b");
    assertThat(postgres.sql("SELECT id FROM loam.late_outcomes")).isEmpty();
    assertThat(onState("show", "lab_" + type + ".a").expect(0)).contains(lab.only("a").get("id"));
    // The new leader's look-up, for a type that has one, may come before the report.
    assertThat(onState("audit").expect(0))
        .containsAnyOf("reported late", "found the object of an interrupted create")
        .doesNotContain("duplicate");
  }

  @Test
  void aLateCreateThatAPersonHadDeniedIsKeptForThem() throws SQLException {
    Run first = start().awaitOutput("Running");
    Run second = start().awaitOutput("Standing by");
    lab.set("after-create", Lab.Hook.BLOCK);
    things("a: {name: a}");
    lab.awaitCall("after-create a");
    String id = lab.only("a").get("id");
    first.signal("STOP");
    lab.clear("after-create");
    awaitStatus("may or may not");
    onState("resolve", "lab_thing.a", "--not-created").expect(0);
    second.awaitOutput("a: created");

    first.signal("CONT");

    second.awaitOutput("check for a duplicate");
    awaitLateOutcomes(first);
    assertThat(postgres.sql("SELECT record FROM loam.late_outcomes"))
        .singleElement()
        .asString()
        .contains(id);
    assertThat(onState("show", "lab_thing.a").expect(0)).doesNotContain(id);
  }

  @Test
  void aStandbyIsNotKeptOutByACommitThatNeverEnds() throws SQLException {
    Run first = start().awaitOutput("Running");
    Run second = start().awaitOutput("Standing by");
    first.signal("STOP");
    try (Connection frozen = postgres.logIn("admin", Postgres.PASSWORD);
        Statement statement = frozen.createStatement()) {
      statement.execute("BEGIN; UPDATE loam.lease SET commits = commits + 1");
      second.awaitOutput("Running");
    }
  }

  @Test
  void whileTheDatabaseIsDownNothingStartsAndNoOutcomeIsLostEvenByAStop() throws Exception {
    int port = Io.freePort();
    Run agent = start("--listen", port).awaitOutput("Running");
    lab.set("after-create", Lab.Hook.BLOCK);
    things("a: {name: a}", "b: {name: b, depends_on: [lab_thing.a]}");
    lab.awaitCall("after-create a");
    postgres.stop();
    lab.clear("after-create");
    agent.awaitOutput("lab_thing.b: waiting: Cannot write the state");
    Waits.until(() -> assertThat(Io.fetch(port, "/readyz")).contains("not ok"));
    agent.signal("TERM");
    agent.awaitOutput("Waiting to save");
    assertThat(lab.names()).containsExactly("a");

    postgres.start();

    agent.expect(0);
    apply();
    assertThat(changes()).containsExactly("create a", "create b");
  }

  @Test
  void roundsOfKillsFreezesAndRestartsLoseAndDuplicateNothing() throws Exception {
    Random random = new Random(37);
    List<Run> pair = new ArrayList<>(List.of(start().awaitOutput("Running"), start()));
    for (int round = 0; round < (LongRun.ON ? 100 : 6); round++) {
      pair.forEach(
          agent ->
              Waits.until(() -> assertThat(agent.all()).containsAnyOf("Running", "Standing by")));
      String holder = postgres.sql("SELECT description FROM loam.lease").get(0);
      Run leader =
          pair.stream()
              .filter(agent -> holder.startsWith("process " + agent.handle().pid() + " "))
              .findFirst()
              .orElseThrow();
      int strikeAt = lab.calls("before", "after", "delete").size() + 1 + random.nextInt(12);
      List<String> wanted = CrashSeries.generation("g" + round, this::write);
      while (lab.calls("before", "after", "delete").size() < strikeAt) {
        Thread.sleep(1);
      }

      switch (round % 3) {
        case 0 -> {
          leader.close();
          pair.set(pair.indexOf(leader), start());
        }
        case 1 -> {
          leader.signal("STOP");
          Waits.until(
              () ->
                  assertThat(postgres.sql("SELECT description FROM loam.lease"))
                      .doesNotContain(holder));
          Thread.sleep(random.nextInt(1000));
          leader.signal("CONT");
        }
        default -> {
          postgres.stop();
          Thread.sleep(random.nextInt(2000));
          postgres.start();
        }
      }

      // Only a kill loses an outcome, so only then does a person look for the object.
      boolean killed = round % 3 == 0;
      String generation = "g" + round;
      Waits.until(
          () -> {
            String status = onState("status").expect(0);
            if (killed) {
              answerHolds(status, generation);
            }
            assertThat(status.lines())
                .as(generation)
                .hasSize(wanted.size())
                .allMatch(line -> line.endsWith(" ok"));
            assertThat(lab.names()).containsExactlyInAnyOrderElementsOf(wanted);
          });
    }
    agents.forEach(
        agent -> assertThat(agent.all()).doesNotContain("duplicate", "Loam itself failed"));
    agent("plan").expect(0);
  }

  private void answerHolds(String status, String generation) {
    for (String line : status.lines().filter(each -> each.contains(" held ")).toList()) {
      String address = line.substring(0, line.indexOf(' '));
      String name = generation + "-" + address.replace("lab_", "").replace(".r", "-");
      if (line.contains("may or may not")) {
        onState(
                "resolve",
                address,
                lab.names().contains(name) ? "--id=" + lab.only(name).get("id") : "--not-created")
            .awaitEnd();
      } else {
        assertThat(line).contains("may only be slow");
        onState("approve", address).awaitEnd();
      }
    }
  }
}
