package dev.loam.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.agent.store.Store;
import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.lab.Lab;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A resource with instances that depends on all instances of another. */
class WholeResourceDependencyTest extends AgentFixture {
  private static final String A = "a: {for_each: %s, name: 'a%s${{ each.key }}'%s}";
  private static final String B =
      "b: {for_each: [x, y, z], name: 'b%s${{ each.key }}', depends_on: [lab_thing.%s]%s}";

  @BeforeEach
  void writeBoth() {
    things(B.formatted("", "a", ""), A.formatted("[x, y, z]", "", ""));
  }

  /**
   * Applies, and returns each run of calls that are alike, such as "delete b" for three deletes.
   */
  private List<String> steps(String... resources) {
    int before = changes().size();
    if (resources.length > 0) {
      things(resources);
    }
    agent("apply", "--auto-approve").expect(0);
    List<String> runs = new ArrayList<>();
    for (String call : changes().subList(before, changes().size())) {
      String kind = call.substring(0, call.length() - 1);
      if (runs.isEmpty() || !runs.get(runs.size() - 1).equals(kind)) {
        runs.add(kind);
      }
    }
    return runs;
  }

  @Test
  void itIsCreatedAfterThemAllAndDeletedBeforeThemAll() {
    assertThat(steps()).containsExactly("create a", "create b");
    assertThat(onState("status").expect(0)).doesNotContain("[all]");
    agent("plan").expect(0);

    assertThat(steps("c: {name: cc}"))
        .filteredOn(step -> step.startsWith("delete"))
        .containsExactly("delete b", "delete a");
  }

  @Test
  void eachInstanceStoresOneEdge() {
    apply();

    onState(
            "export",
            "--tfstate",
            directory.resolve("out.tfstate"),
            "--source=example.com/loam/lab")
        .expect(0);
    assertThat(Io.read(directory.resolve("out.tfstate"))).contains("\"lab_thing.a\"");
    assertThat(Store.of(state, Map.of()).peek().get("lab_thing.b[\"x\"]"))
        .contains("\"depends_on\":[\"lab_thing.a[all]\"]");
  }

  @Test
  void replacingBothDeletesTheUsersFirstAndCreatesThemLast() {
    apply();

    assertThat(steps(B.formatted("2", "a", ""), A.formatted("[x, y, z]", "2", "")))
        .containsExactly("delete b", "delete a", "create a2", "create b2");
  }

  @Test
  void createBeforeDestroySpreadsToThemAll() {
    apply();

    assertThat(
            steps(
                B.formatted("2", "a", ", lifecycle: {create_before_destroy: true}"),
                A.formatted("[x, y, z]", "2", "")))
        .containsExactly("create a2", "create b2", "delete b", "delete a");
  }

  @Test
  void removedInstancesGoAfterTheirUsersHaveBeenUpdated() {
    apply();

    assertThat(steps(B.formatted("", "a", ", size: 2"), A.formatted("[x]", "", "")))
        .containsExactly("update b", "delete a");
  }

  @Test
  void aUserThatCannotBeDeletedKeepsThemAll() {
    apply();
    lab.set("delete.by", Lab.Hook.REJECT);
    things();

    assertThat(agent("apply", "--auto-approve").expect(1)).doesNotContain("[all]");
    assertThat(lab.names()).containsExactly("ax", "ay", "az", "by");
  }

  @Test
  void oneFailedInstanceBlocksEveryUser() {
    lab.set("before-create.ay", Lab.Hook.REJECT);

    assertThat(agent("apply").expect(1))
        .contains("It waits for lab_thing.a[\"y\"], which failed.", "3 blocked, 1 failed")
        .doesNotContain("[all]");
    assertThat(lab.names()).containsExactly("ax", "az");
  }

  @Test
  void theEdgeFollowsInstancesThatMoveAsItsUsersAreRemoved() {
    apply();
    write(
        "moved: [{from: lab_thing.a, to: lab_thing.c}]\n"
            + "resource: {lab_thing: {c: {for_each: [x, y, z], name: 'a2${{ each.key }}'}}}");

    assertThat(steps()).containsExactly("delete b", "delete a", "create a2");
  }

  @Test
  void aTargetBringsThemAllAlongOrItsRemovedUsers() {
    agent("apply", "--target", "lab_thing.b[x]").expect(0);
    assertThat(lab.names()).containsExactly("ax", "ay", "az", "bx");

    things(B.formatted("", "a", ""), A.formatted("[x, y, z]", "2", ""));
    assertThat(agent("apply", "--target", "lab_thing.a[y]").expect(1))
        .contains("lab_thing.b depends on it");

    things();
    agent("apply", "--target", "lab_thing.a[y]").expect(0);
    assertThat(lab.names()).containsExactly("ax", "az");
  }

  @Test
  void aForEachOverAllOfThemStoresOneEdgeToo() {
    things(
        A.formatted("[x, y, z]", "", ""),
        "b: {for_each: '${{ lab_thing.a.map(key, lab_thing.a[key].id) }}', name: bb}");
    assertThat(steps()).containsExactly("create a", "create b");
    assertThat(Store.of(state, Map.of()).peek().values())
        .noneMatch(record -> record.contains("lab_thing.a[\\\""));

    assertThat(steps("c: {name: cc}"))
        .filteredOn(step -> step.startsWith("delete"))
        .containsExactly("delete b", "delete a");
  }
}
