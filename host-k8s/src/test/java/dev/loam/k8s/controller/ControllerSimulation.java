package dev.loam.k8s.controller;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * Two controllers and a user, in an order that a seed picks. Caches lag and lose events, requests
 * fail and conflict, and a leader freezes or dies in the middle of a pass.
 */
final class ControllerSimulation {
  private static final List<String> OBJECTS = List.of("a", "b", "c");
  private static final int STEPS = 250;

  private final long seed;
  private final Random random;
  private final World world;
  private final List<String> story;
  private final List<String> violations = new ArrayList<>();
  private final Map<String, Boxes.Spec> wanted = new TreeMap<>();
  private Replica leader;
  private Replica other;
  private boolean faulty = true;
  private int names;

  ControllerSimulation(long seed, boolean serverChecksVersions) {
    this.seed = seed;
    random = new Random(new SplittableRandom(seed).nextLong());
    world = new World(seed % 2 == 0 ? "boxes" : "crates");
    world.server.checksVersions = serverChecksVersions;
    world.store.referee = this::judge;
    story = world.story;
    leader = startReplica();
    other = startReplica();
    leader.setLeading(true);
  }

  private Replica startReplica() {
    Replica replica = world.startReplica();
    replica.pauses = () -> faulty && random.nextInt(6) == 0;
    replica.fails = () -> faulty && random.nextInt(150) == 0;
    return replica;
  }

  /** An external name starts with its object's, and is never asked for a second time. */
  private void judge(String verb, String name) {
    story.add("  " + verb + " " + name);
    String object = name.substring(0, 1);
    if (verb.equals("create")
        && world.store.names().stream().anyMatch(each -> each.startsWith(object))) {
      violations.add(name + " is a duplicate");
    }
    if (verb.equals("delete")
        && wanted.values().stream().anyMatch(spec -> spec.name().equals(name))) {
      violations.add(name + " was deleted while it was wanted");
    }
  }

  /** Returns what happened, or fails with that. */
  List<String> run() {
    try (world) {
      for (int i = 0; i < STEPS && violations.isEmpty(); i++) {
        step();
      }
      assertThat(violations).isEmpty();
      recover();
      assertThat(violations).isEmpty();
      return List.copyOf(story);
    } catch (AssertionError e) {
      throw new AssertionError(
          "seed " + seed + ": " + e.getMessage() + "\n" + String.join("\n", story), e);
    }
  }

  private void step() {
    Replica any = random.nextInt(3) == 0 ? other : leader;
    String watched = random.nextBoolean() ? world.plural : "secrets";
    int dice = random.nextInt(100);
    if (dice < 55) {
      any.work();
    } else if (dice < 75) {
      any.deliver(watched, 1 + random.nextInt(6));
    } else if (dice < 77) {
      story.add("a watch loses its events");
      any.expire(watched);
    } else if (dice < 84) {
      world.now = world.now.plusSeconds(random.nextInt(30));
    } else if (dice < 94) {
      edit(OBJECTS.get(random.nextInt(OBJECTS.size())));
    } else if (dice < 97) {
      failOver();
    } else {
      story.add("the last leader finds that it no longer leads");
      other.setLeading(false);
    }
  }

  private void failOver() {
    Replica last = leader;
    boolean dies = random.nextInt(3) == 0;
    story.add(
        "the leader "
            + (dies ? "dies" : "loses its Lease")
            + (last.isPaused() ? " during a pass" : ""));
    leader = other;
    other = dies ? startReplica() : last;
    leader.setLeading(true);
  }

  private void edit(String object) {
    Boxes.Spec last = wanted.get(object);
    String name = object + names++;
    int dice = random.nextInt(4);
    if (last == null) {
      if (world.object(object).isEmpty()) {
        wanted.put(object, new Boxes.Spec(name, 1));
        world.create(object, name);
      }
    } else if (dice == 0) {
      wanted.remove(object);
      world.delete(object);
    } else if (dice == 1) {
      story.add("the size of " + last.name() + " drifts");
      world.store.byId.replaceAll(
          (id, spec) -> spec.name().equals(last.name()) ? new Boxes.Spec(spec.name(), 99) : spec);
    } else {
      Boxes.Spec next =
          dice == 2
              ? new Boxes.Spec(name, last.size())
              : new Boxes.Spec(last.name(), last.size() + 1);
      wanted.put(object, next);
      world.patch(
          object,
          "{'spec': {'forProvider': {'name': '%s', 'size': %d}}}"
              .formatted(next.name(), next.size()));
    }
    story.add("the user wants " + wanted.values());
  }

  /** Once the faults end, all converges. Only a create whose outcome was lost needs a person. */
  private void recover() {
    story.add("the faults end");
    faulty = false;
    other.setLeading(false);
    world.settle(other, Duration.ZERO);
    for (int round = 0; round < 8; round++) {
      world.settle(leader, Duration.ofMinutes(10));
      for (String object : OBJECTS) {
        if (world.plural.equals("boxes") && world.synced(object).startsWith("OutcomeUnknown")) {
          story.add("a person clears up after the lost create of " + object);
          world.store.byId.values().removeIf(spec -> spec.name().startsWith(object));
          world.approve(object);
        }
      }
    }
    for (String object : OBJECTS) {
      assertThat(world.synced(object))
          .as(object)
          .matches(wanted.containsKey(object) ? "ReconcileSuccess.*" : "");
    }
    assertThat(world.store.byId.values()).containsExactlyInAnyOrderElementsOf(wanted.values());
    assertThat(world.server.all(world.plural)).hasSameSizeAs(wanted.values());
    assertThat(world.states()).hasSameSizeAs(wanted.values());
  }
}
