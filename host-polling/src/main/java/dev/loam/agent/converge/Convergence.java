package dev.loam.agent.converge;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.variable.Inputs;
import dev.loam.agent.converge.graph.Graph;
import dev.loam.agent.converge.node.Node;
import dev.loam.agent.converge.pass.Pass;
import dev.loam.agent.converge.work.GitCommit;
import dev.loam.agent.converge.work.Mode;
import dev.loam.agent.converge.work.Settings;
import dev.loam.agent.converge.work.Task;
import dev.loam.agent.converge.work.Time;
import dev.loam.agent.converge.work.Workers;
import dev.loam.agent.state.Approvals;
import dev.loam.agent.state.Instruction;
import dev.loam.agent.state.State;
import dev.loam.agent.state.Status;
import dev.loam.agent.state.Takeover;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Batch;
import dev.loam.engine.value.Durations;
import dev.loam.monitoring.Monitor;
import dev.loam.policy.PolicyFile;
import dev.loam.reconciler.change.Phase;
import dev.loam.reconciler.schedule.EventLoop;
import dev.loam.reconciler.schedule.Reloader;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One agent at work on one state: a plan, an apply, or a run until it is stopped. The {@link Graph}
 * lives on an event loop, its tasks run on workers, and the caller's thread looks after the files.
 */
final class Convergence implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(250);
  private static final long TICKS_PER_PRUNE = Duration.ofHours(1).dividedBy(TICK);

  private final Settings settings;
  private final Workers workers;
  private final State state;
  private final Monitor monitor;
  private final Graph graph;
  private final Semaphore idle = new Semaphore(0);
  private final EventLoop loop = new EventLoop(this::dispatch);
  private final Consumer<Pass.Event> events;
  private volatile boolean healthy = true;
  private final Inputs inputs;
  private Config config;

  /**
   * A new configuration that cannot be loaded until the passes of the resources that it moves have
   * ended.
   */
  private Optional<Config> incoming = Optional.empty();

  Convergence(Settings settings, Inputs inputs, Config config, Workers workers, Monitor monitor) {
    this.settings = settings;
    this.inputs = inputs;
    this.config = config;
    this.workers = workers;
    this.monitor = monitor;
    state = workers.state;
    graph = new Graph(workers, settings, monitor, Time.REAL);
    events = event -> loop.post(() -> event.tell(graph));
  }

  private Optional<Duration> dispatch() {
    for (List<Task> tasks : graph.start()) {
      Optional<Batch> batch =
          tasks.size() > 1 ? Optional.of(new Batch(tasks.size())) : Optional.empty();
      tasks.forEach(task -> loop.work(() -> new Pass(workers, task, batch, events).run()));
    }
    if (graph.isIdle() && idle.availablePermits() == 0) {
      idle.release();
    }
    return graph.nextTimer();
  }

  /**
   * Works until there is nothing more to do, or until {@code stop}, and returns how each resource
   * stands.
   */
  Map<String, Status> once(Cancellation stop) throws InterruptedException {
    begin();
    try {
      do {
        var unused = idle.tryAcquire(TICK.toMillis(), TimeUnit.MILLISECONDS);
        tick();
      } while (!stop.isCancelled()
          && !state.isOvertaken()
          && !loop.ask(
              () -> {
                var unused = graph.tick();
                return graph.isIdle();
              }));
    } finally {
      drain(stop);
    }
    if (state.isOvertaken()) {
      throw Failure.of(
          "Another agent has taken over",
          "This one did not renew its lease in time. What it had begun is recorded, and nothing"
              + " else was changed.");
    }
    return end();
  }

  /**
   * Works until {@code stop} or until another agent takes over, and runs {@code started} once the
   * first configuration is in force.
   */
  void run(
      Cancellation stop,
      Reloader reloader,
      Supplier<Config> reader,
      Optional<PolicyFile> policy,
      Runnable started)
      throws InterruptedException {
    begin();
    try {
      started.run();
      for (long ticks = 1; !stop.await(TICK) && !state.isOvertaken(); ticks++) {
        tick();
        policy.ifPresent(this::follow);
        reload(reloader, reader);
        if (ticks % TICKS_PER_PRUNE == 0) {
          succeeds(state::pruneAuditLog);
        }
        // A pass that began before a reload may reopen a removed provider, so unused ones are
        // closed at every tick.
        workers
            .unusedProviders(config)
            .forEach(name -> inBackground(() -> workers.closeProvider(name)));
      }
    } finally {
      drain(stop);
    }
    if (!state.isOvertaken()) {
      end();
    }
  }

  private void begin() {
    // Only changes of status are printed, so the statuses of an earlier agent are reset.
    state
        .statuses()
        .all()
        .forEach(
            (address, status) -> {
              if (!config.coverage().leavesAlone(address)) {
                state.statuses().set(address, Node.PENDING);
              }
            });
    succeeds(state::pruneAuditLog);
    load(config);
    monitor.ready(
        new LeaderReport(
            state, () -> healthy, () -> loop.isRunning() ? loop.ask(graph::backlog) : 0));
  }

  private boolean load(Config next) {
    next.warnings().forEach(workers::warnOnce);
    // Looking up a provider may start its plugin, which the loop must not wait for.
    state.records().values().stream()
        .map(record -> record.origin().provider())
        .distinct()
        .forEach(name -> next.provider(name).ifPresent(block -> block.source().schema()));
    // Git is asked at once, since the checkout may have moved on by the time of a change.
    CompletableFuture<String> commit =
        workers.mode == Mode.PLAN
            ? CompletableFuture.completedFuture("")
            : CompletableFuture.supplyAsync(() -> GitCommit.of(inputs));
    boolean loaded = loop.ask(() -> graph.load(next, commit::join));
    if (loaded) {
      config = next;
      List<Runnable> unwatching = next.moves().keySet().stream().map(workers::unwatch).toList();
      inBackground(() -> unwatching.forEach(Runnable::run));
    }
    return loaded;
  }

  private void inBackground(Runnable work) {
    loop.post(() -> loop.work(work));
  }

  private void tick() {
    loop.ask(graph::tick).ifPresent(failure -> failure.errors().forEach(workers::warnOnce));
    boolean writable = state.flush();
    healthy = succeeds(state::checkLock) && writable;
    if (workers.mode != Mode.PLAN && !state.isOvertaken()) {
      succeeds(this::readRequests);
    }
    if (workers.mode == Mode.RUN && healthy) {
      succeeds(() -> Outputs.publish(workers, loop.ask(graph::config)));
    }
  }

  /**
   * Commands are taken first and answered last, so that an answer shows that the rest has been
   * seen.
   */
  private void readRequests() {
    List<Instruction> instructions =
        state.takeInstructions(
            workers.mode == Mode.RUN
                ? EnumSet.allOf(Instruction.Verb.class)
                : Set.of(Instruction.Verb.CATCH_UP));
    try {
      if (state.refreshPauses()) {
        events.accept(Graph::pausesChanged);
      }
      Approvals.News news = state.approvals().refresh();
      if (!news.given().isEmpty() || !news.noLongerApproved().isEmpty()) {
        events.accept(machine -> machine.answered(news));
      }
    } finally {
      instructions.forEach(
          instruction -> events.accept(machine -> machine.instructed(instruction)));
    }
    List<Takeover.Late> late = state.isShared() ? state.takeover().waiting() : List.of();
    if (!late.isEmpty()) {
      loop.ask(() -> graph.settle(late)).forEach(workers.listener::warning);
    }
  }

  private boolean succeeds(Runnable work) {
    try {
      work.run();
      return true;
    } catch (Failure e) {
      e.errors().forEach(workers::warnOnce);
      return false;
    }
  }

  /**
   * This comes before the configuration's reload, so that an edit meets the rules that came with
   * it.
   */
  private void follow(PolicyFile policy) {
    if (policy.reload(workers.listener::notice, workers.listener::warning)) {
      events.accept(Graph::policyChanged);
      state.statuses().clear(Status.POLICY);
    }
    policy
        .refusal()
        .ifPresent(why -> state.statuses().set(Status.POLICY, Status.of(Phase.FAILED, why)));
  }

  private void reload(Reloader reloader, Supplier<Config> reader) {
    try {
      if (reloader.isDue()) {
        incoming = Optional.of(reader.get());
      }
      if (incoming.isPresent() && load(incoming.get())) {
        incoming = Optional.empty();
        workers.listener.notice("Reloaded the configuration.");
      }
    } catch (Failure e) {
      incoming = Optional.empty();
      events.accept(machine -> machine.refused(e));
      if (reloader.refused(e.getMessage())) {
        workers.listener.warning("The last good configuration stays in force. " + e.getMessage());
      }
    }
  }

  private void drain(Cancellation stop) throws InterruptedException {
    // An agent that has been overtaken lets its changes finish, so that it can report them whole.
    while (state.isOvertaken() && !stop.isCancelled() && !loop.finishesWithin(TICK)) {
      var unused = state.flush();
    }
    int running = stop.isCancelled() && loop.isRunning() ? loop.ask(graph::runningTasks) : 0;
    if (running > 0) {
      workers.listener.notice(
          "Stopping. Waiting up to "
              + Durations.print(settings.drain())
              + " for "
              + running
              + " running, then cancelling.");
    }
    loop.drain(settings.drain(), workers.abort);
  }

  private Map<String, Status> end() {
    loop.ask(graph::tick)
        .ifPresent(
            failure -> {
              throw failure;
            });
    Outputs.publish(workers, loop.ask(graph::config));
    return loop.ask(graph::statuses);
  }

  @Override
  public void close() {
    loop.close();
  }
}
