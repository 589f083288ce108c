package dev.loam.k8s.controller;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The controller against an API server in memory, on a clock that the test moves. */
class ControllerTest {
  private static final Duration NEXT_POLL = Replica.POLL.multipliedBy(2);
  private static final String RENAME = "{'spec': {'forProvider': {'name': 'second'}}}";

  private final World world = new World("crates");
  private final Replica leader = world.startReplica();

  @BeforeEach
  void createOne() {
    leader.setLeading(true);
    world.create("a", "first");
    settle();
    assertThat(world.synced("a")).startsWith("ReconcileSuccess");
  }

  @AfterEach
  void stop() {
    world.close();
  }

  private void settle() {
    world.settle(leader, Duration.ofSeconds(5));
  }

  @Test
  void driftIsRepairedAtTheNextPollAndAnIdlePollAsksTheApiServerForNothing() {
    int before = leader.requests;
    world.settle(leader, NEXT_POLL);
    assertThat(leader.requests).isEqualTo(before);

    world.store.byId.replaceAll((id, spec) -> new Boxes.Spec("first", 9));
    settle();
    assertThat(world.store.changes).containsExactly("create first");
    world.settle(leader, NEXT_POLL);
    assertThat(world.store.changes).containsExactly("create first", "update first");
  }

  @Test
  void aPollOnAStaleCacheDoesNotUndoAnEdit() {
    world.patch("a", "{'spec': {'forProvider': {'size': 9}}}");
    world.store.byId.replaceAll((id, spec) -> new Boxes.Spec("first", 9));
    world.now = world.now.plus(NEXT_POLL);
    assertThat(leader.work()).isTrue();
    settle();
    assertThat(world.store.changes).containsExactly("create first");
  }

  @Test
  void anEditWhoseEventWasLostIsFoundWhenTheWatchStartsAgain() {
    world.patch("a", RENAME);
    leader.expire(world.plural);
    settle();
    assertThat(world.store.changes)
        .containsExactly("create first", "delete first", "create second");
  }

  @Test
  void aPausedObjectIsLeftAloneEvenWhenItIsDeleted() {
    world.annotate("a", "paused", "true");
    world.delete("a");
    world.settle(leader, NEXT_POLL);
    assertThat(world.store.names()).containsExactly("first");
    world.annotate("a", "paused", "false");
    settle();
    assertThat(world.store.names()).isEmpty();
    assertThat(world.object("a")).isEmpty();
    assertThat(world.states()).isEmpty();
  }

  @Test
  void aProtectedObjectIsNeitherReplacedNorDeleted() {
    world.patch("a", "{'spec': {'preventDestroy': true, 'forProvider': {'name': 'second'}}}");
    settle();
    assertThat(world.synced("a")).startsWith("Protected");
    world.delete("a");
    world.settle(leader, NEXT_POLL);
    assertThat(world.synced("a")).startsWith("Protected");
    assertThat(world.store.changes).containsExactly("create first");
  }

  @Test
  void aManualApprovalCoversOnlyTheChangeThatItShowed() {
    world.patch("a", "{'spec': {'approvalPolicy': 'Manual', 'forProvider': {'size': 2}}}");
    settle();
    world.approve("a");
    world.patch("a", RENAME);
    settle();
    assertThat(world.store.changes).containsExactly("create first");
    world.approve("a");
    settle();
    assertThat(world.store.names()).containsExactly("second");
  }

  @Test
  void anObjectIsNotDeletedWhileAnotherRefersToIt() {
    world.create("b", "user");
    world.patch(
        "b",
        "{'spec': {'forProvider': {'size': null}, 'references': [{'to': 'size', 'from': {'kind':"
            + " 'Crate', 'name': 'a', 'field': 'size'}}]}}");
    settle();
    world.delete("a");
    settle();
    assertThat(world.synced("a")).contains("while Crate b refers to it");
    world.delete("b");
    settle();
    assertThat(world.store.changes).endsWith("delete user", "delete first");
  }

  @Test
  void aFinalizerThatAReplaceDropsIsPutBack() {
    world.patch("a", "{'metadata': {'finalizers': null}}");
    settle();
    world.delete("a");
    settle();
    assertThat(world.store.names()).isEmpty();
  }

  @Test
  void aLeaderThatWakesWhileItsObjectIsBeingDeletedDoesNotMakeTheStateSeemLost() {
    world.create("b", "late");
    world.story.clear();
    leader.pauses = () -> world.story.stream().anyMatch(line -> line.contains("POST events"));
    workUntilPaused();
    world.delete("b");
    Replica next = world.startReplica();
    next.setLeading(true);
    next.pauses = () -> !world.store.names().contains("late");
    while (!next.isPaused()) {
      assertThat(next.work()).isTrue();
    }

    leader.pauses = () -> false;
    leader.work();
    next.pauses = () -> false;
    world.settle(next, NEXT_POLL);

    assertThat(world.object("b")).isEmpty();
    assertThat(world.states()).hasSize(1);
  }

  @Test
  void aLeaderThatWakesAfterItsObjectHasGoneCreatesNothing() {
    world.create("b", "late");
    leader.pauses =
        () -> world.object("b").orElseThrow().get("metadata").get("finalizers").isPresent();
    workUntilPaused();
    world.delete("b");
    Replica next = world.startReplica();
    next.setLeading(true);
    world.settle(next, Duration.ZERO);
    assertThat(world.object("b")).isEmpty();

    leader.pauses = () -> false;
    settle();
    assertThat(world.store.names()).containsExactly("first");
    assertThat(world.states()).hasSize(1);
  }

  @Test
  void aNewObjectIsNotTakenToHaveLostTheStateThatACacheStillHasOfItsNamesake() {
    world.delete("a");
    Replica other = world.startReplica();
    other.setLeading(true);
    world.settle(other, Duration.ZERO);
    world.create("a", "second");

    leader.deliver(world.plural, Integer.MAX_VALUE);
    assertThat(leader.work()).isTrue();
    assertThat(world.synced("a")).startsWith("ReconcileSuccess");
    assertThat(world.store.names()).containsExactly("second");
  }

  @Test
  void theSampleThatACreateTookDoesNotClearADeleteInAnotherSystem() {
    for (String name : List.of("b", "c", "d")) {
      world.create(name, name);
      settle();
    }
    world.store.byId.values().removeIf(spec -> !spec.name().equals("first"));
    world.delete("a");
    world.settle(leader, Duration.ZERO);
    assertThat(world.synced("a")).startsWith("MassDisappearance");
    assertThat(world.store.names()).containsExactly("first");
  }

  @Test
  void theSampleThatACreateTookDoesNotClearAnUpdateOfANamesakeInAnotherSystem() {
    for (String name : List.of("b", "c", "d", "e", "f", "g")) {
      world.create(name, name);
      settle();
    }
    world.store.byId.values().removeIf(spec -> !spec.name().equals("first"));
    world.store.byId.replaceAll((id, spec) -> new Boxes.Spec("first", 9));
    world.patch("a", "{'spec': {'forProvider': {'size': 2}}}");
    world.settle(leader, Duration.ZERO);
    assertThat(world.store.changes).doesNotContain("update first");
    assertThat(world.synced("a")).startsWith("MassDisappearance");
  }

  private void workUntilPaused() {
    leader.deliver(Integer.MAX_VALUE);
    while (!leader.isPaused()) {
      assertThat(leader.work()).isTrue();
    }
  }

  @Test
  void aNewLeaderWaitsOutTheTimeoutOfACreateThatTheLastOneMayStillMake() {
    world.create("b", "slow");
    leader.pauses = () -> world.states().size() == 2;
    workUntilPaused();
    Replica next = world.startReplica();
    next.setLeading(true);

    world.settle(next, Duration.ZERO);
    world.settle(next, Duration.ofMinutes(19));
    assertThat(world.store.names()).containsExactly("first");
    world.settle(next, NEXT_POLL);
    assertThat(world.store.names()).containsExactly("first", "slow");
  }
}
