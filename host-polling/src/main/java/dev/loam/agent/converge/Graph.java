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
import dev.loam.reconciler.ResourcePlan;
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

/**
 * The state machine that decides which resources get a pass, and when. One thread calls it. Its
 * methods are events, which come from the configuration, from timers and from workers, and {@link
 * #start} returns the tasks that follow from them. It never blocks on a worker, and never calls a
 * provider.
 *
 * <p>A pass makes a harmless change at once if nothing could have to come before it. Any other plan
 * it leaves with its node, and what depends on the node is then planned from the planned values.
 * When nothing more can be planned, the {@link Judge} clears those plans, and each of their steps
 * gets a task.
 */
final class Graph {
  private static final Duration PROGRESS_EVERY = Duration.ofSeconds(10);

  private static final int MOST_SURPRISES = 3;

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
  private final Edit edit;
  private final Protections protections;
  private final Nodes nodes;
  private final Reload reload;
  private final Verdicts verdicts;
  private final Map<Node, Running> running = new LinkedHashMap<>();
  private Optional<Task.Revision> revision = Optional.empty();

  Graph(Workers workers, Settings settings, Monitor monitor, Time time) {
    this.monitor = monitor;
    mode = workers.mode;
    state = workers.state;
    values = workers.values;
    listener = workers.listener;
    clock = time.clock();
    timetable = new Timetable(mode, settings, time);
    edit = new Edit(workers, settings, clock);
    protections = new Protections(state);
    nodes = new Nodes(state, listener, timetable);
    verdicts = new Verdicts(workers, nodes, edit, timetable, clock);
    reload = new Reload(mode, state, listener, nodes, timetable, edit, protections);
  }

  // Events from outside

  /**
   * Puts a configuration in force, unless a move has to wait for a running task.
   *
   * @throws Failure if it is refused, and then nothing has changed
   */
  boolean load(Config read) {
    return enforce(revision.map(last -> read.withKeysOf(last.config())).orElse(read), true);
  }

  private boolean enforce(Config given, boolean planAgain) {
    Config next = given.withImpliedMoves(state.records().keySet());
    boolean loaded = reload.load(next, planAgain);
    if (loaded) {
      next.moves().keySet().forEach(values::remove);
      supersede(next);
    }
    return loaded;
  }

  /** The configuration on disk cannot be used, so the edit destroys nothing until it can. */
  void refused(Failure why) {
    if (!edit.isSuspended()) {
      edit.suspend(true);
      supersede(config());
      nodes.replan(
          nodes.open().stream()
              .filter(node -> !node.steps.isEmpty() && Edit.includes(node))
              .toList());
    }
    state.setStatus(
        Status.CONFIGURATION,
        Status.of(Phase.FAILED, "The last good configuration stays in force. " + why.getMessage()));
  }

  private void supersede(Config next) {
    revision.ifPresent(last -> last.superseded().cancel());
    revision = Optional.of(new Task.Revision(next, state));
    verdicts.invalidate();
  }

  /** A person has answered a hold of this resource. All that the hold covers is planned again. */
  void answered(String address) {
    nodes
        .find(address)
        .filter(node -> node.steps.isEmpty())
        .ifPresent(node -> nodes.replan(heldWith(node)));
  }

  private List<Node> heldWith(Node node) {
    String token = node.status().token();
    return token.isEmpty()
        ? List.of(node)
        : nodes.open().stream().filter(other -> other.status().token().equals(token)).toList();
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
        named.forEach(each -> timetable.after(each, Duration.ZERO));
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

  /** Some time has passed. Returns the failure if what must be recorded cannot be. */
  Optional<Failure> tick() {
    running.forEach(
        (node, task) -> {
          Duration elapsed = Duration.between(task.began, clock.instant());
          if (elapsed.compareTo(task.nextProgress) >= 0) {
            task.nextProgress = task.nextProgress.plus(PROGRESS_EVERY);
            task.change.ifPresent(change -> listener.stillRunning(node.address, change, elapsed));
          }
        });
    if (mode == Mode.RUN && nodes.isAtRest()) {
      edit.end();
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
      due = timetable.scheduler.start();
      due.forEach(
          batch -> started.add(batch.stream().flatMap(node -> begin(node).stream()).toList()));
    } while (!due.isEmpty() || (revision.isPresent() && verdicts.judge(config())));

    return started;
  }

  private Optional<Task> begin(Node node) {
    Task task = taskFor(node).orElse(null);
    if (task == null) {
      timetable.scheduler.finish(node);
      return Optional.empty();
    }
    node.busy = true;
    node.stale = false;
    node.triedHarmless = false;
    if (node.awaitsVerdict()) {
      nodes.setPlanning(node, true);
    }
    running.put(node, new Running(task, clock.instant()));
    return Optional.of(task);
  }

  private Optional<Task> taskFor(Node node) {
    Task.Entry entry =
        new Task.Entry(
            node.address,
            node.type,
            node.block,
            node.options,
            !node.waiters.isEmpty() || node.hasOtherUsers,
            node.failures,
            protections.unrecorded(node));
    if (!node.instructions.isEmpty()) {
      nodes.markPending(node);
      return Optional.of(new Task.Serve(entry, revision.orElseThrow(), node.instructions.remove()));
    }
    Optional<Step> step = node.steps.stream().findFirst();
    if (step.filter(next -> next.waiting > 0).isPresent()) {
      return Optional.empty();
    }
    boolean applies = step.filter(next -> next.kind == Step.Kind.APPLY).isPresent();
    if (applies ? node.isBehind() : step.isEmpty() && !node.isReady()) {
      nodes.setPlanning(node, false);
      nodes.replan(List.of(node));
      verdicts.invalidate();
      return Optional.empty();
    }
    return Optional.of(
        new Task.Converge(
            entry,
            revision.orElseThrow(),
            node.isBehind(),
            followsAChange(node),
            nodes.isInUse(node),
            mode != Mode.RUN || node.inputsRead || node.isBehind() || node.prerequisites.isEmpty(),
            step.map(next -> new Task.Clearance(next.kind, next.plan, next.approved)),
            node.forgotten));
  }

  private static boolean followsAChange(Node node) {
    return node.isBehind()
        && node.block.filter(Block::isData).isPresent()
        && node.prerequisites.stream().anyMatch(other -> !other.isDone() && other.willChange);
  }

  /** Returns how long it is until {@link #start} may have more, if no event comes first. */
  Optional<Duration> nextTimer() {
    return timetable.scheduler.nextTimer();
  }

  boolean isIdle() {
    return timetable.scheduler.isIdle() && !verdicts.isDue();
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
  void changing(String address, Change step) {
    Node node = nodes.get(address);
    Running task = requireNonNull(running.get(node));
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
  void made(String address, Change step, Duration took) {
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
  void converged(String address, Outcome outcome, Set<String> sensitive, boolean watched) {
    Node node = nodes.get(address);
    node.watched = watched;
    Status status =
        node.perpetualDiff
            .after(outcome)
            .map(why -> Status.of(Phase.UNSETTLED, why))
            .orElse(Status.of(Phase.OK, ""));
    looked(address, new Values.Latest(outcome.result().orElseThrow().state(), sensitive), status);
  }

  /** The node has a value, and needs no change. */
  void looked(String address, Values.Latest latest, Status status) {
    Node node = nodes.get(address);
    boolean differs = values.put(address, latest);
    // What has been cleared reads its inputs again when its turn comes.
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
      // Until its deposed object has gone, it has not got past a failure to delete that.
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

  /** The first half of a replacement has been made, or was not needed after all. */
  void deletedFirst(String address) {
    Node node = nodes.get(address);
    if (node.stale) {
      end(node, Node.PENDING);
    } else {
      finish(node, Phase.PENDING);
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
  void proposed(String address, ResourcePlan plan, Optional<Values.Latest> latest, boolean edited) {
    Node node = nodes.get(address);
    Running task = requireNonNull(running.get(node));
    if (node.stale || task.task.revision().superseded().isCancelled()) {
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
    Proposal next = Proposal.of(node, plan, edited, task.began);
    boolean isNews =
        !node.awaitsVerdict() || !node.proposal().orElseThrow().digest().equals(next.digest());
    node.willChange = !plan.changes().isEmpty() || followsAChange(node);
    node.inputsRead |= node.isBehind();
    List<Node> others = isNews ? heldWith(node) : List.of();
    finish(node, Phase.PENDING);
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
  void missing(String address) {
    Node node = nodes.get(address);
    node.inputsRead = true;
    nodes.replan(node.prerequisites.stream().filter(Node::isDone).toList());
    end(node, Node.PENDING);
  }

  /** A collection has other keys than the configuration in force has instances for. */
  void expanded(String address, Set<String> keys) {
    Node node = nodes.get(address);
    try {
      if (requireNonNull(running.get(node)).task.revision().superseded().isCancelled()
          || node.stale
          || (!edit.isSuspended()
              && enforce(config().withKeys(Address.resource(address), keys), false))) {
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
    node.forgotten = approval.or(() -> node.forgotten);
    end(node, Node.PENDING);
  }

  /** The resource is no longer managed. */
  void removed(String address) {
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
    finish(node, Phase.OK);
    nodes.drop(node);
  }

  void held(String address, Held held) {
    Node node = nodes.get(address);
    if (held.reason() == Held.Reason.WAITING) {
      pause(node, Status.of(held), Phase.WAITING, held.recheck());
    } else {
      stuck(node, Status.of(held));
    }
  }

  void failed(String address, Failure failure, String message) {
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
      finish(node, result);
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

  private boolean end(Node node, Status status) {
    return end(node, status, status.phase());
  }

  /**
   * Ends a pass that leaves no plan, and returns whether its outcome stands. It does not if its
   * inputs changed meanwhile.
   */
  private boolean end(Node node, Status status, Phase result) {
    finish(node, result);
    boolean stands = !node.stale && status.phase() != Phase.PENDING;
    List<Node> others = node.awaitsVerdict() ? heldWith(node) : List.of();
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

  private void finish(Node node, Phase result) {
    timetable.scheduler.finish(node);
    Running task = requireNonNull(running.remove(node));
    node.busy = false;
    if (task.change.isPresent()) {
      node.mayUse = Set.of();
    }
    nodes.setPlanning(node, false);
    verdicts.ended(node);
    if (result != Phase.PENDING) {
      monitor.pass(node.type, result, Duration.between(task.began, clock.instant()));
    }
  }
}
