package dev.loam.agent;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Batchable;
import dev.loam.api.Context;
import dev.loam.api.None;
import dev.loam.api.RejectedException;
import dev.loam.api.State;
import dev.loam.fixtures.AdHoc;
import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import dev.loam.reconciler.change.Change;
import java.io.IOException;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OrderTest extends AgentFixture {
  private static final String CHILD = "b: {name: b, parent: '${{ lab_thing.a.id }}'}";

  @Test
  void aFailureUsesItsRetriesAndBlocksOnlyItsDependants() {
    lab.set("before-create.a", Lab.Hook.REJECT);
    things("a: {name: a, lifecycle: {retry: 2, retry_delay: 1ms}}", CHILD, "c: {name: c}");
    assertThat(agent("apply").expect(1))
        .contains(
            "lab_thing.b: blocked: It waits for lab_thing.a, which failed.", "1 blocked, 1 failed");
    assertThat(lab.calls("before-create a")).hasSize(3);
    assertThat(lab.names()).containsExactly("c");
  }

  @Test
  void aFailedUpdateIsStillPlannedAndARetryableOneIsRetried() {
    things("a: {name: a}");
    apply();
    lab.set("update", Lab.Hook.FAIL);
    things("a: {name: a, size: 2, lifecycle: {retry_delay: 1ms}}");
    agent("apply").expect(1);
    assertThat(agent("plan").expect(2)).contains("~ size = 1 -> 2");
    lab.set("update", Lab.Hook.RETRY_ONCE);
    apply();
    assertThat(lab.only("a")).containsEntry("size", "2");
  }

  @Test
  void independentResourcesRunTogetherUnlessASemaphoreOrTheProviderSaysNot() {
    lab.set("after-create", Lab.Hook.BLOCK);
    write(
        """
        provider: {lab: [{}, {alias: slow, lifecycle: {parallelism: 1}}]}
        resource:
          lab_thing:
            s1: {name: shared, lifecycle: {semaphores: [disk]}}
            s2: {name: shared, lifecycle: {semaphores: [disk]}}
            p1: {name: limited, provider: lab.slow}
            p2: {name: limited, provider: lab.slow}
            f1: {name: free}
            f2: {name: free}
        """);
    InJvm apply = agent("apply");
    Waits.until(() -> assertThat(lab.names()).containsExactly("free", "free", "limited", "shared"));
    assertThat(apply.output().lines().filter(line -> line.endsWith("creating..."))).hasSize(4);
    lab.clear("after-create");
    apply.expect(0);
    assertThat(lab.names()).hasSize(6);
  }

  @Test
  void aReplacementDeletesDependantsFirstAndRemovalGoesBackwards() {
    things(
        "a: {name: a}",
        CHILD,
        "c: {name: c, note: '${{ lab_thing.b.id }}'}",
        "d: {name: d, depends_on: [lab_thing.b]}");
    apply();
    int before = changes().size();
    things("a: {name: a2}", CHILD, "c: {name: c, note: '${{ lab_thing.b.id }}'}");
    apply();
    things();
    apply();
    assertThat(changes().stream().skip(before))
        .containsExactly(
            "delete d",
            "delete b",
            "delete a",
            "create a2",
            "create b",
            "update c",
            "delete c",
            "delete b",
            "delete a2");
  }

  @Test
  void
      createBeforeDestroyKeepsTheDeposedObjectUntilItsUsersHaveMovedAndGivesUpOnOneThatWillNotGo() {
    String user = "b: {name: b, note: '${{ lab_thing.a.id }}'}";
    things("a: {name: old}", user);
    apply();
    lab.set("delete", Lab.Hook.REJECT);
    things(
        "a: {name: new, lifecycle: {create_before_destroy: true, retry: 1, retry_delay: 1ms}}",
        user);
    agent("apply").expect(1);
    assertThat(changes().stream().skip(2))
        .containsExactly("create new", "update b", "delete old", "delete old");
    lab.clear("delete");
    apply();
    assertThat(lab.names()).containsExactly("b", "new");
  }

  @Test
  void aResourceThatIsStillUsedGoesOnlyAfterItsUserHasLetGo() {
    things("a: {name: a}", "b: {name: b, note: '${{ lab_thing.a.id }}'}");
    apply();
    things("b: {name: b}");
    apply();
    assertThat(changes().stream().skip(2)).containsExactly("update b", "delete a");
  }

  @Test
  void noopIgnoredAttributesAndTimeouts() {
    things("a: {name: a}", "b: {name: b, size: 2, lifecycle: {ignore_changes: [size]}}");
    apply();
    lab.edit("b", "size", "9");
    things(
        "a: {name: a, size: 5, lifecycle: {noop: true}}",
        "b: {name: b, size: 3, note: new, lifecycle: {ignore_changes: [size]}}");
    assertThat(apply()).contains("lab_thing.a would be updated, but is no-op");
    assertThat(lab.only("a")).containsEntry("size", "1");
    assertThat(lab.only("b")).containsEntry("size", "9").containsEntry("note", "new");

    lab.set("update", Lab.Hook.BLOCK);
    things("a: {name: a, size: 5, lifecycle: {timeout: 1s}}");
    assertThat(agent("apply").expect(1)).contains("timeout of 1s");
  }

  @Test
  void aChangedWriteOnlyValueIsSentAndNeverStored() throws IOException {
    things("a: {name: a, password: MARKER-one}");
    apply();
    agent("plan").expect(0);
    things("a: {name: a, password: MARKER-two}");
    apply();
    assertThat(lab.only("a")).containsEntry("password", "MARKER-two");
    assertThat(Io.read(state))
        .contains("password_version")
        .doesNotContain("MARKER-one", "MARKER-two");
  }

  @Test
  void resourcesOfOneTypeAreReadAndWrittenInOneCallEach() {
    List<Integer> reads = new CopyOnWriteArrayList<>();
    List<Integer> writes = new CopyOnWriteArrayList<>();
    record Spec(String name) {}
    class Packages implements Batchable<Spec, None> {
      @Override
      public void readAll(List<Lookup<Spec, None>> lookups) {
        reads.add(lookups.size());
        lookups.forEach(lookup -> lookup.found(Optional.of(lookup.last())));
      }

      @Override
      public void applyAll(List<Change<Spec, None>> changes) {
        writes.add(changes.size());
        changes.stream()
            .filter(change -> !change.spec().orElseThrow().name().equals("p7"))
            .forEach(change -> change.written(None.NONE));
        throw new RejectedException("no such package");
      }

      @Override
      public None create(Spec spec, Context context) {
        writes.add(1);
        return None.NONE;
      }

      @Override
      public Optional<State<Spec, None>> read(State<Spec, None> last, Context context) {
        reads.add(1);
        return Optional.of(last);
      }

      @Override
      public void delete(State<Spec, None> last, Context context) {}
    }
    providers =
        InJvm.of(
            new AdHoc(
                "apt", registry -> registry.resource("package", Packages.class, Packages::new)));
    write(
        "resource:\n  apt_package:\n    last: {name: last, depends_on: [apt_package.p0]}\n"
            + IntStream.range(0, 30)
                .mapToObj(i -> "    p" + i + ": {name: p" + i + "}\n")
                .collect(joining()));
    assertThat(agent("apply").expect(1))
        .contains("apt_package.p7: failed", "30 creates", "1 failed");
    assertThat(writes).containsExactly(30, 1);
    assertThat(reads).containsExactlyInAnyOrder(29, 1);
  }
}
