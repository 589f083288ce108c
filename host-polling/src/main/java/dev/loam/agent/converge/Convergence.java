package dev.loam.agent.converge;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.Block;
import dev.loam.agent.config.Config;
import dev.loam.agent.state.State;
import dev.loam.agent.state.StateView;
import dev.loam.agent.state.Status;
import dev.loam.engine.lifecycle.Batch;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Cancellation;
import dev.loam.engine.lifecycle.Diagnostic;
import dev.loam.engine.lifecycle.Failure;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.reconcile.ConfiguredProvider;
import dev.loam.engine.reconcile.Held;
import dev.loam.engine.reconcile.Reconciler;
import dev.loam.engine.reconcile.ResourceRecord;
import dev.loam.engine.reconcile.Scheduler;
import dev.loam.engine.reconcile.StoredObject;
import dev.loam.engine.value.Durations;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.Suggestion;
import dev.loam.monitoring.Monitor;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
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
   * @return how each resource stands
   */
  public Map<String, Status> run(Cancellation stop, Supplier<Optional<Config>> reloads)
      throws InterruptedException {
    // A status left by an earlier agent must not hide the same news from this one's user.
    state
        .statuses()
        .forEach(
            (address, status) -> {
              if (!status.isHeld(Held.Reason.NEEDS_APPROVAL)) {
                state.setStatus(address, Status.of(Status.Phase.PENDING, ""));
              }
            });
    load(graph.config());
    monitor.ready(new Report());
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
    publishOutputs();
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

  /** Adopts an existing object as a resource of the configuration, and changes nothing else. */
  public void adopt(String address, String id) {
    adopt(address, (reconciler, provider) -> reconciler.lookUp(id));
  }

  /**
   * Takes over every object of a Terraform state as it is stored, or none if the configuration
   * lacks any.
   */
  public void adopt(Map<String, StoredObject> objects) {
    List<String> missing =
        objects.keySet().stream()
            .filter(address -> !graph.config().blocks().containsKey(address))
            .toList();
    if (!missing.isEmpty()) {
      throw Failure.of(
          "Nothing imported",
          "The configuration lacks "
              + String.join(", ", missing)
              + ", which the next apply would then destroy. Add them, or take them out of the"
              + " Terraform state.");
    }
    // In order, since a provider's settings may refer to a resource. One that is there already is
    // from an earlier try.
    graph.config().blocks().values().stream()
        .filter(
            block ->
                objects.containsKey(block.address())
                    && !state.records().containsKey(block.address()))
        .forEach(
            block -> {
              StoredObject object = requireNonNull(objects.get(block.address()));
              adopt(
                  block.address(),
                  (reconciler, provider) ->
                      object.open(provider.lifecycle(), block.type(), new Call()));
              if (object.tainted()) {
                ResourceRecord record = requireNonNull(state.records().get(block.address()));
                state
                    .slot(block.address())
                    .claim(
                        record.withCurrent(record.current().map(StoredObject::taint)),
                        "marked for replacement");
              }
              listener.imported(block.address());
            });
  }

  private void adopt(String address, BiFunction<Reconciler, ConfiguredProvider, Instance> find) {
    Block block = graph.config().blocks().get(address);
    if (block == null || block.isData()) {
      throw Failure.of(
          "Cannot import " + address,
          "It is not a resource in the configuration; add it first."
              + Suggestion.among(graph.config().blocks().keySet(), address));
    }
    Call call = new Call();
    Node node = new Node(address, block.type());
    try (ConfiguredProvider provider =
        providers.acquire(block.provider(), new Values(graph, call, Map.of()), call)) {
      Reconciler reconciler =
          new Pass(this, node, Optional.empty()).reconciler(provider, node, call);
      reconciler.adopt(find.apply(reconciler, provider), block.policy());
    }
    state.clearStatus(address);
  }

  private boolean load(Config config) {
    config.warnings().forEach(this::warnOnce);
    return graph.load(config);
  }

  private void tick(Supplier<Optional<Config>> reloads) {
    healthy = state.flush();
    try {
      state.newApprovals().forEach(graph::hurry);
      if (graph.mode == Mode.RUN) {
        publishOutputs();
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
      graph.patience.suspend(true);
      listener.warning("The last good configuration stays in force. " + e.getMessage());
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

  /** An output keeps its last value while what it refers to has none. */
  private void publishOutputs() {
    Map<String, StateView.OutputValue> latest = new TreeMap<>(state.outputs());
    latest.keySet().retainAll(graph.config().outputs().keySet());
    graph
        .config()
        .outputs()
        .forEach(
            (name, output) -> {
              try {
                boolean wasSensitive = output.isSensitive(state.records());
                Value value = output.evaluate(new Values(graph, new Call(), Map.of()));
                if (value.isWhollyKnown()) {
                  latest.put(
                      name,
                      new StateView.OutputValue(
                          Json.parse(Json.print(value)),
                          wasSensitive || output.isSensitive(state.records())));
                }
              } catch (Failure | IllegalArgumentException e) {
                warnOnce(
                    Diagnostic.warning(
                        "Output " + name + " has no value",
                        String.valueOf(e.getMessage()),
                        AttributePath.ROOT));
              }
            });
    state.setOutputs(latest);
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
    public Map<String, Long> resources() {
      Map<String, Long> counts = new TreeMap<>();
      Arrays.stream(Status.Phase.values()).forEach(phase -> counts.put(phase.label(), 0L));
      state
          .statuses()
          .values()
          .forEach(status -> counts.merge(status.phase().label(), 1L, Long::sum));
      return counts;
    }

    @Override
    public int backlog() {
      return graph.scheduler.backlog();
    }
  }
}
