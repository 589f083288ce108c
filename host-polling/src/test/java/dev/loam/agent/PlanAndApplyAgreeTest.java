package dev.loam.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What was asked for is done, and what was done is shown. */
class PlanAndApplyAgreeTest extends AgentFixture {
  @Test
  void keepCountsEvenIfItIsReadAndRemovedDuringOnePass() {
    things("a: {name: a}");
    apply();
    lab.set("update", Lab.Hook.BLOCK);
    things("a: {name: a, size: 2}");
    try (InJvm run = agent("run", "--removal-delay=1ms")) {
      lab.awaitCall("update a");
      things("a: {name: a, size: 2, lifecycle: {on_remove: keep}}");
      run.awaitOutput("Reloaded");
      things();
      Waits.until(() -> assertThat(run.output().split("Reloaded", -1)).hasSize(3));
      lab.clear("update");
      run.awaitOutput("forgotten");
    }
    assertThat(lab.names()).containsExactly("a");
  }

  @Test
  void aRestoreWhoseCreateIsRejectedIsTakenUpAgain() {
    lab.put(Map.of("id", "theirs", "name", "found", "size", "7"));
    write(
        "resource: {lab_thing: {a: {name: found, size: 7}}}\n"
            + "import: [{to: lab_thing.a, id: theirs}]");
    apply();
    things("a: {name: ours, lifecycle: {on_remove: restore}}");
    apply();
    things();
    agent("apply").expect(1);
    onState("approve", "--all").expect(0);
    lab.set("before-create", Lab.Hook.REJECT);
    agent("apply").expect(1);
    lab.clear("before-create");
    assertThat(apply()).contains("1 restore");
    assertThat(lab.only("found")).containsEntry("size", "7");
  }

  @Test
  void aDeposedObjectThatIsLeftOverIsInThePlanAndTheSummary() {
    things("a: {name: a, lifecycle: {create_before_destroy: true}}");
    apply();
    lab.set("delete", Lab.Hook.REJECT);
    things("a: {name: b, lifecycle: {create_before_destroy: true}}");
    agent("apply").expect(1);
    lab.clear("delete");
    assertThat(agent("plan").expect(2))
        .contains("the deposed object of lab_thing.a", "1 to retire");
    assertThat(apply()).contains("Applied: 1 retire.");
    assertThat(lab.names()).containsExactly("b");
  }

  @Test
  void aSecretInAnDeposedObjectStaysSecretOnceTheNewHalfHasNone() {
    String config =
        "variable: {key: {default: MARKER-old, sensitive: true}}\n"
            + "resource: {lab_thing: {a: {name: %s, note: '%s', lifecycle: {create_before_destroy:"
            + " true}}}}";
    write(config.formatted("a", "${{ var.key }}"));
    apply();
    lab.set("delete", Lab.Hook.REJECT);
    write(config.formatted("b", "plain"));
    agent("apply").expect(1);
    lab.remove(lab.only("b").get("id"));
    lab.set("before-create", Lab.Hook.REJECT);
    agent("apply").expect(1);
    things();
    assertThat(agent("plan").expect(2))
        .contains("note", "1 to delete")
        .doesNotContain("MARKER-old");
  }

  @Test
  void aCreateThatIsRecoveredIsInTheSummary() {
    lab.set("before-create", Lab.Hook.FAIL);
    write("resource: {lab_keyed: {a: {name: a}}}");
    agent("apply").expect(1);
    lab.clear("before-create");
    assertThat(apply()).contains("Applied: 1 create.");
  }

  @Test
  void aWriteOnlyValueIsSentToAnImportEvenAfterAMistakeWasHeld() {
    lab.put(Map.of("id", "theirs", "name", "a", "size", "1"));
    String config =
        "resource: {lab_thing: {a: {name: %s, password: quiet}}}\n"
            + "import: [{to: lab_thing.a, id: theirs}]";
    write(config.formatted("mistake"));
    assertThat(agent("apply").expect(1)).contains("The import is refused");
    write(config.formatted("a"));
    apply();
    assertThat(lab.only("a")).containsEntry("id", "theirs").containsEntry("password", "quiet");
  }

  @Test
  void aSecretThatIgnoreChangesKeepsStaysSecretThroughReferences() {
    String first =
        "variable: {key: {default: MARKER-kept, sensitive: true}}\n"
            + "resource: {lab_thing: {a: {name: a, note: '%s', lifecycle: {ignore_changes:"
            + " [note]}}%s}}";
    write(first.formatted("${{ var.key }}", ""));
    apply();
    write(
        first.formatted(
            "plain",
            ", b: {name: b, note: '${{ lab_thing.a.note }}'}, c: {name: c, note: '${{"
                + " lab_thing.b.note }}'}"));
    assertThat(agent("plan").expect(2)).doesNotContain("MARKER-kept");
    lab.set("before-create.c", Lab.Hook.FAIL);
    assertThat(agent("apply").expect(1)).contains("the lab broke").doesNotContain("MARKER-kept");
  }

  @Test
  void aTargetsPathCountsByWhereItLeads() {
    things("a: {name: a}");
    apply();
    environment.put(
        "LAB_DIRECTORY", Path.of("").toAbsolutePath().relativize(lab.directory()) + "/.");
    assertThat(apply()).contains("No changes");
  }

  @Test
  void aReferenceMayBePaddedWithNoBreakSpaces() {
    things("a: {name: a}", "b: {name: b, note: '${{\u00a0lab_thing.a.name\u00a0}}'}");
    apply();
    assertThat(lab.only("b")).containsEntry("note", "a");
  }

  @Test
  void habitsFromTerraformAreNamed() {
    things(
        "a: {name: a}", "b: {name: b, note: '${lab_thing.a.id}'}", "c: {name: c, note: '${HOME}'}");
    assertThat(agent("plan").expect(2))
        .contains("${lab_thing.a...} is plain text")
        .doesNotContain("${HOME...");
    things("a: {name: a, lifecycle: {depends_on: []}}");
    assertThat(agent("plan").expect(1)).contains("depends_on goes beside lifecycle");
    write("variable: {all: {default: [a]}}\nresource: {}");
    assertThat(agent("plan", "--var=all=").expect(1)).contains("--var all", "it is empty");
  }
}
