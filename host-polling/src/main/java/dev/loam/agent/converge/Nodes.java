package dev.loam.agent.converge;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.state.State;
import dev.loam.agent.state.Status;
import dev.loam.reconciler.Phase;
import dev.loam.reconciler.ResourceRecord;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The nodes by address, and the way in which one's status releases or blocks those that wait for
 * it.
 */
final class Nodes {
  private final Map<String, Node> byAddress = new LinkedHashMap<>();
  private final State state;
  private final Listener listener;
  private final Timetable timetable;
  private final RemovalGuard guard;

  Nodes(State state, Listener listener, Timetable timetable, RemovalGuard guard) {
    this.state = state;
    this.listener = listener;
    this.timetable = timetable;
    this.guard = guard;
  }

  Optional<Node> find(String address) {
    return Optional.ofNullable(byAddress.get(address));
  }

  Node get(String address) {
    return requireNonNull(byAddress.get(address));
  }

  Node add(String address, String type) {
    return byAddress.computeIfAbsent(address, any -> new Node(address, type));
  }

  Collection<Node> all() {
    return Collections.unmodifiableCollection(byAddress.values());
  }

  Optional<ResourceRecord> record(Node node) {
    return state.record(node.address);
  }

  Map<String, ResourceRecord> records() {
    return state.records();
  }

  void drop(Node node) {
    node.dropped = true;
    node.setStatus(Status.of(Phase.OK, ""));
    byAddress.remove(node.address);
    timetable.scheduler.cancel(node);
    guard.withdraw(node.address);
    state.clearStatus(node.address);
    node.instructions.forEach(
        instruction ->
            state.answer(
                instruction, Optional.of(node.address + ": It was removed or moved meanwhile.")));
  }

  /** Notes that a node needs another pass. */
  void markPending(Node node) {
    if (node.busy) {
      node.stale = true;
      node.setStatus(node.isDone() ? Node.PENDING : node.status());
    } else if (!node.dropped && node.status().phase() != Phase.BLOCKED) {
      set(node, Node.PENDING);
    }
  }

  /** Schedules those of some nodes that are waiting for a pass and can now have one. */
  void release(Collection<Node> candidates) {
    release(candidates, node -> false);
  }

  /** Does the same, and puts the passes that are only routine behind any change. */
  void release(Collection<Node> candidates, Predicate<Node> isRoutine) {
    for (Node node : candidates) {
      Phase phase = node.status().phase();
      if (node.busy || node.dropped || (phase != Phase.PENDING && phase != Phase.BLOCKED)) {
        continue;
      }
      if (!node.isReady()) {
        if (phase == Phase.PENDING) {
          node.stuckPrerequisite().ifPresent(cause -> block(List.of(node), cause));
        }
      } else if (node.isBarrier()) {
        node.setStatus(Status.of(Phase.OK, ""));
        release(node.waiters);
      } else {
        node.setStatus(Node.PENDING);
        if (isRoutine.test(node)) {
          timetable.scheduler.check(node, node.lane);
        } else {
          timetable.after(node, Duration.ZERO);
        }
      }
    }
  }

  /**
   * Marks the pending nodes among some, and all that wait for those, as blocked by one that is
   * stuck.
   */
  void block(Collection<Node> waiters, Node cause) {
    Phase phase = cause.status().phase();
    Status blocked =
        phase == Phase.BLOCKED
            ? cause.status()
            : Status.of(
                Phase.BLOCKED,
                "It waits for "
                    + cause.address
                    + ", which "
                    + (phase == Phase.FAILED ? "failed." : "is held."));
    for (Deque<Node> open = new ArrayDeque<>(waiters); !open.isEmpty(); ) {
      Node node = open.pop();
      if (!node.busy && node.status().phase() == Phase.PENDING) {
        set(node, blocked);
        open.addAll(node.waiters);
      }
    }
  }

  /** Sets a node's status, and tells the user. */
  void set(Node node, Status status) {
    node.setStatus(status);
    // A removal that waits its turn shows the approval that it will need, so one answer serves all.
    boolean waitsItsTurn = status.phase() == Phase.PENDING || status.phase() == Phase.BLOCKED;
    Status shown =
        guard
            .hold(node.address)
            .filter(held -> waitsItsTurn && held.token().isPresent())
            .map(Status::of)
            .orElse(status);
    if (!node.isBarrier() && state.setStatus(node.address, shown)) {
      listener.status(node.address, shown);
    }
  }
}
