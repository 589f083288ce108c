package dev.loam.agent.converge.node;

import dev.loam.agent.config.block.Block;
import dev.loam.agent.config.block.LifecycleOptions;
import dev.loam.agent.config.reference.Address;
import dev.loam.agent.converge.work.Task;
import dev.loam.agent.state.Instruction;
import dev.loam.agent.state.Status;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.PerpetualDiff;
import dev.loam.reconciler.change.Phase;
import dev.loam.reconciler.change.ResourcePlan;
import dev.loam.reconciler.schedule.Scheduler;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One address in the graph, with what the agent remembers of it between passes. */
public final class Node {
  public static final Status PENDING = Status.of(Phase.PENDING, "");

  public final String address;
  public final String type;
  public final PerpetualDiff perpetualDiff = new PerpetualDiff();

  /** The block is empty once the node has been removed from the configuration. */
  public Optional<Block> block = Optional.empty();

  public LifecycleOptions options = LifecycleOptions.DEFAULT;
  public Scheduler.Lane lane = new Scheduler.Lane(List.of(), "");

  /** Its resource type, unless it is a data source or its provider is no longer there. */
  public Optional<ResourceType> resourceType = Optional.empty();

  /** What must be planned before it is, and applied before it is. */
  public final Set<Node> prerequisites = new LinkedHashSet<>();

  public final Set<Node> waiters = new LinkedHashSet<>();

  /**
   * Dependencies that are not in its record: those of a change that is running or, for a
   * collection, those of its stored instances.
   */
  public Set<String> mayUse = Set.of();

  /** A stored object used this one, or will through others, when the configuration was loaded. */
  public boolean hasOtherUsers;

  /** The steps that have been cleared for it, and have yet to end. They run in this order. */
  public final List<Step> steps = new ArrayList<>(0);

  /** The plan that a person has approved for it. */
  public Optional<ResourcePlan> approved = Optional.empty();

  /** The last verdict stopped it for an edit that waits for approval, and that it is no part of. */
  public boolean behindAnEdit;

  /** A task has it. */
  public boolean busy;

  /** Its inputs have changed since its task began. */
  public boolean stale;

  /** The node has left the graph. */
  boolean dropped;

  /** Its provider sends events for it, so it needs fewer polls. */
  public boolean watched;

  /** A plan has found that it, or something that it depends on, will change. */
  public boolean willChange;

  /** Its last pass got as far as a change, and that destroyed nothing. */
  public boolean triedHarmless;

  /** What it depends on has been read since its object was found gone. */
  public boolean inputsRead;

  /** The replacement that it is in the middle of, which users see as one change. */
  public Optional<Change> replacement = Optional.empty();

  /** This agent has reported a replacement, of which deleting the deposed object is a part. */
  public boolean replaced;

  /** These commands have yet to be carried out. */
  public final Deque<Instruction> instructions = new ArrayDeque<>(0);

  /** It has been forgotten while this agent ran, so a create needs this approval. */
  public Optional<String> forgotten = Optional.empty();

  /** How many times in a row its plan has changed between being cleared and being applied. */
  public int surprises;

  public int failures;
  Instant firstFailure = Instant.MIN;

  private Status status = PENDING;
  private Optional<Proposal> proposal = Optional.empty();

  // These counts spare a node with many edges from looking at all of them after each event.
  private int unfinishedPrerequisites;
  private int unplannedPrerequisites;
  private int stuckPrerequisites;

  Node(String address, String type) {
    this.address = address;
    this.type = type;
  }

  public Status status() {
    return status;
  }

  /** Returns what a pass has planned for it, until that has been applied or is out of date. */
  public Optional<Proposal> proposal() {
    return proposal;
  }

  public ResourcePlan plan() {
    return proposal.map(Proposal::plan).orElse(ResourcePlan.EMPTY);
  }

  /** Puts another plan in the place of the one that its pass left. */
  public void replacePlan(ResourcePlan plan) {
    proposal = proposal.map(last -> last.with(plan));
  }

  void set(Status nextStatus, Optional<Proposal> nextProposal) {
    boolean differs =
        nextStatus.phase() != status.phase() || nextProposal.isPresent() != proposal.isPresent();
    Set<Node> affected = differs ? waiters : Set.of();
    affected.forEach(waiter -> waiter.count(this, -1));
    status = nextStatus;
    proposal = nextProposal;
    behindAnEdit &= nextProposal.isPresent();
    affected.forEach(waiter -> waiter.count(this, 1));
  }

  private void count(Node prerequisite, int sign) {
    unfinishedPrerequisites += prerequisite.isDone() ? 0 : sign;
    unplannedPrerequisites += prerequisite.isUnplanned() ? sign : 0;
    stuckPrerequisites += prerequisite.blocksPlanning() ? sign : 0;
  }

  void waitFor(Node prerequisite) {
    if (prerequisites.add(prerequisite)) {
      prerequisite.waiters.add(this);
      count(prerequisite, 1);
    }
  }

  /** Forgets its edges. Every other node must do the same before any is connected again. */
  void disconnect() {
    prerequisites.clear();
    waiters.clear();
    hasOtherUsers = false;
    unfinishedPrerequisites = 0;
    unplannedPrerequisites = 0;
    stuckPrerequisites = 0;
  }

  public boolean isRemoved() {
    return block.isEmpty();
  }

  /** Returns whether users know it by its address. */
  public boolean isShown() {
    return !Address.isAll(address);
  }

  public boolean isDone() {
    return status.phase().isDone();
  }

  /** Returns whether nothing is known yet of what it needs. */
  public boolean isUnplanned() {
    return !isDone() && proposal.isEmpty();
  }

  /** Returns whether it has a plan that has yet to be cleared. */
  public boolean awaitsVerdict() {
    return proposal.isPresent() && steps.isEmpty();
  }

  /** Returns whether it has a cleared plan, whose create, update or removal has yet to start. */
  public boolean isCleared() {
    return proposal.isPresent()
        && !steps.isEmpty()
        && !(busy && steps.get(0).kind == Task.Part.APPLY);
  }

  private boolean blocksPlanning() {
    return proposal.isEmpty() && status.phase().isStuck();
  }

  /** Returns whether it can have a pass, if only to be planned. */
  public boolean isReady() {
    return unplannedPrerequisites == 0;
  }

  /** Returns whether something that it depends on has yet to be applied. */
  public boolean isBehind() {
    return unfinishedPrerequisites > 0;
  }

  Optional<Node> stuckPrerequisite() {
    return stuckPrerequisites == 0
        ? Optional.empty()
        : prerequisites.stream().filter(Node::blocksPlanning).findFirst();
  }

  @Override
  public String toString() {
    return address;
  }
}
