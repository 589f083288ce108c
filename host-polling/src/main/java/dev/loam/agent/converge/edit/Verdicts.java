package dev.loam.agent.converge.edit;

import dev.loam.agent.config.Config;
import dev.loam.agent.converge.node.Node;
import dev.loam.agent.converge.node.Nodes;
import dev.loam.agent.converge.node.Timetable;
import dev.loam.agent.converge.work.Mode;
import dev.loam.agent.converge.work.Workers;
import dev.loam.agent.state.Status;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Phase;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Calls the {@link Judge} once nothing more can be planned, and acts on its verdict. */
public final class Verdicts {
  private static final Duration JUST_AFTER = Duration.ofMillis(5);

  private final Workers workers;
  private final Nodes nodes;
  private final Edit edit;
  private final Timetable timetable;
  private final InstantSource clock;

  /** The nodes that the last verdict had other plans wait for. */
  private Set<Node> awaited = Set.of();

  private boolean outOfDate;

  public Verdicts(
      Workers workers, Nodes nodes, Edit edit, Timetable timetable, InstantSource clock) {
    this.workers = workers;
    this.nodes = nodes;
    this.edit = edit;
    this.timetable = timetable;
    this.clock = clock;
  }

  /** Notes that there is a new plan, or that a plan has gone. */
  public void invalidate() {
    outOfDate = true;
  }

  /** Notes that a node's task has ended, which may free the plans that wait for it. */
  public void ended(Node node) {
    // A restored state whose last node needs no change has yet to be confirmed.
    outOfDate |=
        awaited.contains(node)
            || (workers.state.approvals().isRestored() && nodes.open().size() <= 1);
  }

  /** Returns whether there may be plans to judge, and nothing more can be planned for now. */
  public boolean isDue() {
    return outOfDate
        && !nodes.isPlanning()
        && (workers.mode != Mode.PLAN || timetable.scheduler.isIdle());
  }

  /** Judges the plans if that is due, and returns whether it did. */
  public boolean judge(Config config) {
    if (!isDue()) {
      return false;
    }
    outOfDate = false;
    Judge.Verdict verdict;
    try {
      verdict = new Judge(nodes, edit, workers, config).verdict();
    } catch (Failure cannotRecord) {
      cannotRecord.errors().forEach(workers::warnOnce);
      outOfDate = workers.mode == Mode.RUN;
      return false;
    }
    awaited = new HashSet<>(verdict.stopped().values());
    Map<Node, Hold> covering = new HashMap<>();
    verdict
        .holds()
        .forEach(hold -> hold.covered().forEach(node -> covering.putIfAbsent(node, hold)));

    verdict.paused().forEach(node -> show(node, paused(node), true));
    Set<Node> paused = new HashSet<>(verdict.paused());
    verdict
        .stopped()
        .forEach(
            (node, cause) -> {
              Hold hold = covering.get(node);
              node.behindAnEdit = false;
              if (!paused.contains(node) && (hold == null || hold.shownBy() != node)) {
                stop(node, cause, covering, verdict.due());
              }
            });
    // A hold comes after all that it stops, so that its command ends the output.
    verdict.holds().forEach(hold -> show(hold.shownBy(), hold.status(), true));
    for (Node node : verdict.cleared()) {
      timetable.scheduler.cancel(node);
      node.behindAnEdit = false;
      if (workers.mode == Mode.PLAN) {
        node.plan().changes().forEach(step -> workers.listener.planned(node.address, step, false));
      }
      nodes.show(node, workers.mode == Mode.PLAN ? Status.of(Phase.OK, "") : Node.PENDING);
    }
    if (workers.mode != Mode.PLAN) {
      nodes.start(verdict.steps());
    }
    return true;
  }

  private void stop(Node node, Node cause, Map<Node, Hold> covering, Optional<Instant> due) {
    Optional<Hold> hold = Optional.ofNullable(covering.get(node));
    Status ofCause =
        Optional.ofNullable(covering.get(cause))
            .filter(its -> its.shownBy() == cause)
            .map(any -> Status.of(Phase.HELD, ""))
            .orElse(cause.status());
    if (cause == node) {
      String fate = Edit.fate(node.plan());
      nodes.show(
          node,
          Status.of(
              Phase.WAITING,
              due.map(at -> at.truncatedTo(ChronoUnit.SECONDS))
                  .map(
                      at ->
                          "It will be "
                              + fate
                              + " at "
                              + at
                              + " unless the configuration is put back.")
                  .orElse("It is not " + fate + " while the configuration on disk is broken.")));
      due.ifPresent(
          at -> timetable.after(node, Duration.between(clock.instant(), at).plus(JUST_AFTER)));
    } else if (ofCause.phase().isStuck() && cause.steps.isEmpty()) {
      Status blocked = Nodes.blockedBy(cause.address, ofCause);
      // The token lets a person approve the hold by the address of anything that it covers.
      show(
          node,
          new Status(
              Phase.BLOCKED,
              blocked.message() + renameHint(node, cause),
              "",
              hold.map(Hold::token).orElse("")),
          hold.isPresent());
      if (hold.isEmpty()
          && Optional.ofNullable(covering.get(cause)).filter(Hold::isOfAnEdit).isPresent()) {
        node.behindAnEdit = true;
        timetable.poll(node);
      }
    } else {
      nodes.show(
          node,
          node.plan().isDestructive()
              ? Status.of(Phase.WAITING, "It waits for " + cause.address + ".")
              : Node.PENDING);
    }
  }

  private Status paused(Node node) {
    String since =
        workers
            .state
            .pauses()
            .of(node.address)
            .map(pause -> " by " + pause.who() + " at " + pause.at())
            .orElse("");
    return Status.of(
        Phase.PAUSED,
        "It was paused"
            + since
            + ", and would otherwise "
            + node.plan().last().action().verb()
            + ". The resume command lets it go on.");
  }

  private String renameHint(Node node, Node cause) {
    return cause.isRemoved()
            && nodes.record(cause).filter(record -> record.policy().protect()).isPresent()
            && cause.type.equals(node.type)
            && node.plan().has(Change.Action.CREATE)
        ? " If it is that resource under a new name, add moved: {from: "
            + cause.address
            + ", to: "
            + node.address
            + "}."
        : "";
  }

  private void show(Node node, Status status, boolean isHeld) {
    if (workers.mode == Mode.PLAN
        || (isHeld && workers.mode == Mode.APPLY && !status.equals(node.status()))) {
      node.plan().changes().forEach(step -> workers.listener.held(node.address, step));
    }
    if (workers.mode == Mode.PLAN) {
      workers.values.unplan(node.address);
    }
    nodes.show(node, status);
    if (isHeld) {
      timetable.poll(node);
    }
  }
}
