package dev.loam.agent.converge;

import dev.loam.agent.config.Block;
import dev.loam.agent.config.Config;
import dev.loam.agent.config.LifecycleOptions;
import dev.loam.agent.config.ProviderBlock;
import dev.loam.agent.state.State;
import dev.loam.agent.state.Status;
import dev.loam.engine.concurrent.Backoff;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.reconciler.Change;
import dev.loam.reconciler.Held;
import dev.loam.reconciler.Phase;
import dev.loam.reconciler.ResourceRecord;
import dev.loam.reconciler.Scheduler;
import dev.loam.schema.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The nodes and how they stand. It decides which get a pass and when; {@link Pass} does the work.
 */
final class Graph {

  private static final Duration RETRYABLE_FOR = Duration.ofMinutes(5);
  private static final Duration LONGEST_RETRY_PAUSE = Duration.ofMinutes(1);
  private static final Status PENDING = Status.of(Phase.PENDING, "");

  final Mode mode;
  final Settings settings;
  final State state;
  final Listener listener;
  final RemovalGuard removalGuard;
  final Scheduler<Node> scheduler;
  final ObjectIndex objects;
  final Protections protections = new Protections(this);
  private final Timetable timetable = new Timetable(this);
  private final Map<String, Node> nodes = new ConcurrentHashMap<>();
  private final Map<String, Set<Node>> deleters = new HashMap<>();
  volatile Config config;

  /** The resources that have an import entry, and would record what it names. */
  volatile List<Block> imports = List.of();

  boolean started;

  Graph(
      Mode mode,
      Settings settings,
      Config config,
      State state,
      Listener listener,
      Scheduler<Node> scheduler) {
    this.mode = mode;
    this.settings = settings;
    this.config = config;
    this.state = state;
    this.listener = listener;
    this.scheduler = scheduler;
    removalGuard = new RemovalGuard(settings, state, listener);
    objects = new ObjectIndex(state);
  }

  Optional<Node> node(String address) {
    return Optional.ofNullable(nodes.get(address));
  }

  Optional<ResourceRecord> record(Node node) {
    return Optional.ofNullable(state.records().get(node.address));
  }

  Optional<ProviderBlock> provider(Node node) {
    return node.block
        .map(Block::provider)
        .or(() -> record(node).flatMap(record -> config.provider(record.origin().provider())));
  }

  ProviderBlock requireProvider(Node node) {
    return provider(node)
        .orElseThrow(
            () ->
                Failure.of(
                    "Cannot remove it",
                    "It was made by provider "
                        + record(node).map(record -> record.origin().provider()).orElse("")
                        + ", which is no longer there. Put that back until it is gone, or forget"
                        + " it."));
  }

  Collection<Node> nodes() {
    return nodes.values();
  }

  /** Puts a configuration in force, unless a move has to wait for a running pass. */
  synchronized boolean load(Config next) {
    return new Reload(this, nodes).load(next);
  }

  /** Claims a node for a pass, unless it has to wait. */
  synchronized boolean begin(Node node) {
    if (nodes.get(node.address) != node) {
      return false;
    }
    if (node.busy || !node.isReady()) {
      markPending(node);
      release(List.of(node));
      return false;
    }
    node.busy = true;
    node.stale = false;
    return true;
  }

  /** Ends a pass that worked. */
  synchronized void succeeded(Node node, Value value, boolean changed, Status status) {
    boolean differs = !value.equals(node.value);
    node.value = value;
    // A pass that leaves an old half to be deleted has not got past a failure to delete it.
    node.failures =
        record(node).filter(ResourceRecord::canDeleteDeposed).isPresent() ? node.failures : 0;

    node.willChange =
        mode == Mode.PLAN
            && (changed
                || node.prerequisites.stream()
                    .anyMatch(
                        other -> other.willChange && node.block.filter(Block::isData).isPresent()));
    removalGuard.withdraw(node.address);
    if (differs) {
      node.waiters.forEach(this::markPending);
    }
    if (end(node, status)) {
      timetable.poll(node);
      release(node.waiters);
      retireWhatCan(Stream.concat(Stream.of(node), node.prerequisites.stream()));
    }
  }

  private void retireWhatCan(Stream<Node> candidates) {
    candidates
        .filter(node -> !node.busy && mayRetire(node))
        .forEach(node -> timetable.after(node, Duration.ZERO));
  }

  /** Notes a change that was made. */
  synchronized void made(Node node, Change.Action action) {
    if (action == Change.Action.DELETE || action == Change.Action.REPLACE) {
      deleters.computeIfAbsent(node.type, any -> new HashSet<>()).add(node);
    }
    node.replaced |= action == Change.Action.REPLACE;
    node.created |= action == Change.Action.CREATE || action == Change.Action.REPLACE;
  }

  /**
   * A deletion may have taken what another resource had just made under the same name. Returns
   * whether any is looked at again.
   */
  synchronized boolean recheckCreated() {
    List<Node> exposed =
        deleters.isEmpty()
            ? List.of()
            : nodes.values().stream()
                .filter(
                    node ->
                        node.created
                            && node.status.phase() == Phase.OK
                            && deleters.getOrDefault(node.type, Set.of()).stream()
                                .anyMatch(other -> other != node))
                .toList();
    deleters.clear();
    exposed.forEach(
        node -> {
          node.created = false;
          markPending(node);
        });
    release(exposed);
    return !exposed.isEmpty();
  }

  /** Ends the pass that removed a resource. */
  synchronized void removed(Node node, Set<String> usedToUse) {
    node.value = null;
    if (!node.isRemoved()) {
      node.stale = true;
      end(node, PENDING);
      return;
    }
    drop(node);
    release(node.waiters);
    retireWhatCan(usedToUse.stream().flatMap(address -> node(address).stream()));
  }

  void drop(Node node) {
    node.busy = false;
    node.status = Status.of(Phase.OK, "");
    nodes.remove(node.address);
    scheduler.cancel(node);
    removalGuard.withdraw(node.address);
    state.clearStatus(node.address);
    node.watch.close();
    notifyAll();
  }

  /** Ends a pass that failed. */
  synchronized void failed(Node node, Failure failure, String message) {
    LifecycleOptions options = node.options;
    if (node.failures++ == 0) {
      node.firstFailure = Instant.now();
    }
    boolean passing =
        failure.effect() == Failure.Effect.RETRYABLE
            && Instant.now()
                .isBefore(node.firstFailure.plus(options.timeout().orElse(RETRYABLE_FOR)));
    if (passing || node.failures <= options.retry() || (options.retry() < 0 && mode != Mode.PLAN)) {
      Duration pause =
          new Backoff(
                  options.retryDelay(),
                  Collections.max(List.of(options.retryDelay(), LONGEST_RETRY_PAUSE)))
              .after(node.failures, failure.retryAfter());
      if (end(
          node, Status.of(Phase.WAITING, message + " (try " + node.failures + "; trying again)"))) {
        timetable.after(node, pause);
      }
    } else {
      node.failures = 0;
      stuck(node, Status.of(Phase.FAILED, message));
    }
  }

  /** Ends a pass that was held. */
  synchronized void held(Node node, Held held) {
    if (held.reason() != Held.Reason.WAITING || mode == Mode.PLAN) {
      Status status = Status.of(held);
      stuck(node, new Status(Phase.HELD, status.message(), status.reason(), status.token()));
    } else if (end(node, Status.of(held))) {
      timetable.after(node, held.recheck());
    }
  }

  private void stuck(Node node, Status status) {
    if (end(node, status)) {
      timetable.poll(node);
      block(node.waiters, node);
    }
  }

  /**
   * Returns whether the pass's outcome stands, which it does not if its inputs changed meanwhile.
   */
  private boolean end(Node node, Status status) {
    node.busy = false;
    node.stalled &= status.phase() == Phase.WAITING;
    notifyAll();
    set(node, node.stale ? PENDING : status);
    if (node.stale) {
      release(List.of(node));
    }
    return !node.stale;
  }

  /** Marks a node as changing, so that what depends on it waits. */
  synchronized void changing(Node node, Change change) {
    set(node, Status.of(Phase.CHANGING, change.action().verb()));
  }

  /** Gives a node a pass soon, as after an approval. */
  synchronized void hurry(String address) {
    node(address).ifPresent(node -> timetable.after(node, Duration.ZERO));
  }

  /** Answers a provider's event. */
  synchronized void wake(Node node) {
    if (nodes.get(node.address) == node && (node.busy || node.status.phase() == Phase.OK)) {
      timetable.answerEvent(node);
    }
  }

  /** Returns whether a replacement's old half can go, because all that used it have moved on. */
  synchronized boolean mayRetire(Node node) {
    return mode != Mode.PLAN
        && !node.options.noop()
        && !node.isRemoved()
        && node.isDone()
        && record(node).filter(ResourceRecord::canDeleteDeposed).isPresent()
        && node.waiters.stream()
            .allMatch(
                waiter ->
                    waiter.isRemoved()
                        || (waiter.isDone()
                            && record(waiter).filter(ResourceRecord::canDeleteDeposed).isEmpty()))
        && leavingUsers(node).findAny().isEmpty();
  }

  /**
   * Returns all that depend on a node, in order, and keeps every other pass off them until {@link
   * #unfence}.
   */
  synchronized List<Node> fence(Node node) throws InterruptedException {
    Set<Node> found = new HashSet<>();
    for (Deque<Node> open = new ArrayDeque<>(List.of(node)); !open.isEmpty(); ) {
      Node next = open.pop();
      Stream.concat(
              next.waiters.stream().filter(waiter -> !waiter.isRemoved() && !next.isRemoved()),
              leavingUsers(next))
          .filter(found::add)
          .forEach(open::push);
    }
    found.forEach(dependant -> dependant.fences++);
    while (found.stream().anyMatch(dependant -> dependant.busy)) {
      wait();
    }
    // One whose removal has just ended must stay done, or what it used would wait for it for ever.
    found.removeIf(dependant -> nodes.get(dependant.address) != dependant);
    found.forEach(dependant -> dependant.busy = true);
    return found.stream().sorted(Comparator.comparingInt(dependant -> dependant.position)).toList();
  }

  synchronized void unfence(List<Node> dependants) {
    for (Node dependant : dependants) {
      dependant.fences--;
      dependant.busy = false;
      markPending(dependant);
    }
    notifyAll();
    release(dependants);
  }

  private Stream<Node> leavingUsers(Node node) {
    return node.leavingUsers.stream().filter(user -> nodes.get(user.address) == user);
  }

  synchronized boolean followsAChange(Node node) {
    return node.prerequisites.stream().anyMatch(other -> other.willChange);
  }

  synchronized boolean hasUsers(Node node) {
    return !node.waiters.isEmpty() || leavingUsers(node).findAny().isPresent();
  }

  synchronized Map<String, Status> statuses() {
    return nodes.values().stream()
        .collect(
            Collectors.toMap(node -> node.address, node -> node.status, (a, b) -> a, TreeMap::new));
  }

  void markPending(Node node) {
    if (node.busy) {
      node.stale = true;
    } else if (node.status.phase() != Phase.BLOCKED) {
      set(node, PENDING);
    }
  }

  /** Schedules those of some nodes that are waiting for a pass and can now have one. */
  void release(Collection<Node> candidates) {
    Map<Node, Scheduler.Lane> ready = new LinkedHashMap<>();
    for (Node node : candidates) {
      if (node.busy
          || nodes.get(node.address) != node
          || (node.status.phase() != Phase.PENDING && node.status.phase() != Phase.BLOCKED)) {
        continue;
      }
      if (node.isReady()) {
        node.status = PENDING;
        if (mode == Mode.RUN
            && !started
            && record(node).filter(ResourceRecord::hasHistory).isPresent()
            && !node.isRemoved()) {
          // After a restart the first look at what exists is routine, and must not keep edits
          // waiting.
          scheduler.check(node, timetable.lane(node));
        } else {
          ready.put(node, timetable.lane(node));
        }
      } else if (node.status.phase() == Phase.PENDING) {
        node.prerequisites.stream()
            .filter(other -> other.status.phase().isStuck())
            .findFirst()
            .ifPresent(cause -> block(List.of(node), cause));
      }
    }
    scheduler.changeAll(ready);
  }

  private void block(Collection<Node> waiters, Node cause) {
    Status blocked =
        cause.status.phase() == Phase.BLOCKED
            ? cause.status
            : Status.of(
                Phase.BLOCKED,
                "It waits for "
                    + cause.address
                    + ", which "
                    + (cause.status.phase() == Phase.FAILED ? "failed." : "is held."));
    for (Deque<Node> open = new ArrayDeque<>(waiters); !open.isEmpty(); ) {
      Node node = open.pop();
      if (!node.busy && node.status.phase() == Phase.PENDING) {
        set(node, blocked);
        open.addAll(node.waiters);
      }
    }
  }

  private void set(Node node, Status status) {
    node.status = status;
    // One that waits its turn is shown with the approval that it will need, so that one answer
    // serves all.
    boolean waitsItsTurn = status.phase() == Phase.PENDING || status.phase() == Phase.BLOCKED;
    Status shown =
        removalGuard
            .hold(node.address)
            .filter(held -> waitsItsTurn && held.token().isPresent())
            .map(Status::of)
            .orElse(status);
    if (state.setStatus(node.address, shown)) {
      listener.status(node.address, shown);
    }
  }
}
