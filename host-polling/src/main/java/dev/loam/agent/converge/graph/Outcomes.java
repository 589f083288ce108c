package dev.loam.agent.converge.graph;

import dev.loam.agent.config.block.Block;
import dev.loam.agent.config.reference.Address;
import dev.loam.agent.converge.edit.Edit;
import dev.loam.agent.converge.edit.Verdicts;
import dev.loam.agent.converge.node.Node;
import dev.loam.agent.converge.node.Nodes;
import dev.loam.agent.converge.node.Proposal;
import dev.loam.agent.converge.node.Timetable;
import dev.loam.agent.converge.work.Listener;
import dev.loam.agent.converge.work.Novelty;
import dev.loam.agent.converge.work.Task;
import dev.loam.agent.converge.work.Values;
import dev.loam.agent.converge.work.Workers;
import dev.loam.agent.state.Status;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.monitoring.Monitor;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.change.Outcome;
import dev.loam.reconciler.change.Phase;
import dev.loam.reconciler.change.ResourcePlan;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The events that a task sends to the {@link Graph}, and what follows from each. */
public final class Outcomes {
  private static final int MOST_SURPRISES = 3;

  private final Values values;
  private final Listener listener;
  private final Nodes nodes;
  private final Timetable timetable;
  private final Verdicts verdicts;
  private final Edit edit;
  private final Tasks tasks;
  private final Monitor monitor;

  Outcomes(
      Workers workers,
      Nodes nodes,
      Timetable timetable,
      Verdicts verdicts,
      Edit edit,
      Tasks tasks,
      Monitor monitor) {
    values = workers.values;
    listener = workers.listener;
    this.nodes = nodes;
    this.timetable = timetable;
    this.verdicts = verdicts;
    this.edit = edit;
    this.tasks = tasks;
    this.monitor = monitor;
  }

  /** A change has begun, so what depends on the node must wait. */
  public void changing(String address, Change step) {
    Node node = nodes.get(address);
    Tasks.Running task = tasks.of(node);
    Change change = node.replacement.filter(any -> step.before().isNull()).orElse(step);
    boolean isNews = task.change.isEmpty() && node.status().phase() != Phase.CHANGING;
    task.change = Optional.of(change);
    node.replacement = Optional.of(change).filter(any -> change.action() == Change.Action.REPLACE);
    node.triedHarmless = !step.isDestructive();
    node.mayUse = task.task.entry().block().map(Block::dependsOn).orElse(Set.of());
    if (step.isDestructive() && task.task instanceof Task.Converge pass) {
      pass.clearance().ifPresent(cleared -> edit.begun(address, cleared));
    }
    nodes.setPlanning(node, false);
    nodes.show(node, Status.of(Phase.CHANGING, change.action().verb()));
    if (isNews) {
      listener.started(address, change);
    }
  }

  /** A change has been made. */
  public void made(String address, Change step, Duration took) {
    Node node = nodes.get(address);
    Change change = node.replacement.filter(any -> step.before().isNull()).orElse(step);
    node.replacement = Optional.empty();
    monitor.change(node.type, change.action().verb());
    if (change.action() != Change.Action.RETIRE || !node.replaced) {
      listener.finished(address, change, took);
    }
    node.replaced |= change.action() == Change.Action.REPLACE;
  }

  // Events that end a task

  /** The object is now as the configuration says. */
  public void converged(String address, Outcome outcome, Set<String> sensitive, boolean watched) {
    Node node = nodes.get(address);
    node.watched = watched;
    Status status =
        node.perpetualDiff
            .after(outcome)
            .map(why -> Status.of(Phase.UNSETTLED, why))
            .orElse(Status.of(Phase.OK, outcome.plan().warnings()));
    looked(address, new Values.Latest(outcome.result().orElseThrow().state(), sensitive), status);
  }

  /** The node has a value, and needs no change. */
  public void looked(String address, Values.Latest latest, Status status) {
    Node node = nodes.get(address);
    boolean differs = values.put(address, latest);
    // A dependant with a cleared plan is not planned again now, since its step reads its inputs
    // afresh.
    node.waiters.stream()
        .filter(
            waiter ->
                !waiter.isCleared() && (differs || (!node.isDone() && waiter.awaitsVerdict())))
        .toList()
        .forEach(nodes::markPending);
    boolean wasStep = !node.steps.isEmpty();
    if (end(node, status)) {
      if (wasStep) {
        nodes.endStep(node);
      }
      // The count of failures is kept while a step is left, or a delete that keeps failing would be
      // retried for ever.
      if (node.steps.isEmpty()) {
        node.failures = 0;
        node.surprises = 0;
        node.approved = Optional.empty();
        timetable.poll(node);
      }
      node.inputsRead = false;
      edit.withdraw(node);
      nodes.release(node.waiters);
    }
  }

  /** The drift of a node has been repaired while it is behind. It is planned again. */
  public void repaired(String address, Values.Latest latest) {
    var unused = values.put(address, latest);
    end(nodes.get(address), Node.PENDING);
  }

  /** The first half of a replacement has been made, or was not needed after all. */
  public void deletedFirst(String address) {
    Node node = nodes.get(address);
    node.replacement.ifPresent(begun -> listener.deletedFirst(address));
    if (node.stale) {
      end(node, Node.PENDING);
    } else {
      tasks.finish(node, Phase.PENDING);
      node.failures = 0;
      nodes.endStep(node);
    }
  }

  /**
   * The pass has a plan that it could not make by itself.
   *
   * @param latest the value that the node will have, unless it is removed
   * @param edited whether its own configuration differs from what was last applied
   */
  public void proposed(
      String address,
      ResourcePlan plan,
      Optional<Values.Latest> latest,
      boolean edited,
      Novelty novelty) {
    Node node = nodes.get(address);
    Tasks.Running task = tasks.of(node);
    if (tasks.isOutOfDate(node)) {
      end(node, Node.PENDING);
      return;
    }
    if (!node.steps.isEmpty() && ++node.surprises > MOST_SURPRISES) {
      node.surprises = 0;
      stuck(
          node,
          Status.of(Phase.FAILED, "Its plan is another each time that it is about to be applied."));
      return;
    }
    Proposal next = Proposal.of(node, plan, edited, novelty, task.began);
    boolean isNews =
        !node.awaitsVerdict()
            || !node.proposal().orElseThrow().digest().equals(next.digest())
            || node.proposal().orElseThrow().needsReview() != next.needsReview()
            || !node.proposal().orElseThrow().novelty().equals(novelty)
            || !node.plan().breaches().equals(plan.breaches());
    node.willChange = !plan.changes().isEmpty() || Tasks.followsAChange(node);
    node.inputsRead |= node.isBehind();
    List<Node> others = isNews ? nodes.heldWith(node) : List.of();
    tasks.finish(node, Phase.PENDING);
    nodes.withdraw(node);
    nodes.put(node, isNews ? Node.PENDING : node.status(), Optional.of(next));
    if (isNews || !node.status().phase().isStuck()) {
      verdicts.invalidate();
    } else {
      timetable.poll(node);
    }
    boolean differs = latest.filter(value -> values.plan(address, value)).isPresent();
    node.waiters.stream()
        .filter(
            waiter ->
                differs
                    || (waiter.isDone()
                        ? next.followsANewObject()
                        : isNews && waiter.proposal().isPresent()))
        .toList()
        .forEach(nodes::markPending);
    nodes.release(node.waiters);
    nodes.replan(others.stream().filter(other -> other != node).toList());
    if (!node.instructions.isEmpty()) {
      timetable.alone(node);
    }
  }

  /** The object seems to be gone, which may only be because something that it is in has gone. */
  public void missing(String address) {
    Node node = nodes.get(address);
    node.inputsRead = true;
    nodes.replan(
        node.prerequisites.stream()
            .filter(Node::isDone)
            .flatMap(
                input ->
                    Address.isAll(input.address)
                        ? Stream.concat(input.prerequisites.stream(), Stream.of(input))
                        : Stream.of(input))
            .filter(Node::isDone)
            .toList());
    end(node, Node.PENDING);
  }

  /**
   * A command has been carried out or refused. If it has forgotten the object, a create needs an
   * approval.
   */
  public void served(String address, Optional<String> approval) {
    Node node = nodes.get(address);
    node.forgotten = approval.or(() -> node.forgotten);
    end(node, Node.PENDING);
  }

  /** The resource is no longer managed. */
  public void removed(String address) {
    Node node = nodes.get(address);
    values.remove(address);
    edit.withdraw(node);
    if (!node.steps.isEmpty()) {
      nodes.endStep(node);
    }
    // It may have been put back meanwhile.
    if (!node.isRemoved()) {
      end(node, Node.PENDING);
      return;
    }
    tasks.finish(node, Phase.OK);
    nodes.drop(node);
  }

  public void held(String address, Held held) {
    Node node = nodes.get(address);
    if (held.reason() == Held.Reason.WAITING) {
      pause(node, Status.of(held), Phase.WAITING, held.recheck());
    } else {
      stuck(node, Status.of(held));
    }
  }

  public void failed(String address, Failure failure, String message) {
    Node node = nodes.get(address);
    timetable
        .retry(node, failure)
        .ifPresentOrElse(
            delay ->
                pause(
                    node,
                    Status.of(
                        Phase.WAITING, message + " (try " + node.failures + "; trying again)"),
                    Phase.FAILED,
                    delay),
            () -> stuck(node, Status.of(Phase.FAILED, message)));
  }

  /** Has a node's task run again after a while. A step stays cleared meanwhile. */
  private void pause(Node node, Status status, Phase result, Duration delay) {
    if (!node.stale && !node.steps.isEmpty()) {
      tasks.finish(node, result);
      nodes.show(node, status);
      timetable.after(node, delay);
    } else if (end(node, status, result)) {
      timetable.after(node, delay);
    }
  }

  private void stuck(Node node, Status status) {
    boolean stands = end(node, status);
    nodes.withdraw(node);
    if (stands) {
      node.inputsRead = false;
      timetable.poll(node);
      nodes.block(node.waiters, node);
    }
  }

  boolean end(Node node, Status status) {
    return end(node, status, status.phase());
  }

  /**
   * Ends a pass that leaves no plan. Returns false if the node is to be planned again, as when its
   * inputs changed meanwhile.
   */
  private boolean end(Node node, Status status, Phase result) {
    tasks.finish(node, result);
    boolean stands = !node.stale && status.phase() != Phase.PENDING;
    List<Node> others = node.awaitsVerdict() ? nodes.heldWith(node) : List.of();
    if (node.awaitsVerdict()) {
      verdicts.invalidate();
    }
    nodes.set(node, stands ? status : Node.PENDING);
    if (!stands) {
      nodes.replan(List.of(node));
    }
    nodes.replan(others.stream().filter(other -> other != node).toList());
    if (!node.instructions.isEmpty()) {
      timetable.alone(node);
    }
    return stands;
  }
}
