package dev.loam.agent.converge.node;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.reference.Address;
import dev.loam.agent.converge.work.Listener;
import dev.loam.agent.state.State;
import dev.loam.agent.state.Status;
import dev.loam.reconciler.change.Phase;
import dev.loam.reconciler.record.ResourceRecord;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The nodes by address, and the way in which one's progress releases or blocks those that wait for
 * it.
 */
public final class Nodes {
  private final Map<String, Node> byAddress = new LinkedHashMap<>();
  private final Map<String, Set<Node>> instances = new HashMap<>();
  private final Set<Node> open = new LinkedHashSet<>();

  /** The nodes that are being planned or are about to be. The next verdict waits for them. */
  private final Set<Node> planning = new HashSet<>();

  /** These have yet to have the first, routine pass after a restart. */
  private final Set<Node> unread = new HashSet<>();

  private final Set<Node> destructive = new HashSet<>();
  private final Set<Node> toReview = new HashSet<>();
  private final State state;
  private final Listener listener;
  private final Timetable timetable;

  public Nodes(State state, Listener listener, Timetable timetable) {
    this.state = state;
    this.listener = listener;
    this.timetable = timetable;
  }

  public Optional<Node> find(String address) {
    return Optional.ofNullable(byAddress.get(address));
  }

  public Node get(String address) {
    return requireNonNull(byAddress.get(address));
  }

  public Node add(String address, String type) {
    Node node = byAddress.computeIfAbsent(address, any -> new Node(address, type));
    if (Address.isKeyed(address) && !Address.isAll(address)) {
      instances.computeIfAbsent(Address.all(address), any -> new LinkedHashSet<>()).add(node);
    }
    return node;
  }

  public Collection<Node> all() {
    return Collections.unmodifiableCollection(byAddress.values());
  }

  /** Returns the nodes that are not done. */
  public Collection<Node> open() {
    return Collections.unmodifiableSet(open);
  }

  /** Returns a node, with all others that its hold covers. */
  public List<Node> heldWith(Node node) {
    String token = node.status().token();
    return token.isEmpty()
        ? List.of(node)
        : open.stream().filter(other -> other.status().token().equals(token)).toList();
  }

  public Optional<ResourceRecord> record(Node node) {
    return state.record(node.address);
  }

  /** Returns the stored edges of a node, which lead to what its objects use. */
  public List<String> usedBy(Node user) {
    return Stream.concat(
            user.mayUse.stream(),
            record(user).filter(ResourceRecord::holdsAnything).stream()
                .flatMap(record -> record.policy().dependsOn().stream()))
        .sorted()
        .toList();
  }

  /** Returns the nodes that a stored edge leads to, whether or not they are still configured. */
  public Collection<Node> at(String edge) {
    return Address.isAll(edge)
        ? instances.getOrDefault(edge, Set.of())
        : find(edge).stream().toList();
  }

  /** Returns whether any stored object may use a node's. */
  public boolean isInUse(Node node) {
    return node.hasOtherUsers
        || node.waiters.stream()
            .anyMatch(waiter -> !waiter.mayUse.isEmpty() || record(waiter).isPresent());
  }

  /** Returns whether a verdict would come too early, since more is about to be planned. */
  public boolean isPlanning() {
    return !planning.isEmpty()
        || (!unread.isEmpty() && !(destructive.isEmpty() && toReview.isEmpty()));
  }

  /** Returns whether the edit has no destructive plan left, and each node is done or stuck. */
  public boolean isAtRest() {
    return destructive.stream().noneMatch(node -> node.proposal().orElseThrow().inEdit())
        && open.stream().allMatch(node -> node.status().phase().isStuck());
  }

  public void setPlanning(Node node, boolean isPlanning) {
    if (isPlanning) {
      planning.add(node);
    } else {
      planning.remove(node);
      unread.remove(node);
    }
  }

  public void drop(Node node) {
    withdraw(node);
    node.dropped = true;
    put(node, Status.of(Phase.OK, ""), Optional.empty());
    setPlanning(node, false);
    byAddress.remove(node.address);
    instances.computeIfPresent(
        Address.all(node.address),
        (all, others) -> {
          others.remove(node);
          return others.isEmpty() ? null : others;
        });
    timetable.scheduler.cancel(node);
    state.statuses().clear(node.address);
    node.instructions.forEach(
        instruction ->
            state.answer(
                instruction, Optional.of(node.address + ": It was removed or moved meanwhile.")));
  }

  /** Notes that a node needs another pass, which replaces any plan that it has. */
  public void markPending(Node node) {
    withdraw(node);
    if (node.busy) {
      node.stale = true;
      // Without its next plan, a verdict would take part of an edit for all of it. Only a change
      // is not waited for, since that may take hours.
      keepIf(node.status().phase() != Phase.CHANGING, planning, node);
      put(node, node.isDone() ? Node.PENDING : node.status(), Optional.empty());
    } else if (!node.dropped) {
      set(
          node,
          node.status().phase() == Phase.BLOCKED && node.proposal().isEmpty()
              ? Nodes.withoutToken(node.status())
              : Node.PENDING);
    }
  }

  private static Status withoutToken(Status status) {
    return Status.of(status.phase(), status.message());
  }

  /** Gives some nodes another pass. */
  public void replan(Collection<Node> some) {
    some.forEach(this::markPending);
    release(some);
  }

  /** Schedules those of some nodes that are waiting for a pass and can now have one. */
  public void release(Collection<Node> candidates) {
    release(candidates, node -> false);
  }

  /** Does the same, and puts the passes that are only routine behind any change. */
  public void release(Collection<Node> candidates, Predicate<Node> isRoutine) {
    for (Node node : candidates) {
      Phase phase = node.status().phase();
      if (node.busy
          || node.proposal().isPresent()
          || (phase != Phase.PENDING && phase != Phase.BLOCKED)) {
        continue;
      }
      if (!node.isReady()) {
        node.stuckPrerequisite().ifPresent(cause -> block(List.of(node), cause));
      } else if (isRoutine.test(node)) {
        put(node, Node.PENDING, Optional.empty());
        unread.add(node);
        timetable.scheduler.check(node, node.lane);
      } else {
        put(node, Node.PENDING, Optional.empty());
        planning.add(node);
        timetable.after(node, Duration.ZERO);
      }
    }
  }

  /**
   * Marks the pending nodes among some, and all that wait for those, as blocked by one that is
   * stuck.
   */
  public void block(Collection<Node> waiters, Node cause) {
    Status blocked = blockedBy(cause.address, cause.status());
    for (Deque<Node> next = new ArrayDeque<>(waiters); !next.isEmpty(); ) {
      Node node = next.pop();
      if (!node.busy && node.proposal().isEmpty() && node.status().phase() == Phase.PENDING) {
        set(node, blocked);
        next.addAll(node.waiters);
      }
    }
  }

  public static Status blockedBy(String address, Status cause) {
    Phase phase = cause.phase();
    return phase == Phase.BLOCKED
        ? withoutToken(cause)
        : Status.of(
            Phase.BLOCKED,
            "It waits for "
                + address
                + ", which "
                + (phase == Phase.FAILED
                    ? "failed."
                    : phase == Phase.PAUSED ? "is paused." : "is held."));
  }

  /** Gives each node its cleared steps, and starts those that wait for no other. */
  public void start(List<Step> steps) {
    steps.stream().filter(step -> step.hasTask).forEach(step -> step.node.steps.add(step));
    run(steps.stream().filter(step -> step.waiting == 0).toList());
  }

  /** Notes that a node's next step has ended, and starts those that waited only for it. */
  public void endStep(Node node) {
    run(freedBy(node.steps.remove(0)));
  }

  private void run(List<Step> due) {
    for (Deque<Step> next = new ArrayDeque<>(due); !next.isEmpty(); ) {
      Step step = next.pop();
      if (step.hasTask) {
        timetable.after(step.node, Duration.ZERO);
      } else {
        next.addAll(freedBy(step));
      }
    }
  }

  private static List<Step> freedBy(Step ended) {
    return ended.followers.stream().filter(step -> --step.waiting == 0 && !step.withdrawn).toList();
  }

  /**
   * Takes back a node's cleared steps. Each node with a step that waits for one is planned again.
   */
  public void withdraw(Node node) {
    if (node.steps.isEmpty()) {
      return;
    }
    Set<Node> affected = new LinkedHashSet<>();
    for (Deque<Step> next = new ArrayDeque<>(node.steps); !next.isEmpty(); ) {
      Step step = next.pop();
      if (!step.withdrawn) {
        step.withdrawn = true;
        next.addAll(step.followers);
        if (step.hasTask && affected.add(step.node)) {
          next.addAll(step.node.steps);
          step.node.steps.clear();
        }
      }
    }
    affected.remove(node);
    replan(affected);
  }

  /** Sets the status of a node that has no plan, and tells the user. */
  public void set(Node node, Status status) {
    put(node, status, Optional.empty());
    show(node, status);
  }

  /** Sets a node's status, and tells the user. It keeps its plan. */
  public void show(Node node, Status status) {
    put(node, status, node.proposal());
    if (node.isShown() && state.statuses().set(node.address, status)) {
      listener.status(node.address, status);
    }
  }

  /** Sets a node's status and plan, and tells nobody. */
  public void put(Node node, Status status, Optional<Proposal> proposal) {
    node.set(status, proposal);
    keepIf(!node.isDone(), open, node);
    keepIf(node.plan().isDestructive(), destructive, node);
    keepIf(proposal.filter(Proposal::needsReview).isPresent(), toReview, node);
  }

  private static void keepIf(boolean belongs, Set<Node> set, Node node) {
    if (belongs) {
      set.add(node);
    } else {
      set.remove(node);
    }
  }
}
