package dev.loam.agent.converge.graph;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.reference.Address;
import dev.loam.agent.converge.edit.Edit;
import dev.loam.agent.converge.edit.Verdicts;
import dev.loam.agent.converge.node.Node;
import dev.loam.agent.converge.node.Nodes;
import dev.loam.agent.converge.node.Protections;
import dev.loam.agent.converge.node.Timetable;
import dev.loam.agent.converge.work.Mode;
import dev.loam.agent.converge.work.Settings;
import dev.loam.agent.converge.work.Task;
import dev.loam.agent.converge.work.Time;
import dev.loam.agent.converge.work.Values;
import dev.loam.agent.converge.work.Workers;
import dev.loam.agent.state.Approval;
import dev.loam.agent.state.Approvals;
import dev.loam.agent.state.Instruction;
import dev.loam.agent.state.State;
import dev.loam.agent.state.Status;
import dev.loam.agent.state.Takeover;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.monitoring.Monitor;
import dev.loam.reconciler.change.Phase;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The state machine that decides which resources get a pass, and when. One thread calls it. Its
 * methods are events, which come from the configuration, from timers and from workers, and {@link
 * #start} returns the tasks that follow from them. It never blocks on a worker, and never calls a
 * provider.
 *
 * <p>A pass makes a harmless change at once if nothing could have to come before it. Any other plan
 * it leaves with its node, and what depends on the node is then planned from the planned values.
 * When nothing more can be planned, the {@code Judge} clears those plans, and each of their steps
 * gets a task.
 */
public final class Graph {
  /** Takes the events that come from tasks. */
  public final Outcomes outcomes;

  private final Mode mode;
  private final State state;
  private final Values values;
  private final Timetable timetable;
  private final Edit edit;
  private final Protections protections;
  private final Nodes nodes;
  private final Reload reload;
  private final Verdicts verdicts;
  private final Tasks tasks;
  private Optional<Task.Revision> revision = Optional.empty();

  public Graph(Workers workers, Settings settings, Monitor monitor, Time time) {
    mode = workers.mode;
    state = workers.state;
    values = workers.values;
    InstantSource clock = time.clock();
    timetable = new Timetable(mode, settings, time);
    edit = new Edit(workers, settings, clock);
    protections = new Protections(state);
    nodes = new Nodes(state, workers.listener, timetable);
    verdicts = new Verdicts(workers, nodes, edit, timetable, clock);
    reload = new Reload(workers, nodes, timetable, edit, protections);
    tasks = new Tasks(workers, nodes, timetable, verdicts, protections, monitor, clock);
    outcomes = new Outcomes(workers, nodes, timetable, verdicts, edit, tasks, monitor);
  }

  // Events from outside

  /**
   * Puts a configuration in force, unless a move has to wait for a running task.
   *
   * @param commit gives its Git commit, or an empty text
   * @throws Failure if it is refused, and then nothing has changed
   */
  public boolean load(Config read, Supplier<String> commit) {
    return enforce(revision.map(last -> read.withKeysOf(last.config())).orElse(read), commit, true);
  }

  private boolean enforce(Config given, Supplier<String> commit, boolean planAgain) {
    Config next = given.withImpliedMoves(state.records().keySet());
    boolean loaded = reload.load(next, planAgain);
    if (loaded) {
      next.moves().keySet().forEach(values::remove);
      supersede(next, commit);
    }
    return loaded;
  }

  /** The configuration on disk cannot be used, so the edit destroys nothing until it can. */
  public void refused(Failure why) {
    if (!edit.isSuspended()) {
      edit.suspend(true);
      supersede(config(), commit());
      nodes.replan(
          nodes.open().stream()
              .filter(node -> !node.steps.isEmpty() && Edit.includes(node))
              .toList());
    }
    state
        .statuses()
        .set(
            Status.CONFIGURATION,
            Status.of(
                Phase.FAILED, "The last good configuration stays in force. " + why.getMessage()));
  }

  private Supplier<String> commit() {
    return revision.orElseThrow().commit();
  }

  private void supersede(Config next, Supplier<String> commit) {
    revision.ifPresent(last -> last.superseded().cancel());
    revision = Optional.of(new Task.Revision(next, state, commit));
    verdicts.invalidate();
  }

  /** People have given or withdrawn approvals. All that those cover is planned again. */
  public void answered(Approvals.News news) {
    Set<String> tokens = news.given().stream().map(Approval::token).collect(Collectors.toSet());
    Set<Node> affected = new LinkedHashSet<>();
    news.given().forEach(approval -> nodes.find(approval.address()).ifPresent(affected::add));
    nodes.open().stream()
        .filter(node -> tokens.contains(node.status().token()))
        .forEach(affected::add);
    affected.removeIf(node -> !node.steps.isEmpty());
    for (String address : news.noLongerApproved()) {
      nodes
          .find(address)
          .ifPresent(
              node -> {
                node.approved = Optional.empty();
                affected.add(node);
              });
    }
    nodes.replan(affected);
  }

  /** The policy has new rules, by which every plan and every object is judged again. */
  public void policyChanged() {
    nodes.replan(List.copyOf(nodes.open()));
    nodes.all().stream()
        .filter(Node::isDone)
        .forEach(node -> timetable.scheduler.check(node, node.lane));
  }

  /** Something has been paused or resumed. */
  public void pausesChanged() {
    nodes.replan(
        nodes.open().stream().filter(node -> node.status().phase() == Phase.PAUSED).toList());
  }

  /**
   * An earlier agent has left outcomes. Returns warnings of duplicates, and leaves those that must
   * wait for a task.
   */
  public List<String> settle(List<Takeover.Late> outcomes) {
    List<String> warnings = new ArrayList<>();
    for (Takeover.Late late : outcomes) {
      Optional<Node> node = nodes.find(late.address());
      if (node.map(found -> !found.busy).orElse(!edit.isSuspended())) {
        state.takeover().settle(late).ifPresent(warnings::add);
        // With no node, its resource has been removed meanwhile, and so its object must go.
        node.ifPresentOrElse(
            found -> nodes.replan(nodes.heldWith(found)), () -> enforce(config(), commit(), true));
      }
    }
    verdicts.invalidate();
    return warnings;
  }

  /** A person has given a command. */
  public void instructed(Instruction instruction) {
    Optional<Node> node = nodes.find(instruction.address());
    if (instruction.verb() == Instruction.Verb.CATCH_UP) {
      state.answer(instruction, Optional.empty());
      return;
    }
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
  public Config config() {
    return revision.orElseThrow().config();
  }

  /** A provider says that an object may have changed. */
  public void wake(String address) {
    nodes
        .find(address)
        .filter(node -> node.busy || node.status().phase() == Phase.OK)
        .ifPresent(timetable::answerEvent);
  }

  /** A {@code for_each} or a {@code count} has been evaluated, and its keys have changed. */
  public void expanded(String address, Set<String> keys) {
    Node node = nodes.get(address);
    try {
      if (tasks.isOutOfDate(node)
          || (!edit.isSuspended()
              && enforce(config().withKeys(Address.resource(address), keys), commit(), false))) {
        outcomes.end(node, Node.PENDING);
      } else if (outcomes.end(
          node,
          Status.of(Phase.WAITING, "Its instances change once the configuration can be loaded."))) {
        timetable.after(node, Duration.ofSeconds(1));
      }
    } catch (Failure failure) {
      outcomes.failed(address, failure, failure.getMessage());
    }
  }

  /** Does the periodic work. Returns the failure if a change of protection could not be written. */
  public Optional<Failure> tick() {
    tasks.reportProgress();
    if (mode == Mode.RUN && nodes.isAtRest()) {
      edit.end();
    }

    return protections.recordWhatCan();
  }

  // Commands out

  /**
   * Returns the tasks that start now. A list of several is a batch. Each must end with one of the
   * {@link Outcomes}.
   */
  public List<List<Task>> start() {
    List<List<Task>> started = new ArrayList<>();
    List<List<Node>> due;
    do {
      due = timetable.scheduler.start();
      due.forEach(
          batch ->
              started.add(
                  batch.stream()
                      .flatMap(node -> tasks.begin(node, revision.orElseThrow()).stream())
                      .toList()));
    } while (!due.isEmpty() || (revision.isPresent() && verdicts.judge(config())));

    return started;
  }

  /** Returns how long it is until {@link #start} may have more, if no event comes first. */
  public Optional<Duration> nextTimer() {
    return timetable.scheduler.nextTimer();
  }

  public boolean isIdle() {
    return timetable.scheduler.isIdle() && !verdicts.isDue();
  }

  public int backlog() {
    return timetable.scheduler.backlog();
  }

  public int runningTasks() {
    return tasks.count();
  }

  public Map<String, Status> statuses() {
    return nodes.all().stream()
        .filter(Node::isShown)
        .collect(Collectors.toMap(node -> node.address, Node::status, (a, b) -> a, TreeMap::new));
  }
}
