package dev.loam.agent.converge;

import dev.loam.agent.config.Block;
import dev.loam.agent.config.LifecycleOptions;
import dev.loam.agent.state.Instruction;
import dev.loam.agent.state.Status;
import dev.loam.reconciler.PerpetualDiff;
import dev.loam.reconciler.Phase;
import dev.loam.reconciler.Scheduler;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One address in the graph, with what the agent remembers of it between passes. */
final class Node {
  static final Status PENDING = Status.of(Phase.PENDING, "");

  final String address;
  final String type;
  final PerpetualDiff perpetualDiff = new PerpetualDiff();

  /** The block is empty once the node has been removed from the configuration. */
  Optional<Block> block = Optional.empty();

  LifecycleOptions options = LifecycleOptions.DEFAULT;
  Scheduler.Lane lane = new Scheduler.Lane(List.of(), "");

  /** Its place in an order where each node follows all that it depends on. */
  int position;

  final Set<Node> prerequisites = new LinkedHashSet<>();
  final Set<Node> waiters = new LinkedHashSet<>();

  /** These removed resources have objects that still use this one's. */
  final Set<Node> removedDependants = new LinkedHashSet<>();

  /** The object of this removed resource still uses those of these. */
  final Set<Node> stillUses = new LinkedHashSet<>();

  /** Its latest task took it to depend on these addresses, which its record may not say yet. */
  Set<String> dependedOn = Set.of();

  /** A task has it, as its own node or as a dependant in a cascade. */
  boolean busy;

  /** Its inputs have changed since its task began. */
  boolean stale;

  /** The node has left the graph. */
  boolean dropped;

  /** Its provider sends events for it, so it needs fewer polls. */
  boolean watched;

  /** This many cascades upstream are keeping passes off it. */
  int fences;

  /** This cascade found that its replacement deletes no dependant. */
  Optional<Cascade> harmlessToDependants = Optional.empty();

  /** Its replacement is waiting for the inputs of a dependant. */
  boolean stalled;

  /** Planning its replacement together with others was held, so it is planned by itself. */
  boolean cascadesAlone;

  /** A plan has found that it, or something that it depends on, will change. */
  boolean willChange;

  /** This agent has reported a replacement, of which deleting the deposed object is a part. */
  boolean replaced;

  /** These commands have yet to be carried out. */
  final Deque<Instruction> instructions = new ArrayDeque<>(0);

  /** It has been forgotten while this agent ran, so a create needs this approval. */
  Optional<String> forgotten = Optional.empty();

  int failures;
  Instant firstFailure = Instant.MIN;

  private Status status = PENDING;

  // These counts spare a node with many edges from looking at all of them after each event.
  private int unfinishedPrerequisites;
  private int stuckPrerequisites;
  private int unfinishedDependants;

  Node(String address, String type) {
    this.address = address;
    this.type = type;
  }

  /** Returns a node that only joins edges, so that many can wait for many with one edge each. */
  static Node barrier() {
    return new Node("", "");
  }

  boolean isBarrier() {
    return address.isEmpty();
  }

  Status status() {
    return status;
  }

  void setStatus(Status next) {
    int unfinished = Boolean.compare(isDone(), next.phase().isDone());
    int stuck = Boolean.compare(next.phase().isStuck(), status.phase().isStuck());
    status = next;
    if (unfinished != 0 || stuck != 0) {
      for (Node waiter : waiters) {
        waiter.unfinishedPrerequisites += unfinished;
        waiter.stuckPrerequisites += stuck;
      }
    }
    if (unfinished != 0 && !isRemoved()) {
      prerequisites.forEach(other -> other.unfinishedDependants += unfinished);
    }
  }

  void waitFor(Node prerequisite) {
    if (prerequisites.add(prerequisite)) {
      prerequisite.waiters.add(this);
      unfinishedPrerequisites += prerequisite.isDone() ? 0 : 1;
      stuckPrerequisites += prerequisite.status.phase().isStuck() ? 1 : 0;
      prerequisite.unfinishedDependants += isDone() || isRemoved() ? 0 : 1;
    }
  }

  /** Forgets its edges. Every other node must do the same before any is connected again. */
  void disconnect() {
    Stream.of(prerequisites, waiters, removedDependants, stillUses).forEach(Set::clear);
    unfinishedPrerequisites = 0;
    stuckPrerequisites = 0;
    unfinishedDependants = 0;
  }

  boolean isRemoved() {
    return block.isEmpty();
  }

  boolean isDone() {
    return status.phase().isDone();
  }

  boolean isReady() {
    return fences == 0 && unfinishedPrerequisites == 0;
  }

  boolean hasUnfinishedDependants() {
    return unfinishedDependants > 0;
  }

  Optional<Node> stuckPrerequisite() {
    return stuckPrerequisites == 0
        ? Optional.empty()
        : prerequisites.stream().filter(other -> other.status.phase().isStuck()).findFirst();
  }

  boolean hasDependants() {
    return !waiters.isEmpty() || !removedDependants.isEmpty();
  }

  @Override
  public String toString() {
    return address;
  }
}
