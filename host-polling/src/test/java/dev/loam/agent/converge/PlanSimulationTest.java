package dev.loam.agent.converge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.agent.config.variable.Inputs;
import dev.loam.agent.converge.work.Listener;
import dev.loam.agent.converge.work.Mode;
import dev.loam.agent.converge.work.PlanOptions;
import dev.loam.agent.converge.work.Settings;
import dev.loam.agent.state.Backups;
import dev.loam.agent.state.Status;
import dev.loam.agent.store.Store;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.LongRun;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Phase;
import dev.loam.schema.Value;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Seeded stories of a plan and then an apply, after edits, renames, swapped names, protection,
 * changes by hand and restores. The system's own record of calls must be what the plan announced,
 * and edits alone must hold nothing.
 */
class PlanSimulationTest {
  @TempDir Path directory;

  private final List<String> trace = new ArrayList<>();
  private final List<String> calls = Collections.synchronizedList(new ArrayList<>());
  private final Set<String> seen = new TreeSet<>();
  private boolean drifted;

  @Test
  void applyDoesWhatPlanSaid() throws Exception {
    Long only = Long.getLong("loam.seed");
    for (long seed :
        (only == null ? LongStream.range(0, LongRun.ON ? 500 : 40) : LongStream.of(only))
            .toArray()) {
      tell(seed);
    }
    if (only == null) {
      assertThat(seen)
          .contains(
              "CREATE", "RECREATE", "UPDATE", "REPLACE", "DELETE", "HELD", "BLOCKED", "RESTORED");
    }
  }

  private void tell(long seed) throws InterruptedException {
    trace.clear();
    drifted = false;
    boolean restored = false;
    Random random = new Random(seed);
    List<Draft> drafts = Draft.some(random);
    Items items = new Items(this::called, id -> {});
    Path file = directory.resolve("agent.yaml");
    Job job =
        new Job(
            new Inputs(file, Map.of(), List.of(), Map.of()),
            items.asProvider(),
            Store.of(directory.resolve(seed + ".db"), Map.of()),
            /* stateIsTyped= */ false,
            new Settings(1, Duration.ofMinutes(1), Duration.ZERO, 1000, Duration.ZERO),
            new Listener() {});
    for (int round = 0; round < 8; round++) {
      for (int i = random.nextInt(4); i > 0; i--) {
        Draft draft = drafts.get(random.nextInt(drafts.size()));
        if (seed % 3 == 0) {
          draft.edit(random, drafts);
        } else {
          disturb(draft, drafts, items, random);
        }
      }
      if (round == 7 && seed % 4 == 0) {
        trace.add("the state is restored");
        restored = Backups.restore(directory.resolve(seed + ".db"), job.store()).isPresent();
        seen.add("RESTORED");
      }
      Io.write(file, Draft.yaml(drafts));
      trace.add(Draft.yaml(drafts));
      calls.clear();
      Map<String, List<String>> announced = new ConcurrentHashMap<>();
      Map<String, Status> planned =
          job.reportingTo(
                  new Listener() {
                    @Override
                    public void planned(String address, Change change, boolean noop) {
                      seen.add(change.action().name());
                      boolean gone =
                          change.action() == Change.Action.DELETE
                              && !items.byId.containsKey(change.before().get("id").asString());
                      announced.put(address, gone ? List.of() : callsOf(change));
                    }
                  })
              .once(Mode.PLAN, PlanOptions.ALL, new Cancellation());
      assertThat(calls).as("calls of a plan").isEmpty();
      Map<String, Status> applied = job.once(Mode.APPLY, PlanOptions.ALL, new Cancellation());
      String story =
          "Seed %d; -Dloam.seed=%1$d runs it alone.%n%s%nPlanned: %s%nApplied: %s"
              .formatted(seed, String.join("\n", trace), stuck(planned), stuck(applied));
      List<String> expected = announced.values().stream().flatMap(List::stream).toList();
      if (!drifted && !restored && drafts.stream().noneMatch(draft -> draft.wasProtected)) {
        assertThat(stuck(applied)).as(story).isEmpty();
      }
      if (restored) {
        assertThat(calls).as(story).isEmpty();
      }
      if (applied.values().stream()
          .anyMatch(
              status ->
                  status.message().contains("it is protected")
                      && status.message().contains("its removal"))) {
        assertThat(calls).as(story).noneMatch(call -> call.startsWith("delete"));
      }
      assertThat(calls).as(story).containsExactlyInAnyOrderElementsOf(expected);
      assertThat(stuck(applied).keySet()).as(story).isEqualTo(stuck(planned).keySet());
      applied.values().forEach(status -> seen.add(status.phase().name()));
    }
  }

  private void disturb(Draft draft, List<Draft> drafts, Items items, Random random) {
    switch (random.nextInt(12)) {
      case 0 -> {
        draft.isProtected = !draft.isProtected;
        draft.wasProtected = true;
      }
      case 1 -> {
        trace.add(draft.name() + " is deleted by hand");
        items.deleteByHand(draft.tag);
        drifted = true;
      }
      case 2, 3 -> {
        drifted = true;
        boolean renamed = random.nextInt(3) == 0;
        trace.add(draft.name() + " is " + (renamed ? "renamed" : "resized") + " by hand");
        items.byId.replaceAll(
            (id, item) ->
                item.tag() != draft.tag
                    ? item
                    : new Items.Item(
                        item.name() + (renamed ? "x" : ""),
                        item.parent(),
                        item.peer(),
                        item.tag(),
                        item.size() + 10,
                        item.days()));
      }
      default -> draft.edit(random, drafts);
    }
  }

  private void called(String call) {
    if (!call.startsWith("read")) {
      trace.add("  " + call);
      calls.add(call.replaceFirst("Item\\[name=([^,]+),.*", "$1"));
    }
  }

  private static List<String> callsOf(Change change) {
    Function<Value, String> name = object -> object.get("name").asString();
    return switch (change.action()) {
      case CREATE, RECREATE -> List.of("create " + name.apply(change.after()));
      case UPDATE -> List.of("update " + name.apply(change.after()));
      case REPLACE ->
          List.of("delete " + name.apply(change.before()), "create " + name.apply(change.after()));
      case DELETE -> List.of("delete " + name.apply(change.before()));
      default -> List.of();
    };
  }

  private static Map<String, Status> stuck(Map<String, Status> statuses) {
    Map<String, Status> stuck = new TreeMap<>(statuses);
    stuck.values().removeIf(status -> status.phase() == Phase.OK);
    return stuck;
  }
}
