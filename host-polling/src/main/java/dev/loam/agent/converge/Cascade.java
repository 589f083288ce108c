package dev.loam.agent.converge;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.reconciler.Change;
import dev.loam.reconciler.Held;
import dev.loam.reconciler.Phase;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A replacement that destroys first, with all that depend on it. Those that it replaces too are
 * deleted before it is, and none is if any part is held.
 *
 * <p>It keeps new passes off the dependants, and waits for running ones. One task then plans them,
 * and a second makes the deletions and the replacement.
 */
final class Cascade {
  private record UnreadInput(String address, boolean isStuck) {}

  final Node node;
  final Change change;
  final boolean approved;
  final Task.Revision revision;
  final List<Node> dependants;

  /** It is present once the dependants have been planned, and may go. */
  Optional<Task.CascadePlan> plan = Optional.empty();

  /** These queue for the same dependants, and are planned together with this one. */
  List<Cascade> others = List.of();

  private Optional<Node> awaited = Optional.empty();
  private final Map<String, UnreadInput> unread = new HashMap<>();
  private boolean hasDependants;

  Cascade(Node node, Change change, boolean approved, Task.Revision revision) {
    this.node = node;
    this.change = change;
    this.approved = approved;
    this.revision = revision;
    Set<Node> found = new LinkedHashSet<>();
    for (Deque<Node> open = new ArrayDeque<>(List.of(node)); !open.isEmpty(); ) {
      Node next = open.pop();
      Stream.concat(
              next.waiters.stream().filter(waiter -> !waiter.isRemoved() && !next.isRemoved()),
              next.removedDependants.stream())
          .filter(other -> other != node && found.add(other))
          .forEach(open::push);
    }
    dependants = new ArrayList<>(found);
    dependants.sort(Comparator.comparingInt(dependant -> dependant.position));
    dependants.forEach(dependant -> dependant.fences++);
  }

  /** Returns whether the dependants are this cascade's, so that its tasks may run. */
  boolean hasDependants() {
    return hasDependants;
  }

  /**
   * Returns whether a dependant has another input whose pass is about to run, and may join this
   * one's queue.
   */
  boolean awaitsAnInput(Set<Node> cascading) {
    Predicate<Node> imminent =
        input ->
            input.status().phase() == Phase.PENDING
                && input.isReady()
                && !input.isRemoved()
                && !cascading.contains(input);
    // Inputs run in order, so the last one saves looking again until it has run.
    awaited =
        awaited
            .filter(imminent)
            .or(
                () ->
                    dependants.stream()
                        .flatMap(dependant -> dependant.prerequisites.stream())
                        .filter(imminent)
                        .reduce((earlier, later) -> later));
    return awaited.isPresent();
  }

  /** Takes the dependants, which no task may have. */
  void takeDependants(List<Cascade> queued) {
    others = queued;
    dependants.removeIf(dependant -> dependant.dropped);
    dependants.forEach(dependant -> dependant.busy = true);
    noteUnreadInputs();
    hasDependants = true;
  }

  /** Lets go of the dependants, each of which then needs a pass. */
  void end(Nodes nodes) {
    for (Node dependant : dependants) {
      dependant.fences--;
      dependant.busy &= !hasDependants;
      nodes.markPending(dependant);
    }
  }

  /**
   * Notes, for each dependant, something else that it needs and that has yet to have its pass. Two
   * replacements with a dependant in common must not wait for each other, so the second goes ahead.
   */
  private void noteUnreadInputs() {
    Set<Node> affected = new HashSet<>(dependants);
    affected.add(node);
    others.forEach(other -> affected.add(other.node));
    for (Node dependant : dependants) {
      for (Node input : dependant.prerequisites) {
        if (unread.containsKey(input.address)) {
          unread.put(dependant.address, unread.get(input.address));
        } else if (!affected.contains(input)
            && !input.isRemoved()
            && !input.isDone()
            && !isBehindAStall(input)) {
          unread.put(
              dependant.address, new UnreadInput(input.address, input.status().phase().isStuck()));
        }
      }
    }
  }

  /** Returns whether all that keeps a node from being done is replacements that have stalled. */
  private static boolean isBehindAStall(Node input) {
    Set<Node> seen = new HashSet<>(Set.of(input));
    for (Deque<Node> open = new ArrayDeque<>(seen); !open.isEmpty(); ) {
      Node next = open.pop();
      if (!next.stalled) {
        List<Node> awaited = next.prerequisites.stream().filter(other -> !other.isDone()).toList();
        if (awaited.isEmpty() || next.status().phase().isStuck()) {
          return false;
        }
        awaited.stream().filter(seen::add).forEach(open::push);
      }
    }
    return true;
  }

  /** Returns whether this is about a change, under the configuration that is still in force. */
  boolean isFor(Change other, Mode mode) {
    return !revision.superseded().isCancelled()
        && (mode != Mode.RUN || change.token().equals(other.token()));
  }

  /**
   * Throws a {@link Held} or a {@link Failure} if a dependant that the plan deletes cannot go yet.
   */
  void check(Task.CascadePlan planned, RemovalGuard guard) {
    for (Task.Entry doomed : planned.doomed().keySet()) {
      if (doomed.block().isEmpty()) {
        guard
            .hold(doomed.address())
            .ifPresent(
                held -> {
                  throw affecting(doomed.address(), held);
                });
      }
      // An unread input looks like a change, and what was deleted for it could not be made again.
      // The
      // inputs of a removed one are the resources that have yet to stop using it.

      UnreadInput input = unread.get(doomed.address());
      if (input != null && input.isStuck()) {
        throw Failure.of(
            "Replacing it affects " + doomed.address(),
            doomed.address()
                + " waits for "
                + input.address()
                + ", which has not converged. Deal with that resource first.");
      }
      if (input != null) {
        node.stalled = true;
        throw Held.waiting(
            "Replacing it affects "
                + doomed.address()
                + ", which waits for "
                + input.address()
                + ".",
            Duration.ofSeconds(1));
      }
    }
    node.stalled = false;
  }

  /** Returns a dependant's hold as that of the replacement. */
  static RuntimeException affecting(String dependant, Held held) {
    String message = "Replacing it affects " + dependant + ". " + held.getMessage();
    return switch (held.reason()) {
      // The answer to this one goes by the dependant's own address.
      case OUTCOME_UNKNOWN -> Failure.of("Resolve " + dependant + " first", message);
      case WAITING -> Held.waiting(message, held.recheck());
      default -> Held.untilApproved(held.reason(), message, held.token().orElse(""));
    };
  }
}
