package dev.loam.agent.converge;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.Address;
import dev.loam.agent.config.Block;
import dev.loam.agent.config.Config;
import dev.loam.agent.state.Instruction;
import dev.loam.agent.state.State;
import dev.loam.agent.state.Status;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.monitoring.Monitor;
import dev.loam.reconciler.Change;
import dev.loam.reconciler.Held;
import dev.loam.reconciler.Outcome;
import dev.loam.reconciler.Phase;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The state machine that decides which resources get a pass, and when. One thread calls it. Its
 * methods are events, which come from the configuration, from timers and from workers, and {@link
 * #start} returns the tasks that follow from them. It never blocks on a worker, and never calls a
 * provider.
 */
final class Graph {
  private static final Duration PROGRESS_EVERY = Duration.ofSeconds(10);

  /** A task that a worker has. */
  private static final class Running {
    final Task task;
    final Instant began;
    Optional<Change> change = Optional.empty();
    Duration nextProgress = PROGRESS_EVERY;

    Running(Task task, Instant began) {
      this.task = task;
      this.began = began;
    }
  }

  private final Mode mode;
  private final State state;
  private final Values values;
  private final Listener listener;
  private final Monitor monitor;
  private final InstantSource clock;
  private final Timetable timetable;
  private final RemovalGuard guard;
  private final Protections protections;
  private final Nodes nodes;
  private final Reload reload;
  private final Tasks tasks;
  private final Rechecks rechecks = new Rechecks();
  private final Map<Node, Running> running = new LinkedHashMap<>();
  private final Cascades cascades;
  private Optional<Task.Revision> revision = Optional.empty();

  Graph(
      Mode mode,
      Settings settings,
      State state,
      Values values,
      Listener listener,
      Monitor monitor,
      Time time) {
    this.mode = mode;
    this.state = state;
    this.values = values;
    this.listener = listener;
    this.monitor = monitor;
    clock = time.clock();
    timetable = new Timetable(mode, settings, time);
    guard = new RemovalGuard(settings, state, listener, clock);
    protections = new Protections(state);
    nodes = new Nodes(state, listener, timetable, guard);
    cascades = new Cascades(nodes, timetable);
    tasks = new Tasks(mode, nodes, guard, protections);
    reload = new Reload(mode, state, listener, nodes, timetable, guard, protections);
  }

  // Events from outside

  /**
   * Puts a configuration in force, unless a move has to wait for a running task.
   *
   * @throws Failure if it is refused, and then nothing has changed
   */
  boolean load(Config read) {
    return enforce(revision.map(last -> read.withKeysOf(last.config())).orElse(read));
  }

  private boolean enforce(Config given) {
    Config next = given.withImpliedMoves(state.records().keySet());
    boolean loaded = reload.load(next);
    if (loaded) {
      next.moves().keySet().forEach(values::remove);
      supersede(new Task.Revision(next));
    }
    return loaded;
  }

  /** The configuration on disk cannot be used, so no removal or replacement begins until it can. */
  void refused(Failure why) {
    if (!guard.isSuspended()) {
      guard.suspend(true);
      supersede(new Task.Revision(revision.orElseThrow().config()));
    }
    state.setStatus(
        Status.CONFIGURATION,
        Status.of(Phase.FAILED, "The last good configuration stays in force. " + why.getMessage()));
  }

  private void supersede(Task.Revision next) {
    revision.ifPresent(last -> last.superseded().cancel());
    revision = Optional.of(next);
  }

  /** Something has changed about a resource's hold, as when a person has answered it. */
  void lookNow(String address) {
    nodes.find(address).ifPresent(node -> timetable.after(node, Duration.ZERO));
  }

  /** A person has given a command. */
  void instructed(Instruction instruction) {
    Optional<Node> node = nodes.find(instruction.address());
    if (instruction.verb() == Instruction.Verb.CHECK) {
      List<Node> named =
          nodes.all().stream()
              .filter(
                  each ->
                      instruction.address().isEmpty()
                          || List.of(each.address, Address.resource(each.address))
                              .contains(instruction.address()))
              .toList();
      if (!named.isEmpty() || instruction.address().isEmpty()) {
        named.forEach(each -> lookNow(each.address));
        state.answer(instruction, Optional.empty());
        return;
      }
    }
    if (node.isEmpty()) {
      state.answer(
          instruction,
          Optional.of(
              instruction.address()
                  + ": The running agent has no such resource."
                  + Suggestion.among(statuses().keySet(), instruction.address())));
    } else {
      node.get().instructions.add(instruction);
      timetable.alone(node.get());
    }
  }

  /** Returns the configuration that is in force. */
  Config config() {
    return revision.orElseThrow().config();
  }

  /** A provider says that an object may have changed. */
  void wake(String address) {
    nodes
        .find(address)
        .filter(node -> node.busy || node.status().phase() == Phase.OK)
        .ifPresent(timetable::answerEvent);
  }

  /** Some time has passed. Returns the failure if a resource's protection cannot be recorded. */
  Optional<Failure> tick() {
    running.forEach(
        (node, task) -> {
          Duration elapsed = Duration.between(task.began, clock.instant());
          if (elapsed.compareTo(task.nextProgress) >= 0) {
            task.nextProgress = task.nextProgress.plus(PROGRESS_EVERY);
            task.change.ifPresent(change -> listener.stillRunning(node.address, change, elapsed));
          }
        });
    if (mode == Mode.RUN || isIdle()) {
      List<Node> exposed = rechecks.take();
      exposed.forEach(nodes::markPending);
      nodes.release(exposed);
    }
    return protections.recordWhatCan();
  }

  // Commands out

  /**
   * Returns the tasks that start now. A list of several is a batch. Each must end with one of the
   * events below.
   */
  List<List<Task>> start() {
    List<List<Task>> started = new ArrayList<>();
    List<List<Node>> due;
    do {
      cascades.advance();
      due = timetable.scheduler.start();
      due.forEach(
          batch -> started.add(batch.stream().flatMap(node -> begin(node).stream()).toList()));
    } while (!due.isEmpty());
    return started;
  }

  private Optional<Task> begin(Node node) {
    Cascade cascade = cascades.of(node).orElse(null);
    if (cascade != null
        ? !cascade.hasDependants()
        : node.busy || (!node.isReady() && node.instructions.isEmpty())) {
      timetable.scheduler.finish(node);
      // A node that a cascade has will get its pass when that ends.
      if (!node.busy) {
        nodes.markPending(node);
        nodes.release(List.of(node));
      }
      return Optional.empty();
    }
    if (cascade == null) {
      node.busy = true;
      node.stale = false;
      node.dependedOn = node.block.map(Block::dependsOn).orElse(Set.of());
    }
    Task task =
        cascade == null ? tasks.pass(node, revision.orElseThrow()) : tasks.nextStep(cascade);
    running.put(node, new Running(task, clock.instant()));
    return Optional.of(task);
  }

  /** Returns how long it is until {@link #start} may have more, if no event comes first. */
  Optional<Duration> nextTimer() {
    return timetable.scheduler.nextTimer();
  }

  boolean isIdle() {
    return timetable.scheduler.isIdle() && cascades.isEmpty();
  }

  int backlog() {
    return timetable.scheduler.backlog();
  }

  int runningTasks() {
    return running.size();
  }

  Map<String, Status> statuses() {
    return nodes.all().stream()
        .collect(Collectors.toMap(node -> node.address, Node::status, (a, b) -> a, TreeMap::new));
  }

  // Events from a running task

  /** A change has begun, so what depends on the node must wait. */
  void changing(String address, Change change) {
    Node node = nodes.get(address);
    requireNonNull(running.get(node)).change = Optional.of(change);
    nodes.set(node, Status.of(Phase.CHANGING, change.action().verb()));
    listener.started(address, change);
  }

  /** A change has been made. */
  void made(String address, Change change, Duration took) {
    Node node = nodes.get(address);
    monitor.change(node.type, change.action().verb());
    if (change.action() != Change.Action.RETIRE || !node.replaced) {
      listener.finished(address, change, took);
    }
    node.replaced |= change.action() == Change.Action.REPLACE;
    rechecks.note(node, change.action());
  }

  // Events that end a task

  /** The object is now as the configuration says. */
  void converged(String address, Outcome outcome, Set<String> sensitive, boolean watched) {
    Node node = nodes.get(address);
    node.watched = watched;
    Status status =
        node.perpetualDiff
            .after(outcome)
            .map(why -> Status.of(Phase.UNSETTLED, why))
            .orElse(Status.of(Phase.OK, ""));
    looked(address, new Values.Latest(outcome.instance().state(), sensitive), false, status);
  }

  /** The node has a value, which it got by a read or a plan. */
  void looked(String address, Values.Latest latest, boolean willChange, Status status) {
    Node node = nodes.get(address);
    // A pass that leaves a deposed object has not got past a failure to delete it.
    node.failures = tasks.hasDeposed(node) ? node.failures : 0;
    node.willChange = willChange || tasks.followsAChange(node);
    if (!node.stale) {
      guard.withdraw(address);
    }
    if (values.put(address, latest)) {
      node.waiters.stream().filter(waiter -> !waiter.isBarrier()).forEach(nodes::markPending);
    }
    if (end(node, status)) {
      timetable.poll(node);
      nodes.release(node.waiters);
      deleteDeposedOf(Stream.concat(Stream.of(node), node.prerequisites.stream()));
    }
  }

  /** A collection has other keys than the configuration in force has instances for. */
  void expanded(String address, Set<String> keys) {
    Node node = nodes.get(address);
    try {
      if (isSuperseded(node)
          || node.stale
          || (!guard.isSuspended()
              && enforce(config().withKeys(Address.resource(address), keys)))) {
        end(node, Node.PENDING);
      } else if (end(
          node,
          Status.of(Phase.WAITING, "Its instances change once the configuration can be loaded."))) {
        timetable.after(node, Duration.ofSeconds(1));
      }
    } catch (Failure failure) {
      failed(address, failure, failure.getMessage());
    }
  }

  /**
   * A command has been carried out or refused. If it has forgotten the object, a create needs an
   * approval.
   */
  void served(String address, Optional<String> approval) {
    Node node = nodes.get(address);
    if (approval.isPresent()) {
      node.forgotten = approval;
      guard.withdraw(address);
    }
    end(node, Node.PENDING);
  }

  /** The resource is no longer managed. */
  void removed(String address) {
    Node node = nodes.get(address);
    values.remove(address);
    // It may have been put back meanwhile.
    node.stale = !node.isRemoved();
    if (node.stale) {
      end(node, Node.PENDING);
      return;
    }
    finish(node, Phase.OK);
    nodes.drop(node);
    node.stillUses.forEach(other -> other.removedDependants.remove(node));
    nodes.release(node.waiters);
    deleteDeposedOf(node.stillUses.stream());
  }

  private void deleteDeposedOf(Stream<Node> candidates) {
    candidates
        .filter(node -> !node.busy && tasks.mayDeleteDeposed(node))
        .forEach(node -> timetable.after(node, Duration.ZERO));
  }

  /**
   * The pass has come to a removal or a replacement that its clearance does not cover, and has not
   * made it.
   */
  void needsClearance(String address, Change change, boolean approved) {
    Node node = nodes.get(address);
    if (isSuperseded(node) || cascades.of(node).isPresent()) {
      end(node, Node.PENDING);
    } else if (tasks.needsACascade(node).test(change)) {
      handBack(node);
      cascades.add(new Cascade(node, change, approved, revision.orElseThrow()));
    } else {
      awaitTurn(
              node,
              change,
              node.isRemoved() ? RemovalGuard.fate(change.action()) : "replaced",
              Set.of())
          .ifPresentOrElse(held -> held(address, held), () -> end(node, Node.PENDING));
    }
  }

  /** The task stopped because its configuration is no longer the one in force. */
  void superseded(String address) {
    end(nodes.get(address), Node.PENDING);
  }

  /**
   * Replacements with the same dependants were planned together. Either none deletes a dependant,
   * or one is held.
   */
  void plannedTogether(String address, boolean harmless) {
    Node node = nodes.get(address);
    Cascade cascade = cascades.of(node).orElseThrow();
    if (harmless) {
      node.harmlessToDependants = Optional.of(cascade);
      cascades.letGoWith(cascade);
    } else {
      node.cascadesAlone = true;
      cascade.others.forEach(other -> other.node.cascadesAlone = true);
    }
    end(node, Node.PENDING);
  }

  /** The dependants of a replacement have been planned. */
  void cascadePlanned(String address, Task.CascadePlan plan) {
    Node node = nodes.get(address);
    Cascade cascade = cascades.of(node).orElseThrow();
    if (isSuperseded(node)) {
      end(node, Node.PENDING);
      return;
    }
    try {
      cascade.check(plan, guard);
      Set<String> along =
          plan.doomed().keySet().stream()
              .filter(dependant -> dependant.block().isPresent())
              .map(Task.Entry::address)
              .collect(Collectors.toSet());
      int replaced = along.size();
      // An approval that the gate asked for says nothing of the dependants that go with the object.
      if (replaced > 0 || !cascade.approved) {
        awaitTurn(
                node,
                cascade.change,
                replaced == 0 ? "replaced" : "replaced, with " + replaced + " that depend on it",
                along)
            .ifPresent(
                held -> {
                  throw held;
                });
      }
      cascade.plan = Optional.of(plan);
      handBack(node);
      nodes.set(node, Status.of(Phase.CHANGING, cascade.change.action().verb()));
      timetable.alone(node);
    } catch (Held held) {
      held(address, held);
    } catch (Failure failure) {
      failed(address, failure, failure.getMessage());
    }
  }

  private boolean isSuperseded(Node node) {
    return requireNonNull(running.get(node)).task.revision().superseded().isCancelled();
  }

  /**
   * Under {@code run}, returns the hold of a removal or a replacement until it has waited or is
   * approved.
   */
  private Optional<Held> awaitTurn(Node node, Change change, String what, Set<String> along) {
    if (mode != Mode.RUN) {
      return Optional.empty();
    }
    guard.announce(node.address, change.token(), what, along);
    guard.holdIfTooMany().forEach(this::lookNow);
    return guard.hold(node.address);
  }

  void held(String address, Held held) {
    Node node = nodes.get(address);
    Status status = Status.of(held);
    if (mode != Mode.RUN && held.phase() == Phase.HELD) {
      held.change()
          .or(() -> cascades.of(node).map(cascade -> cascade.change))
          .ifPresent(change -> listener.held(address, change));
    }
    if (held.reason() != Held.Reason.WAITING || (mode == Mode.PLAN && !node.stalled)) {
      stuck(node, new Status(Phase.HELD, status.message(), status.reason(), status.token()));
    } else if (end(node, status)) {
      timetable.after(node, held.recheck());
    }
  }

  void failed(String address, Failure failure, String message) {
    Node node = nodes.get(address);
    Optional<Duration> pause = timetable.retry(node, failure);
    if (pause.isEmpty()) {
      stuck(node, Status.of(Phase.FAILED, message));
    } else if (end(
        node,
        Status.of(Phase.WAITING, message + " (try " + node.failures + "; trying again)"),
        Phase.FAILED)) {
      timetable.after(node, pause.get());
    }
  }

  private void stuck(Node node, Status status) {
    if (end(node, status)) {
      timetable.poll(node);
      nodes.block(node.waiters, node);
    }
  }

  private boolean end(Node node, Status status) {
    return end(node, status, status.phase());
  }

  /**
   * Ends a pass, and returns whether its outcome stands. It does not if its inputs changed
   * meanwhile.
   */
  private boolean end(Node node, Status status, Phase result) {
    finish(node, result);
    boolean stands = !node.stale && status.phase() != Phase.PENDING;
    node.stalled &= status.phase() == Phase.WAITING;
    nodes.set(node, stands ? status : Node.PENDING);
    if (status.phase() != Phase.WAITING && status.phase() != Phase.PENDING) {
      node.harmlessToDependants = Optional.empty();
      node.cascadesAlone = false;
    }
    cascades.end(node);
    if (!stands) {
      nodes.release(List.of(node));
    }
    if (!node.instructions.isEmpty()) {
      timetable.alone(node);
    }
    return stands;
  }

  private void finish(Node node, Phase result) {
    Duration took = Duration.between(handBack(node).began, clock.instant());
    node.busy = false;
    if (result != Phase.PENDING) {
      monitor.pass(node.type, result, took);
    }
  }

  /** Frees the permits of a node's task. The node itself stays busy. */
  private Running handBack(Node node) {
    timetable.scheduler.finish(node);
    return requireNonNull(running.remove(node));
  }
}
