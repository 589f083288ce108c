package dev.loam.agent.converge;

import static java.util.stream.Collectors.joining;

import dev.loam.agent.config.Block;
import dev.loam.agent.config.ProviderBlock;
import dev.loam.agent.state.StateView;
import dev.loam.agent.state.Status;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Batch;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.redaction.Redactor;
import dev.loam.reconciler.Adoption;
import dev.loam.reconciler.Cause;
import dev.loam.reconciler.Change;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.DesiredState;
import dev.loam.reconciler.Held;
import dev.loam.reconciler.Outcome;
import dev.loam.reconciler.Phase;
import dev.loam.reconciler.Reconciler;
import dev.loam.reconciler.ResourceRecord;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One look at one node: it hands the node to the reconciler, and the outcome to the graph. */
final class Pass {
  private static final Logger LOG = LoggerFactory.getLogger(Pass.class);

  private final Convergence agent;
  private final Graph graph;
  private final Node node;
  private final Optional<Block> block;
  private final Call call;
  private final long began = System.nanoTime();
  private volatile @Nullable Change running;
  boolean skipsItsTurn;
  private Phase result = Phase.OK;

  Pass(Convergence agent, Node node, Optional<Batch> batch) {
    this.agent = agent;
    this.graph = agent.graph;
    this.node = node;
    block = node.block;
    call = agent.newCall().inBatch(batch.orElse(null));
    node.options.timeout().ifPresent(call::timeout);
  }

  void run() {
    try {
      if (block.isEmpty()) {
        remove();
      } else if (block.get().isData()) {
        readData(block.get());
      } else {
        reconcile(block.get());
      }
    } catch (Held held) {
      result = held.phase();
      if (graph.mode != Mode.RUN && held.phase() == Phase.HELD) {
        held.change().ifPresent(change -> graph.listener.held(node.address, change));
      }
      graph.held(node, held);
    } catch (RuntimeException | Error e) {
      result = Phase.FAILED;
      Failure failure =
          e instanceof Failure known ? known : Failure.ifOutOfMemory(e).orElseGet(() -> bug(e));
      graph.failed(node, failure, describe(failure));
    } finally {
      leaveBatch();
    }
    call.warnings().stream()
        .map(warning -> block.map(declared -> declared.body().locate(warning)).orElse(warning))
        .forEach(agent::warnOnce);
    agent.monitor.pass(node.type, result, elapsed());
  }

  private Failure bug(Throwable thrown) {
    LOG.error("Loam itself failed on {}", node.address, thrown);
    return Failure.of("Loam itself failed", thrown.getClass().getName() + "; the log says where");
  }

  /** Says how long a change has been running, if one is. */
  void reportProgress() {
    Change change = running;
    if (change != null) {
      graph.listener.stillRunning(node.address, change, elapsed());
    }
  }

  Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - began);
  }

  private void readData(Block data) {
    Values values = new Values(graph, call, Map.of());
    Value config = data.body().evaluate(values);
    node.sensitive = data.body().sensitive(values);
    Value result = Value.unknown(data.body().schema().type());
    if (graph.mode != Mode.PLAN || (config.isWhollyKnown() && !graph.followsAChange(node))) {
      try (ConfiguredProvider provider = agent.providers.acquire(data.provider(), values, call)) {
        provider.lifecycle().validate(Category.DATA_SOURCE, new Request(data.type(), config), call);
        result = provider.lifecycle().readData(new Request(data.type(), config), call);
      }
    }
    graph.succeeded(node, result, false, Status.of(Phase.OK, ""));
  }

  private void reconcile(Block resource) {
    Values values = new Values(graph, call, Map.of());
    DesiredState desired = resource.desired(values);
    node.sensitive = desired.policy().sensitive();
    try (ConfiguredProvider provider = agent.providers.acquire(resource.provider(), values, call);
        Redactor unused = Redactor.open(call.secrets())) {
      Reconciler reconciler = NodeHost.reconciler(agent, node, provider, call, this::permit);
      boolean looksOnly = graph.mode == Mode.PLAN || resource.options().noop();
      adopt(reconciler, Optional.of(desired));
      if (looksOnly) {
        Change change =
            resource.options().noop() ? reconciler.compare(desired) : reconciler.plan(desired);
        if (!resource.options().noop()) {
          reconciler
              .planDeposed()
              .ifPresent(old -> graph.listener.planned(node.address, old, false));
        }
        look(change, resource.options().noop());
        return;
      }
      if (graph.mayRetire(node)) {
        reconciler.deleteDeposed().ifPresent(this::retired);
      }
      Outcome outcome = reconciler.converge(desired);
      boolean changed = finish(outcome.change());
      var unusedUnlessHeld = reconciler.planDeposed();
      Status status =
          node.perpetualDiff
              .after(outcome)
              .map(why -> Status.of(Phase.UNSETTLED, why))
              .orElse(Status.of(Phase.OK, ""));
      result = status.phase();
      boolean lookAgain =
          graph.mode == Mode.RUN
              && node.watch.follow(provider, outcome.instance(), changed, () -> graph.wake(node));
      graph.succeeded(node, outcome.instance().state(), changed, status);
      if (lookAgain) {
        graph.wake(node);
      }
    }
  }

  /**
   * Returns the object that a person says an interrupted create made, or that an import entry has
   * yet to adopt.
   */
  Optional<String> importId(Node of) {
    Optional<ResourceRecord> record = graph.record(of);
    return record
        .flatMap(ResourceRecord::outcomeToken)
        .flatMap(graph.state::approval)
        .map(StateView.Approval::importId)
        .filter(id -> !id.isEmpty())
        .or(
            () ->
                of.block
                    .flatMap(Block::importId)
                    .filter(id -> record.filter(ResourceRecord::hasHistory).isEmpty()));
  }

  private void retired(Change change) {
    agent.monitor.change(node.type, change.action().verb());
    if (!node.replaced) {
      graph.listener.finished(node.address, change, elapsed());
    }
  }

  private void look(Change change, boolean noop) {
    boolean differs = change.action() != Change.Action.NONE;
    if (noop && change.before().isNull() && graph.hasUsers(node)) {
      throw Held.unconditionally(
          Held.Reason.ABSENT,
          "It is no-op and does not exist, so what depends on it cannot go ahead.");
    }
    Status status =
        Status.of(
            Phase.OK,
            differs && noop
                ? "It is no-op, and would otherwise " + change.action().verb() + "."
                : "");
    if (differs
        && (graph.mode != Mode.RUN || !status.equals(graph.state.statuses().get(node.address)))) {
      graph.listener.planned(node.address, change, noop);
    }
    graph.succeeded(node, noop ? change.before() : change.after(), differs && !noop, status);
  }

  private void adopt(Reconciler reconciler, Optional<DesiredState> desired) {
    importId(node)
        .ifPresent(
            id -> {
              Adoption adoption = reconciler.adoption();
              Instance found = adoption.lookUp(id);
              if (node.options.noop() && block.isPresent()) {
                adoption.observe(found);
              } else if (graph.mode == Mode.PLAN) {
                adoption.assume(found, desired);
              } else {
                adoption.adopt(
                    found,
                    block
                        .map(Block::policy)
                        .orElseGet(() -> graph.record(node).orElseThrow().policy()),
                    desired);
              }
              if (!node.options.noop()) {
                graph.listener.imported(node.address);
              }
            });
  }

  private void remove() {
    Optional<ResourceRecord> record = graph.record(node);
    Set<String> used = record.map(stored -> stored.policy().dependsOn()).orElse(Set.of());
    if (record.filter(stored -> stored.removal() != Change.Action.NONE).isEmpty()) {
      record.ifPresent(empty -> graph.state.store(node.address).delete(""));
      graph.removed(node, used);
      return;
    }
    ProviderBlock settings = graph.requireProvider(node);
    node.watch.close();
    try (ConfiguredProvider provider =
        agent.providers.acquire(settings, new Values(graph, call, Map.of()), call)) {
      Reconciler reconciler = NodeHost.reconciler(agent, node, provider, call, this::permit);
      adopt(reconciler, Optional.empty());
      if (graph.mode == Mode.PLAN) {
        graph.listener.planned(node.address, reconciler.planRemoval(), false);
      } else {
        finish(reconciler.remove());
      }
    }
    graph.removed(node, used);
  }

  private boolean finish(Change change) {
    running = null;
    graph.state.spendApprovals(node.address);
    if (change.action() != Change.Action.NONE) {
      graph.made(node, change.action());
      graph.listener.finished(node.address, change, elapsed());
      agent.monitor.change(node.type, change.action().verb());
    }
    return change.action() != Change.Action.NONE;
  }

  private void permit(Change change, boolean approved) {
    // These are steps of a removal or a replacement, which has had its turn and been announced.
    if (change.action() == Change.Action.RETIRE
        || (block.isEmpty() && change.cause() != Cause.REMOVAL)) {
      return;
    }
    skipsItsTurn = approved;
    if (change.action() == Change.Action.REPLACE && !node.options.createBeforeDestroy()) {
      Cascade.clearTheWay(agent, this, node, change, this::leaveBatch);
    } else if (change.action() == Change.Action.REPLACE) {
      awaitTurn(change.token(), "replaced", 1);
    } else if (block.isEmpty()) {
      awaitTurn(change.token(), RemovalGuard.fate(change.action()), 1);
    }
    graph.changing(node, change);
    running = change;
    graph.listener.started(node.address, change);
  }

  /** Under {@code run}, holds a removal or a replacement until it has waited or is approved. */
  void awaitTurn(String token, String what, int objects) {
    // An approval that the gate asked for says nothing of the dependants that go with the object.
    if (graph.mode == Mode.RUN && !(skipsItsTurn && objects == 1)) {
      graph.removalGuard.announce(node.address, token, what, objects);
      graph.removalGuard.holdIfTooMany().forEach(graph::hurry);
      graph
          .removalGuard
          .hold(node.address)
          .ifPresent(
              held -> {
                throw held;
              });
    }
  }

  private void leaveBatch() {
    call.batch().ifPresent(Batch::leave);
    call.inBatch(null);
  }

  private String describe(Failure failure) {
    String message =
        failure.errors().stream()
            .map(
                error ->
                    error.path().isRoot() || block.isEmpty()
                        ? error
                        : block.get().body().locate(error))
            .map(Diagnostic::toString)
            .collect(joining("\n"));
    return Redactor.redact(message, call.secrets())
        + graph
            .record(node)
            .flatMap(ResourceRecord::intent)
            .map(
                intent ->
                    intent.failed()
                        ? "\n"
                            + "Its provider cannot say whether it made the object even so. Check"
                            + " that before you apply again."
                        : "\n"
                            + "The object may exist even so. It is not created again until that"
                            + " is settled.")
            .orElse("");
  }
}
