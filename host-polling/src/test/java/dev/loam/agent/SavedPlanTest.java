package dev.loam.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.lab.Lab;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code apply FILE} does what was reviewed, or nothing. */
class SavedPlanTest extends AgentFixture {
  private Path plan;

  @BeforeEach
  void applyOne() {
    plan = directory.resolve("saved.plan");
    things("a: {name: a}", "b: {name: b}");
    apply();
  }

  private InJvm applySaved(Object... more) {
    return onState("apply", plan, List.of(more));
  }

  @Test
  void itIsAppliedOnce() {
    things("a: {name: a2}", "c: {name: c, parent: '${{ lab_thing.a.id }}'}");
    agent("plan", "--out", plan).expect(2);
    assertThat(applySaved().expect(0)).contains("Applied: 1 create, 1 delete, 1 replace.");
    assertThat(applySaved().expect(1)).contains("is stale", "The state has changed");
    assertThat(lab.names()).containsExactly("a2", "c");
  }

  @Test
  void anEditOrAChangeByHandMakesItStale() {
    things("a: {name: a, size: 2}", "b: {name: b}");
    agent("plan", "--out", plan).expect(2);
    things("a: {name: a, size: 2}");
    assertThat(applySaved().expect(1)).contains("The configuration has changed");
    things("a: {name: a, size: 2}", "b: {name: b}");
    lab.edit("b", "size", "7");
    assertThat(applySaved().expect(1)).contains("is stale", "lab_thing.b");
    lab.edit("b", "size", "1");
    lab.edit("a", "size", "7");
    assertThat(applySaved().expect(1)).contains("is stale", "lab_thing.a");
    assertThat(changes()).hasSize(2);
    lab.edit("a", "size", "1");
    applySaved().expect(0);
  }

  @Test
  void driftWhileItIsAppliedIsNotRepaired() {
    things("a: {name: a, size: 2}", "b: {name: b, depends_on: [lab_thing.a]}");
    agent("plan", "--out", plan).expect(2);
    lab.set("update.a", Lab.Hook.BLOCK);
    InJvm applying = applySaved();
    lab.awaitCall("update a");
    lab.edit("b", "parent", "by hand");
    lab.clear("update.a");
    assertThat(applying.expect(1)).contains("Not in the saved plan");
    assertThat(changes()).doesNotContain("delete b");
  }

  @Test
  void reviewingAReplacementForDriftIsAskingForIt() {
    lab.edit("a", "parent", "by hand");
    assertThat(agent("plan").expect(1)).contains("but is held");
    assertThat(agent("plan", "--out", plan).expect(2)).contains("lab_thing.a will be replaced");
    applySaved().expect(0);
    assertThat(lab.only("a")).doesNotContainKey("parent");
    assertThat(onState("audit").expect(0)).contains("caused by drift (parent), and approved");
  }

  @Test
  void itKeepsItsTargetsItsVariablesAndNoSecret() {
    write(
        """
        variable: {pin: {sensitive: true}, size: {}}
        resource: {lab_thing: {a: {name: a, size: "${{ var.size }}", note: "${{ var.pin }}"}}}
        """);
    agent("plan", "--out", plan, "--target=lab_thing.a", "--var=pin=MARKER", "--var=size=4")
        .expect(2);
    assertThat(Io.read(plan)).doesNotContain("MARKER");
    applySaved().expect(1);
    applySaved("--var=pin=other").expect(1);
    applySaved("--var=pin=MARKER").expect(0);
    assertThat(lab.only("a")).containsEntry("note", "MARKER").containsEntry("size", "4");
    assertThat(lab.names()).containsExactly("a", "b");
  }

  @Test
  void aPlanToDestroyDestroys() {
    agent("plan", "--destroy", "--out", plan).expect(2);
    applySaved().expect(0);
    assertThat(lab.names()).isEmpty();
  }

  @Test
  void instancesThatWereNotKnownAreNotDestroyedUnseen() {
    String yaml = "f: {for_each: ['${{ lab_thing.a.id }}'], name: f}";
    things("a: {name: a}", yaml);
    apply();
    things("a: {name: a2}", yaml);
    agent("plan", "--out", plan).expect(2);
    assertThat(applySaved().expect(1)).contains("Not in the saved plan");
    assertThat(changes()).doesNotContain("delete f");
  }

  @Test
  void aFileThatIsNoPlanIsNeitherOverwrittenNorApplied() {
    assertThat(agent("plan", "--out", config).expect(1)).contains("is not a plan");
    things();
    agent("plan", "--out", plan).expect(2);
    assertThat(onState("destroy", plan).expect(1)).contains("only apply takes");
    String whole = Io.read(plan);
    for (String damaged :
        List.of(
            whole.substring(0, whole.length() / 2),
            "Loam plan, format 1\n{}",
            "Loam plan, format 2\n{}")) {
      Io.write(plan, damaged);
      assertThat(applySaved().expect(1)).contains("Cannot read the plan", "Plan again");
    }
    assertThat(lab.names()).hasSize(2);
  }

  @Test
  void aPlanThatFailsLeavesNoOlderOneBehind() {
    things();
    agent("plan", "--out", plan).expect(2);
    things("a: {name: a, sise: 1}");
    agent("plan", "--out", plan).expect(1);
    assertThat(plan).doesNotExist();
  }

  @Test
  void itIsNotAppliedToAnotherSystem() {
    state = directory.resolve("new.db");
    onState("init").expect(0);
    agent("plan", "--out", plan).expect(2);
    Lab other = new Lab(directory.resolve("other"));
    environment.put("LAB_DIRECTORY", other.directory().toString());
    assertThat(applySaved().expect(1)).contains("is stale");
    assertThat(other.names()).isEmpty();
  }
}
