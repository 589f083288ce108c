package dev.loam.agent.converge.graph;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.block.Block;
import dev.loam.agent.converge.edit.Verdicts;
import dev.loam.agent.converge.node.Node;
import dev.loam.agent.converge.node.Nodes;
import dev.loam.agent.converge.node.Protections;
import dev.loam.agent.converge.node.Step;
import dev.loam.agent.converge.node.Timetable;
import dev.loam.agent.converge.work.Listener;
import dev.loam.agent.converge.work.Mode;
import dev.loam.agent.converge.work.Task;
import dev.loam.agent.converge.work.Workers;
import dev.loam.monitoring.Monitor;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Phase;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Hands out the task of each node that is due, and keeps track of those that workers have. */
final class Tasks {
  private static final Duration PROGRESS_EVERY = Duration.ofSeconds(10);

  /** A task that a worker has. */
  static final class Running {
    final Task task;
    final Instant began;
    Optional<Change> change = Optional.empty();
    private Duration nextProgress = PROGRESS_EVERY;

    private Running(Task task, Instant began) {
      this.task = task;
      this.began = began;
    }
  }

  private final Mode mode;
  private final Listener listener;
  private final Nodes nodes;
  private final Timetable timetable;
  private final Verdicts verdicts;
  private final Protections protections;
  private final Monitor monitor;
  private final InstantSource clock;
  private final Map<Node, Running> running = new LinkedHashMap<>();

  Tasks(
      Workers workers,
      Nodes nodes,
      Timetable timetable,
      Verdicts verdicts,
      Protections protections,
      Monitor monitor,
      InstantSource clock) {
    mode = workers.mode;
    listener = workers.listener;
    this.nodes = nodes;
    this.timetable = timetable;
    this.verdicts = verdicts;
    this.protections = protections;
    this.monitor = monitor;
    this.clock = clock;
  }

  /** Returns the task of a node that is due, unless it has to wait after all. */
  Optional<Task> begin(Node node, Task.Revision revision) {
    Task task = taskFor(node, revision).orElse(null);
    if (task == null) {
      timetable.scheduler.finish(node);
      return Optional.empty();
    }
    node.busy = true;
    node.stale = false;
    node.triedHarmless = false;
    if (node.awaitsVerdict()) {
      nodes.setPlanning(node, true);
    }
    running.put(node, new Running(task, clock.instant()));
    return Optional.of(task);
  }

  private Optional<Task> taskFor(Node node, Task.Revision revision) {
    Task.Entry entry =
        new Task.Entry(
            node.address,
            node.type,
            node.block,
            node.options,
            !node.waiters.isEmpty() || node.hasOtherUsers,
            node.failures,
            protections.unrecorded(node));
    if (!node.instructions.isEmpty()) {
      nodes.markPending(node);
      return Optional.of(new Task.Serve(entry, revision, node.instructions.remove()));
    }
    Optional<Step> step = node.steps.stream().findFirst();
    if (step.filter(next -> next.waiting > 0).isPresent()) {
      return Optional.empty();
    }
    boolean applies = step.filter(next -> next.kind == Task.Part.APPLY).isPresent();
    if (applies ? node.isBehind() : step.isEmpty() && !node.isReady()) {
      nodes.setPlanning(node, false);
      nodes.replan(List.of(node));
      verdicts.invalidate();
      return Optional.empty();
    }
    return Optional.of(
        new Task.Converge(
            entry,
            revision,
            node.isBehind(),
            followsAChange(node),
            nodes.isInUse(node),
            mode != Mode.RUN || node.inputsRead || node.isBehind() || node.prerequisites.isEmpty(),
            node.behindAnEdit,
            step.map(next -> new Task.Clearance(next.kind, next.plan, next.approved, next.inEdit)),
            node.forgotten));
  }

  /** Returns whether a data source must be read after a change that is only planned. */
  static boolean followsAChange(Node node) {
    return node.isBehind()
        && node.block.filter(Block::isData).isPresent()
        && node.prerequisites.stream().anyMatch(other -> !other.isDone() && other.willChange);
  }

  Running of(Node node) {
    return requireNonNull(running.get(node));
  }

  /** Returns whether a node's inputs, or the configuration, have changed since its task began. */
  boolean isOutOfDate(Node node) {
    return node.stale || of(node).task.revision().superseded().isCancelled();
  }

  int count() {
    return running.size();
  }

  void reportProgress() {
    running.forEach(
        (node, task) -> {
          Duration elapsed = Duration.between(task.began, clock.instant());
          if (elapsed.compareTo(task.nextProgress) >= 0) {
            task.nextProgress = task.nextProgress.plus(PROGRESS_EVERY);
            task.change.ifPresent(change -> listener.stillRunning(node.address, change, elapsed));
          }
        });
  }

  void finish(Node node, Phase result) {
    timetable.scheduler.finish(node);
    Running task = requireNonNull(running.remove(node));
    node.busy = false;
    if (task.change.isPresent()) {
      node.mayUse = Set.of();
    }
    nodes.setPlanning(node, false);
    verdicts.ended(node);
    if (result != Phase.PENDING && node.isShown()) {
      monitor.pass(node.type, result, Duration.between(task.began, clock.instant()));
    }
  }
}
