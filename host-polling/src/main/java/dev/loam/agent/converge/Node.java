package dev.loam.agent.converge;

import dev.loam.agent.config.Block;
import dev.loam.agent.config.LifecycleOptions;
import dev.loam.agent.state.Status;
import dev.loam.reconciler.PerpetualDiff;
import dev.loam.reconciler.Phase;
import dev.loam.reconciler.Watch;
import dev.loam.schema.Value;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One address in the graph, with what the agent remembers of it between passes. The graph's lock
 * guards it.
 */
final class Node {
  final String address;
  final String type;
  final PerpetualDiff perpetualDiff = new PerpetualDiff();
  final Watch watch = new Watch();

  /** Empty once it has been removed from the configuration. */
  volatile Optional<Block> block = Optional.empty();

  /** What must be done before this is looked at, and what waits for this in turn. */
  final Set<Node> prerequisites = new LinkedHashSet<>();

  final Set<Node> waiters = new LinkedHashSet<>();

  /** The removed resources whose objects still use this one's. */
  final Set<Node> leavingUsers = new HashSet<>();

  volatile LifecycleOptions options = LifecycleOptions.DEFAULT;

  Status status = Status.of(Phase.PENDING, "");
  volatile @Nullable Value value;

  /**
   * The arguments that its last pass found to be made from secrets. A plan does not record them.
   */
  volatile Set<String> sensitive = Set.of();

  int position;

  /** For a removed resource: whether it has to wait for one that stays. */
  boolean late;

  /** Whether a pass has it, and whether its inputs have changed since that pass began. */
  boolean busy;

  boolean stale;

  /** Whether its replacement is waiting for the inputs of a dependant. */
  volatile boolean stalled;

  /** How many replacements upstream are keeping passes off it. */
  int fences;

  /** Whether a plan has found that it, or something that it depends on, will change. */
  boolean willChange;

  /**
   * Whether this agent created its object, and has not looked again since it deleted another of the
   * type.
   */
  boolean created;

  /** Whether this agent has reported a replacement, of which deleting the old half is a part. */
  volatile boolean replaced;

  volatile int failures;
  Instant firstFailure = Instant.MIN;

  Node(String address, String type) {
    this.address = address;
    this.type = type;
  }

  boolean isRemoved() {
    return block.isEmpty();
  }

  boolean isDone() {
    return status.phase().isDone();
  }

  boolean isReady() {
    return fences == 0 && prerequisites.stream().allMatch(Node::isDone);
  }

  /** Returns whether all that keeps it from being done is replacements that have stalled. */
  boolean isBehindAStall() {
    Set<Node> seen = new HashSet<>(Set.of(this));
    for (Deque<Node> open = new ArrayDeque<>(seen); !open.isEmpty(); ) {
      Node next = open.pop();
      if (!next.stalled) {
        List<Node> awaited = next.prerequisites.stream().filter(other -> !other.isDone()).toList();
        if (awaited.isEmpty() || next.status.phase().isStuck()) {
          return false;
        }
        awaited.stream().filter(seen::add).forEach(open::push);
      }
    }
    return true;
  }

  void waitFor(Node prerequisite) {
    prerequisites.add(prerequisite);
    prerequisite.waiters.add(this);
  }

  @Override
  public String toString() {
    return address;
  }
}
