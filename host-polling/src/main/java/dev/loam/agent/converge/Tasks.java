package dev.loam.agent.converge;

import dev.loam.agent.config.Block;
import dev.loam.reconciler.Change;
import dev.loam.reconciler.ResourceRecord;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Writes down what a worker needs to know of a node, and what it may do to it. */
final class Tasks {
  private final Mode mode;
  private final Nodes nodes;
  private final RemovalGuard guard;
  private final Protections protections;

  Tasks(Mode mode, Nodes nodes, RemovalGuard guard, Protections protections) {
    this.mode = mode;
    this.nodes = nodes;
    this.guard = guard;
    this.protections = protections;
  }

  Task pass(Node node, Task.Revision revision) {
    if (!node.instructions.isEmpty()) {
      return new Task.Serve(entry(node), revision, node.instructions.remove());
    }
    return new Task.Converge(
        entry(node),
        revision,
        followsAChange(node),
        mayDeleteDeposed(node),
        clearance(node),
        Task.CascadePlan.NONE,
        node.forgotten);
  }

  /** Returns the task that plans a cascade, or once that is done, the one that makes it. */
  Task nextStep(Cascade cascade) {
    if (cascade.plan.isPresent()) {
      return new Task.Converge(
          entry(cascade.node),
          cascade.revision,
          false,
          false,
          (change, approved) -> cascade.isFor(change, mode),
          cascade.plan.get(),
          Optional.empty());
    }
    return new Task.PlanCascade(
        entry(cascade.node),
        cascade.revision,
        cascade.change,
        cascade.approved,
        cascade.dependants.stream().map(this::entry).toList(),
        cascade.others.stream()
            .collect(Collectors.toMap(other -> other.node.address, other -> other.change.after())));
  }

  private Task.Entry entry(Node node) {
    return new Task.Entry(
        node.address,
        node.type,
        node.block,
        node.options,
        node.hasDependants(),
        node.failures,
        protections.unrecorded(node));
  }

  private Task.Clearance clearance(Node node) {
    Predicate<Change> cascades = needsACascade(node);
    Optional<String> waited = guard.cleared(node.address);
    return (change, approved) ->
        !cascades.test(change)
            && (mode != Mode.RUN || approved || waited.equals(Optional.of(change.token())));
  }

  /**
   * Returns the test of whether a node's replacement has dependants that have yet to be planned.
   */
  Predicate<Change> needsACascade(Node node) {
    boolean destroysFirst =
        !node.isRemoved() && !node.options.createBeforeDestroy() && node.hasDependants();
    Optional<Cascade> harmless = node.harmlessToDependants;
    return change ->
        destroysFirst && harmless.filter(cascade -> cascade.isFor(change, mode)).isEmpty();
  }

  boolean followsAChange(Node node) {
    return mode == Mode.PLAN
        && node.block.filter(Block::isData).isPresent()
        && node.prerequisites.stream().anyMatch(other -> other.willChange);
  }

  /** Returns whether a node's deposed objects can go, because all that used them have moved on. */
  boolean mayDeleteDeposed(Node node) {
    return mode != Mode.PLAN
        && !node.options.noop()
        && !node.isRemoved()
        && node.isDone()
        && !node.hasUnfinishedDependants()
        && node.removedDependants.isEmpty()
        && hasDeposed(node)
        && node.waiters.stream().noneMatch(waiter -> !waiter.isRemoved() && hasDeposed(waiter));
  }

  boolean hasDeposed(Node node) {
    return nodes.record(node).filter(ResourceRecord::canDeleteDeposed).isPresent();
  }
}
