package dev.loam.agent;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The agent left running. */
class RunTest extends AgentFixture {
  @Test
  void driftIsRepairedAndHealthAndMetricsAreServed() {
    int port = Io.freePort();
    things("a: {name: a, lifecycle: {poll: 50ms}}");
    try (InJvm run = agent("run", "--listen", port).awaitOutput("created")) {
      lab.edit("a", "size", "9");
      run.awaitOutput("updated");
      assertThat(lab.only("a")).containsEntry("size", "1");
      Waits.until(
          () ->
              assertThat(Io.fetch(port, "/metrics"))
                  .contains(
                      "loam_changes_total{action=\"update\",type=\"lab_thing\"} 1.0",
                      "loam_resources{phase=\"ok\"} 1.0"));
      assertThat(Io.fetch(port, "/healthz") + Io.fetch(port, "/readyz"))
          .isEqualTo("200 ok\n200 ok\n");
      assertThat(agent("apply").expect(1)).contains("in use by another agent");
      assertThat(agent("plan").expect(0)).contains("No changes");
    }
  }

  @Test
  void aDifferenceThatSurvivesIsUpdatedOncePerPollAndNamed() {
    lab.set("store", Lab.Hook.ADD_KEY);
    write(
        "resource: {lab_keyed: {a: {name: a, note: '{\"a\":1}', lifecycle: {poll: 100ms}}, b:"
            + " {name: b, note: '{\"a\":1}', lifecycle: {poll: 24h}}}}");
    try (InJvm run = agent("run")) {
      Waits.until(
          () ->
              assertThat(onState("status").expect(0))
                  .containsPattern(
                      "lab_keyed.a +unsettled +note was accepted, but still reads back"));
      awaitPolls("a");
      assertThat(changes())
          .containsOnlyOnce("create a", "create b")
          .doesNotContain("update b", "delete a");
    }
  }

  /** A provider that has whichever release is asked for. */
  private record Release(ProviderSource provider, String version) implements ProviderSource {
    @Override
    public String name() {
      return provider.name();
    }

    @Override
    public ProviderSchema schema() {
      return provider.schema();
    }

    @Override
    public ProviderSource select(String source, String constraint) {
      return new Release(provider, constraint);
    }

    @Override
    public Lifecycle start(Map<String, String> environment) {
      return provider.start(environment);
    }
  }

  @Test
  void anotherReleaseOfAProviderGetsAPassWithoutAPoll() {
    providers = List.of(new Release(providers.get(0), ""));
    String yaml =
        "terraform: {required_providers: {lab: {version: %s}}}\n"
            + "resource: {lab_thing: {a: {name: a, note: wanted}}}";
    write(yaml.formatted("1.0.0"));
    try (InJvm run = agent("run", "--poll=1h")) {
      run.awaitOutput("lab_thing.a: created");
      lab.edit("a", "note", "drifted");
      write(yaml.formatted("2.0.0"));
      Waits.until(() -> assertThat(lab.only("a")).containsEntry("note", "wanted"));
    }
  }

  @Test
  void aStatusThatCouldNotBeWrittenIsWrittenOnceItCan() throws SQLException {
    things("a: {name: a}");
    try (InJvm run = agent("run", "--poll=100ms")) {
      run.awaitOutput("lab_thing.a: created");
      try (Connection file = DriverManager.getConnection("jdbc:sqlite:" + state);
          Statement sql = file.createStatement()) {
        sql.execute(
            "CREATE TRIGGER no_room BEFORE INSERT ON statuses WHEN NEW.message LIKE '%broke%' BEGIN"
                + " SELECT RAISE(ABORT, 'full'); END");
        lab.set("read", Lab.Hook.FAIL);
        run.awaitOutput("the lab broke");
        awaitPolls("a");
        assertThat(onState("status").expect(0)).doesNotContain("the lab broke");
        sql.execute("DROP TRIGGER no_room");
      }
      Waits.until(() -> assertThat(onState("status").expect(0)).contains("the lab broke"));
    }
  }

  @Test
  void aBrokenOrEmptyFileLeavesTheLastGoodOneInForce() {
    things("a: {name: a, lifecycle: {poll: 50ms}}");
    try (InJvm run = agent("run", "--removal-delay=0s").awaitOutput("created")) {
      for (Map.Entry<String, String> bad :
          Map.of(
                  "resource: {lab_thing: {a: {nam",
                  "not valid YAML",
                  "",
                  "is empty",
                  "provider: {lab: {}}\nresource:\n",
                  "has no resources")
              .entrySet()) {
        write(bad.getKey());
        run.awaitOutput(bad.getValue());
        awaitPolls("a");
      }
      things("a: {name: a, size: 2}");
      run.awaitOutput("updated");
      assertThat(changes()).containsExactly("create a", "update a");
    }
  }

  @Test
  void aRemovalOrReplacementIsAnnouncedAndIsCalledOffWhenTheFileIsPutBack() {
    String[] whole = {
      "a: {name: a, lifecycle: {poll: 50ms}}", "b: {name: b}", "c: {name: complete}"
    };
    things(whole);
    apply();
    try (InJvm run = agent("run", "--removal-delay=1h").awaitOutput("Running")) {
      things(whole[0], "c: {name: comp}");
      run.awaitOutput("lab_thing.b is due to be destroyed in 1h")
          .awaitOutput("lab_thing.c is due to be replaced");
      things(whole);
      Waits.until(
          () ->
              assertThat(onState("status").expect(0).lines())
                  .hasSize(3)
                  .allMatch(line -> line.endsWith("ok")));
      assertThat(changes()).hasSize(3);
    }
  }

  @Test
  void aRemovalGoesAheadAfterItsWaitButNotWhileTheFileIsBroken() {
    String kept = "a: {name: a, lifecycle: {poll: 50ms}}";
    things(kept, "b: {name: b, lifecycle: {poll: 50ms}}");
    apply();
    try (InJvm run = agent("run", "--removal-delay=4s").awaitOutput("Running")) {
      things(kept);
      run.awaitOutput("is due to be destroyed");
      write("resource: [");
      run.awaitOutput("while the configuration on disk is broken");
      assertThat(lab.names()).containsExactly("a", "b");
      things(kept);
      run.awaitOutput("lab_thing.b: deleted");
    }
  }

  @Test
  void moreThanFiveRemovalsAreOneHoldWhoseTokenOutlivesAReloadAndARestart() {
    plainThings(7);
    apply();
    plainThings(1);
    String token;
    try (InJvm run = agent("run", "--removal-delay=0s")) {
      token = token(run.awaitOutput("agent approve").output());
      things("t0: {name: t0, size: 2}");
      run.awaitOutput("t0: updated");
    }
    assertThat(lab.names()).hasSize(7);
    try (InJvm run = agent("run", "--removal-delay=1h").awaitOutput("agent approve " + token)) {
      Waits.until(() -> onState("approve", token).expect(0));
      Waits.until(() -> assertThat(lab.names()).containsExactly("t0"));
      assertThat(run.output()).containsOnlyOnce("agent approve");
    }
  }

  @Test
  void underARateLimitAnEditIsServedAheadOfTheBacklogOfPolls() {
    plainThings(200);
    apply();
    String others =
        IntStream.range(1, 200)
            .mapToObj(i -> "    t" + i + ": {name: t" + i + "}\n")
            .collect(joining());
    String template =
        "provider: {lab: {lifecycle: {rate: 20}}}\nresource:\n  lab_thing:\n"
            + others
            + "    t0: {name: t0, size: %d}\n";
    write(template.formatted(1));
    int before = lab.calls("read").size();
    try (InJvm run = agent("run", "--drain=0s", "--parallelism=2").awaitOutput("Running")) {
      write(template.formatted(2));
      run.awaitOutput("t0: updated");
      assertThat(lab.calls("read").size() - before).isLessThan(150);
    }
  }
}
