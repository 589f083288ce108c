package dev.loam.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Commands that a running agent carries out. */
class LiveCommandsTest extends AgentFixture {
  private InJvm running() {
    return agent("run", "--poll=1h", "--removal-delay=0s").awaitOutput("Running");
  }

  @Test
  void checkLooksAtOneResourceNow() {
    things("a: {name: a}", "b: {name: b}");
    assertThat(onState("check").expect(1)).contains("No agent is running");
    try (InJvm run = running().awaitOutput("a: created").awaitOutput("b: created")) {
      lab.edit("a", "size", "5");
      lab.edit("b", "size", "5");
      onState("check", "lab_thing.a").expect(0);
      run.awaitOutput("lab_thing.a: updated");
      assertThat(lab.only("b")).containsEntry("size", "5");
      assertThat(onState("check", "lab_thing.bb").expect(1)).contains("Did you mean lab_thing.b?");
      onState("check").expect(0);
      run.awaitOutput("lab_thing.b: updated");
    }
  }

  @Test
  void replaceIsCarriedOutAndUntaintCallsItOff() {
    things("a: {name: a}");
    try (InJvm run = running().awaitOutput("created")) {
      onState("replace", "lab_thing.a").expect(0);
      run.awaitOutput("lab_thing.a: replaced");
    }
    try (InJvm run = agent("run", "--poll=1h", "--removal-delay=1h").awaitOutput("Running")) {
      onState("replace", "lab_thing.a").expect(0);
      run.awaitOutput("is due to be replaced");
      onState("untaint", "lab_thing.a").expect(0);
      Waits.until(() -> assertThat(onState("status").expect(0)).isEqualTo("lab_thing.a  ok\n"));
    }
    assertThat(changes()).containsExactly("create a", "delete a", "create a");
  }

  @Test
  void aForgottenObjectIsNotMadeAgainAndCanBeImported() {
    things("a: {name: a}");
    try (InJvm run = running().awaitOutput("created")) {
      lab.put(Map.of("id", "other", "name", "other", "size", "1"));
      assertThat(agent("import", "lab_thing.a", "other").expect(1)).contains("already");
      onState("forget", "lab_thing.a").expect(0);
      run.awaitOutput("It was forgotten");
      agent("import", "lab_thing.a", "wrong").expect(1);
      agent("import", "lab_thing.a", lab.only("a").get("id")).expect(0);
      Waits.until(() -> assertThat(onState("status").expect(0)).isEqualTo("lab_thing.a  ok\n"));
    }
    assertThat(changes()).containsExactly("create a");
  }

  @Test
  void forgetWaitsForAChangeThatIsRunning() {
    things("a: {name: a}");
    apply();
    things("a: {name: a, size: 2}");
    lab.set("update", Lab.Hook.BLOCK);
    try (InJvm run = running()) {
      lab.awaitCall("update a");
      InJvm forgetting = onState("forget", "lab_thing.a");
      lab.clear("update");
      forgetting.expect(0);
      things();
      run.awaitOutput("Reloaded");
      Waits.until(() -> assertThat(onState("status").expect(0)).isEmpty());
    }
    assertThat(lab.only("a")).containsEntry("size", "2");
  }

  @Test
  void forgetSavesAnObjectWhoseRemovalIsDue() {
    things("a: {name: a}");
    apply();
    things();
    try (InJvm run = agent("run", "--removal-delay=1h")) {
      run.awaitOutput("is due to be destroyed");
      onState("forget", "lab_thing.a").expect(0);
      Waits.until(() -> assertThat(onState("status").expect(0)).isEmpty());
    }
    apply();
    assertThat(lab.names()).containsExactly("a");
  }
}
