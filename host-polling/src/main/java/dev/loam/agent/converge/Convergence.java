package dev.loam.agent.converge;

import dev.loam.agent.config.Config;
import dev.loam.agent.state.State;
import dev.loam.agent.state.Status;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Batch;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.value.Durations;
import dev.loam.monitoring.Monitor;
import dev.loam.reconciler.Held;
import dev.loam.reconciler.Phase;
import dev.loam.reconciler.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** One agent at work on one state file: a plan, an apply, or a run until it is stopped. */
public final class Convergence implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(250);
  private static final Duration PROGRESS_EVERY = Duration.ofSeconds(10);

  final Cancellation abort = new Cancellation();
  final Graph graph;
  final Providers providers;
  final Monitor monitor;
  private final State state;
  private final Listener listener;
  private final Map<Pass, Duration> nextProgress = new ConcurrentHashMap<>();
  private final Set<String> warned = ConcurrentHashMap.newKeySet();
  private volatile boolean healthy = true;
  private Optional<Config> incoming = Optional.empty();

  /** Prepares an agent. The caller closes the state. */
  public Convergence(
      Mode mode,
      Settings settings,
      Config config,
      State state,
      Map<String, String> environment,
      Listener listener,
      Monitor monitor) {
    this.state = state;
    this.listener = listener;
    this.monitor = monitor;
    providers = new Providers(environment);
    graph = new Graph(mode, settings, config, state, listener, new Scheduler<>(this::pass));
  }

  /** Starts a call that hides every sensitive variable, since a provider can come by any. */
  Call newCall() {
    return new Call(abort).hiding(graph.config.secrets());
  }

  private void pass(Node node, Optional<Batch> batch) {
    if (!graph.begin(node)) {
      batch.ifPresent(Batch::leave);
      return;
    }
    Pass pass = new Pass(this, node, batch);
    nextProgress.put(pass, PROGRESS_EVERY);
    try {
      pass.run();
    } finally {
      nextProgress.remove(pass);
    }
  }

  /**
   * Works until there is nothing more to do, or under {@code run} until {@code stop}.
   *
   * @param reloads is asked several times a second for a new configuration
   * @param started is run once the first configuration is in force
   * @return how each resource stands
   */
  public Map<String, Status> run(
      Cancellation stop, Supplier<Optional<Config>> reloads, Runnable started)
      throws InterruptedException {
    // A status left by an earlier agent must not hide the same news from this one's user.
    state
        .statuses()
        .forEach(
            (address, status) -> {
              if (!status.isHeld(Held.Reason.NEEDS_APPROVAL)) {
                state.setStatus(address, Status.of(Phase.PENDING, ""));
              }
            });
    load(graph.config);
    monitor.ready(new Report());
    started.run();
    try {
      while (!isOver(stop)) {
        reportProgress();
        tick(reloads);
      }
    } finally {
      if (stop.isCancelled() && !nextProgress.isEmpty()) {
        listener.notice(
            "Stopping. Waiting up to "
                + Durations.print(graph.settings.drain())
                + " for "
                + nextProgress.size()
                + " running, then cancelling.");
      }
      graph.scheduler.drain(graph.settings.drain(), abort);
    }
    graph
        .protections
        .recordWhatCan()
        .ifPresent(
            failure -> {
              throw failure;
            });
    Outputs.publish(graph, this::warnOnce);
    return graph.statuses();
  }

  /** Waits up to one tick. */
  private boolean isOver(Cancellation stop) throws InterruptedException {
    if (graph.mode == Mode.RUN) {
      graph.recheckCreated();
      return stop.await(TICK);
    }
    return (graph.scheduler.awaitIdle(TICK) && !graph.recheckCreated()) || stop.isCancelled();
  }

  private boolean load(Config config) {
    config.warnings().forEach(this::warnOnce);
    return graph.load(config);
  }

  private void tick(Supplier<Optional<Config>> reloads) {
    graph
        .protections
        .recordWhatCan()
        .ifPresent(failure -> failure.errors().forEach(this::warnOnce));
    healthy = state.flush() && hasItsFiles();
    try {
      state.newApprovals().forEach(graph::hurry);
      if (graph.mode == Mode.RUN) {
        Outputs.publish(graph, this::warnOnce);
      }
    } catch (Failure e) {
      e.errors().forEach(this::warnOnce);
    }
    try {
      Optional<Config> earlier = incoming;
      incoming = reloads.get().or(() -> earlier);
      if (incoming.isPresent() && load(incoming.get())) {
        incoming = Optional.empty();
        listener.notice("Reloaded the configuration.");
      }
    } catch (Failure e) {
      incoming = Optional.empty();
      graph.removalGuard.suspend(true);
      listener.warning("The last good configuration stays in force. " + e.getMessage());
    }
  }

  private boolean hasItsFiles() {
    try {
      state.checkLock();
      return true;
    } catch (Failure e) {
      e.errors().forEach(this::warnOnce);
      return false;
    }
  }

  private void reportProgress() {
    nextProgress.forEach(
        (pass, due) -> {
          if (pass.elapsed().compareTo(due) >= 0
              && nextProgress.replace(pass, due, due.plus(PROGRESS_EVERY))) {
            pass.reportProgress();
          }
        });
  }

  void warnOnce(Diagnostic warning) {
    if (warned.size() > 10_000) {
      warned.clear();
    }
    if (warned.add(warning.toString())) {
      listener.warning(warning.toString());
    }
  }

  @Override
  public void close() {
    graph.scheduler.stop();
    graph.nodes().forEach(node -> node.watch.close());
    providers.close();
  }

  private final class Report implements Monitor.Subject {
    @Override
    public boolean isHealthy() {
      return healthy;
    }

    @Override
    public List<Phase> resources() {
      return state.statuses().values().stream().map(Status::phase).toList();
    }

    @Override
    public int backlog() {
      return graph.scheduler.backlog();
    }
  }
}
