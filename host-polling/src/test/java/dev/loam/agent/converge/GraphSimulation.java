package dev.loam.agent.converge;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.variable.Inputs;
import dev.loam.agent.converge.graph.Graph;
import dev.loam.agent.converge.pass.Pass;
import dev.loam.agent.converge.work.Listener;
import dev.loam.agent.converge.work.Mode;
import dev.loam.agent.converge.work.PlanOptions;
import dev.loam.agent.converge.work.Settings;
import dev.loam.agent.converge.work.Task;
import dev.loam.agent.converge.work.Time;
import dev.loam.agent.converge.work.Workers;
import dev.loam.agent.state.State;
import dev.loam.agent.state.Status;
import dev.loam.agent.store.Store;
import dev.loam.api.RejectedException;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.fixtures.Io;
import dev.loam.monitoring.Monitor;
import dev.loam.reconciler.ProviderPool;
import dev.loam.reconciler.change.Phase;
import dev.loam.reconciler.gate.Rules;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.reconciler.schedule.SteadyClock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * One seeded story of an agent under {@code run}, with no thread and a fake clock. The seed picks
 * edits, renames, broken files, drift, outages and restarts, and the order in which tasks run and
 * their events arrive.
 */
final class GraphSimulation {
  static final Duration REMOVAL_DELAY = Duration.ofSeconds(15);
  private static final int PARALLELISM = 3;

  final List<String> trace = new ArrayList<>();
  private final long seed;
  private final Random random;
  private final Path file;
  private final Settings settings;
  private final State state;
  private final Items items = new Items(this::called, this::judgeDelete);
  private final Map<String, ProviderSource> providers;
  private final List<Draft> drafts;
  private final List<Task> tasks = new ArrayList<>();
  private final Deque<Pass.Event> events = new ArrayDeque<>();
  private final Map<String, Instant> lastWanted = new HashMap<>();
  private final Map<String, Instant> lastUncut = new HashMap<>();
  private Map<Integer, Integer> daysByTag = Map.of();
  private final List<String> violations = new ArrayList<>();
  private Instant now = Instant.EPOCH;
  private Workers workers;
  private Graph graph;
  private Set<String> wanted = Set.of();
  private boolean unloaded;
  private boolean broken;
  private boolean outage;
  private boolean hasFaults;
  private int deletedByHand;

  GraphSimulation(long seed, Path directory, Duration removalDelay) {
    this.seed = seed;
    random = new Random(seed);
    file = directory.resolve("agent.yaml");
    settings = new Settings(PARALLELISM, Duration.ofMinutes(1), removalDelay, 1000, Duration.ZERO);
    state = State.forPlanning(Store.of(directory.resolve("none"), Map.of()));
    items.onLoss = this::judgeLoss;
    providers = items.asProvider();
    drafts = Draft.some(random);
  }

  /** Tells the story, lets it come to rest, and returns its trace. */
  List<String> run() {
    try {
      restart();
      for (int round = 0; round < 20; round++) {
        outage = seed % 3 != 0 && random.nextInt(5) == 0;
        hasFaults |= outage;
        disturb(any());
        for (int steps = random.nextInt(60); steps > 0; steps--) {
          step();
        }
      }
      outage = false;
      unloaded = true;
      for (Instant end = now.plus(Duration.ofMinutes(20)); !hasConverged(); step()) {
        if (now.isAfter(end)) {
          // If all of a provider's other objects have been deleted, a person must say that it is
          // the right system.
          require(
              deletedByHand >= 2
                  && state.statuses().all().values().stream()
                      .anyMatch(status -> status.reason().equals("MASS_DISAPPEARANCE")),
              "did not converge: " + state.statuses().all());
          break;
        }
      }
      return trace;
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "Seed %d fails; -Dloam.seed=%1$d runs it alone. %s%n%s"
              .formatted(seed, e.getMessage(), String.join("\n", trace)),
          e);
    } finally {
      workers.close();
    }
  }

  private Draft any() {
    return drafts.get(random.nextInt(drafts.size()));
  }

  private void disturb(Draft draft) {
    switch (random.nextInt(10)) {
      case 7 -> {
        load(random.nextBoolean() ? "provider: {sim: {}}" : "resource: {sim_it");
        unloaded = false;
        return;
      }
      case 8 -> {
        items.deleteByHand(draft.tag);
        deletedByHand++;
        hasFaults = true;
        trace.add(draft.name() + " is deleted by hand");
        return;
      }
      case 9 -> {
        restart();
        return;
      }
      default -> draft.edit(random, drafts);
    }
    unloaded = true;
  }

  private void restart() {
    trace.add("the agent starts");
    tasks.clear();
    events.clear();
    Optional.ofNullable(workers).ifPresent(Workers::close);
    // The machine's clock may have been set, and only the time that passes can be relied on.
    InstantSource clock =
        new SteadyClock(
            now.plus(Duration.ofHours(random.nextInt(3) - 1)),
            () -> Duration.between(Instant.EPOCH, now).toNanos());
    Listener listener =
        new Listener() {
          @Override
          public void notice(String message) {
            trace.add(message);
          }

          @Override
          public void status(String address, Status status) {

            if (status.phase() == Phase.HELD && !hasFaults) {
              violations.add("held " + address + " for no reason: " + status.message());
            }
          }
        };
    workers =
        new Workers(
            Mode.RUN,
            PlanOptions.ALL,
            state,
            listener,
            Rules.NONE,
            new ProviderPool(clock, () -> new UUID(random.nextLong(), random.nextLong())),
            Map.of());
    graph =
        new Graph(
            workers,
            settings,
            new Monitor(),
            new Time(clock, () -> Duration.between(Instant.EPOCH, now).toNanos(), random));
    load(Draft.yaml(drafts));
  }

  private void load(String yaml) {
    Io.io(() -> Files.deleteIfExists(file));
    Io.write(file, yaml);
    try {
      Config config = Config.readForRun(new Inputs(file, Map.of(), List.of(), Map.of()), providers);
      if (graph.load(config, () -> "")) {
        trace.add("loads " + yaml.replaceAll("\\s+", " "));
        wanted =
            drafts.stream()
                .filter(Draft::isWritten)
                .map(draft -> draft.name() + " " + draft.tag)
                .collect(Collectors.toSet());
        daysByTag =
            drafts.stream().collect(Collectors.toMap(draft -> draft.tag, draft -> draft.days));
        unloaded = false;
        broken = false;
      }
    } catch (Failure e) {
      require(!yaml.equals(Draft.yaml(drafts)), "refused a good file: " + e.getMessage());
      trace.add("the file is broken");
      graph.refused(e);
      broken = true;
    }
  }

  private void step() {
    if (unloaded && random.nextInt(3) == 0) {
      load(Draft.yaml(drafts));
    }
    graph.start().forEach(tasks::addAll);
    require(graph.runningTasks() <= PARALLELISM, "ran too many at once");
    require(
        tasks.stream().map(task -> task.entry().address()).distinct().count() == tasks.size(),
        "gave a resource two tasks");
    if (!tasks.isEmpty() && random.nextBoolean()) {
      new Pass(workers, tasks.remove(random.nextInt(tasks.size())), Optional.empty(), events::add)
          .run();
      checkNothingIsLost();
    } else if (!events.isEmpty()) {
      events.pop().tell(graph);
    } else if (tasks.isEmpty() || random.nextInt(10) == 0) {
      items.byId.keySet().stream().filter(this::isWanted).forEach(id -> lastWanted.put(id, now));
      items.byId.forEach(
          (id, item) -> {
            if (isWanted(id) && daysByTag.get(item.tag()) >= item.days()) {
              lastUncut.put(id, now);
            }
          });
      now = now.plusSeconds(4);
      require(graph.tick().isEmpty(), "could not record a policy");
    }
    require(violations.isEmpty(), String.join(", ", violations));
  }

  private void checkNothingIsLost() {
    String recorded =
        state.records().values().stream()
            .flatMap(ResourceRecord::objects)
            .map(StoredObject::state)
            .collect(Collectors.joining());
    items.byId.keySet().forEach(id -> require(recorded.contains('"' + id + '"'), "lost " + id));
  }

  private void called(String call) {
    trace.add("  " + call);
    if (outage && random.nextBoolean()) {
      throw new RejectedException("503");
    }
  }

  private boolean isWanted(String id) {
    Items.Item item = items.byId.get(id);
    return wanted.contains(item.name() + " " + item.tag())
        && item.parent().map(this::isWanted).orElse(true);
  }

  /**
   * It notes a violation and does not throw, since the engine turns what a provider throws into a
   * failed pass.
   */
  private void judgeDelete(String id) {
    Map<String, Boolean> wrongs =
        Map.of(
            "deleted what is wanted",
            isWanted(id),
            "deleted a parent before its children",
            items.hasChildren(id),
            "deleted while the file was broken",
            broken,
            "deleted too soon",
            now.isBefore(lastWanted.getOrDefault(id, Instant.MIN).plus(REMOVAL_DELAY)));
    wrongs.forEach(
        (wrong, done) -> {
          if (done) {
            violations.add(wrong + ": " + items.byId.get(id));
          }
        });
  }

  private void judgeLoss(String id) {
    if (broken || now.isBefore(lastUncut.getOrDefault(id, Instant.MIN).plus(REMOVAL_DELAY))) {
      violations.add("cut too soon: " + items.byId.get(id));
    }
  }

  private boolean hasConverged() {
    if (unloaded
        || graph.runningTasks() > 0
        || !state.statuses().all().values().stream()
            .allMatch(status -> status.phase() == Phase.OK)) {
      return false;
    }
    Set<String> written =
        drafts.stream()
            .filter(Draft::isWritten)
            .map(draft -> draft.name() + " " + draft.tag + " " + draft.size)
            .collect(Collectors.toSet());
    return state.records().size() == written.size()
        && state.statuses().all().size() == written.size()
        && items.byId.values().stream()
            .map(item -> item.name() + " " + item.tag() + " " + item.size())
            .collect(Collectors.toSet())
            .equals(written);
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new AssertionError("Loam " + otherwise);
    }
  }
}
