package dev.loam.agent.converge;

import static java.util.stream.Collectors.joining;

import dev.loam.agent.config.Address;
import dev.loam.agent.config.Block;
import dev.loam.agent.config.Config;
import dev.loam.agent.config.Scope;
import dev.loam.agent.state.Instruction;
import dev.loam.agent.state.Status;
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
import dev.loam.reconciler.Watch;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does one task on a worker: it hands a node to the reconciler, and reports to the graph in events.
 */
final class Pass {
  private static final Logger LOG = LoggerFactory.getLogger(Pass.class);

  /** An event, which the graph's own thread handles. */
  interface Event {
    void tell(Graph graph);
  }

  /** Ends a pass before a change that the graph has to clear first. */
  private static final class NotCleared extends RuntimeException {
    private static final long serialVersionUID = 1;
    final transient Event event;

    NotCleared(Event event) {
      super(null, null, false, false);
      this.event = event;
    }
  }

  private final Workers workers;
  private final Task task;
  private final Consumer<Event> events;
  private final Task.Entry node;
  private final String address;
  private final Config config;
  private final Call call;
  private final long began = System.nanoTime();

  Pass(Workers workers, Task task, Optional<Batch> batch, Consumer<Event> events) {
    this.workers = workers;
    this.task = task;
    this.events = events;
    node = task.entry();
    address = node.address();
    config = task.revision().config();
    call = workers.newCall(config, node.options()).inBatch(batch.orElse(null));
  }

  void run() {
    Event end;
    try {
      end =
          task instanceof Task.PlanCascade cascade
              ? planCascade(cascade)
              : task instanceof Task.Serve serve
                  ? serve(serve.request())
                  : converge((Task.Converge) task);
    } catch (NotCleared stopped) {
      end = stopped.event;
    } catch (Held held) {
      end = graph -> graph.held(address, held);
    } catch (RuntimeException | Error e) {
      Failure failure =
          e instanceof Failure known ? known : Failure.ifOutOfMemory(e).orElseGet(() -> bug(e));
      String message = describe(failure);
      end = graph -> graph.failed(address, failure, message);
    } finally {
      leaveBatch();
    }
    call.warnings().stream()
        .map(warning -> node.block().map(block -> block.body().locate(warning)).orElse(warning))
        .forEach(workers::warnOnce);
    events.accept(end);
  }

  private Event serve(Instruction request) {
    leaveBatch();
    Optional<String> refusal = Optional.empty();
    try {
      if (request.verb() == Instruction.Verb.IMPORT) {
        new Importer(workers, config).adopt(address, request.argument());
      } else {
        RecordEdits.make(workers.state, request.verb(), address);
      }
    } catch (Failure e) {
      refusal = Optional.of(Redactor.redact(e.getMessage(), call.secrets()));
    }
    workers.state.answer(request, refusal);
    boolean forgotten = request.verb() == Instruction.Verb.FORGET && refusal.isEmpty();
    return graph ->
        graph.served(
            address, forgotten ? Optional.of("forgotten " + request.id()) : Optional.empty());
  }

  private Event planCascade(Task.PlanCascade cascade) {
    leaveBatch();
    Dependants dependants = new Dependants(workers, task.revision());
    try {
      if (!cascade.others().isEmpty() && dependants.plan(cascade, true).doomed().isEmpty()) {
        return graph -> graph.plannedTogether(address, true);
      }
    } catch (Held | Failure byOneOfThem) {
      return graph -> graph.plannedTogether(address, false);
    }
    Task.CascadePlan plan = dependants.plan(cascade, false);
    return graph -> graph.cascadePlanned(address, plan);
  }

  private Event converge(Task.Converge pass) {
    if (!pass.deleteFirst().doomed().isEmpty()) {
      leaveBatch();
    }
    return node.block()
        .map(
            block ->
                Address.isCollection(address)
                    ? readCollection(block)
                    : block.isData() ? readData(block, pass) : reconcile(block, pass))
        .orElseGet(() -> remove(pass));
  }

  private Event readCollection(Block collection) {
    Value value = collection.body().evaluate(workers.values.scope(config, call, Map.of()));
    Value instances = value.entries().values().iterator().next();
    if (instances.isUnknown() && workers.mode != Mode.PLAN) {
      throw Failure.of(
          "Its instances are not known", "What its for_each or count refers to has no value.");
    }
    if (instances.isUnknown()) {
      workers.listener.deferred(address);
    } else if (!instances
        .entries()
        .keySet()
        .equals(config.coverage().keys().get(Address.resource(address)))) {
      return graph -> graph.expanded(address, instances.entries().keySet());
    }
    return graph ->
        graph.looked(address, new Values.Latest(value, Set.of()), false, Status.of(Phase.OK, ""));
  }

  private Event readData(Block data, Task.Converge pass) {
    Scope scope = workers.values.scope(config, call, Map.of());
    Request request = new Request(data.type(), data.body().evaluate(scope));
    Value result = Value.unknown(data.body().schema().type());
    if (workers.mode != Mode.PLAN || (request.value().isWhollyKnown() && !pass.followsAChange())) {
      try (ConfiguredProvider provider = workers.acquire(node, config, call)) {
        provider.lifecycle().validate(Category.DATA_SOURCE, request, call);
        result = provider.lifecycle().readData(request, call);
      }
    } else {
      workers.listener.deferred(address);
    }
    Values.Latest latest = new Values.Latest(result, data.body().sensitive(scope));
    return graph -> graph.looked(address, latest, false, Status.of(Phase.OK, ""));
  }

  private Event reconcile(Block resource, Task.Converge pass) {
    pass.forgotten()
        .filter(
            token ->
                workers.state.record(address).isEmpty() && workers.state.approval(token).isEmpty())
        .ifPresent(
            token -> {
              throw Held.untilApproved(
                  Held.Reason.NEEDS_APPROVAL,
                  "It was forgotten, and is still in the configuration. Remove it from there,"
                      + " import an object, or approve to go on as with a new resource.",
                  token);
            });
    DesiredState desired = resource.desired(workers.values.scope(config, call, Map.of()));
    Set<String> sensitive = desired.policy().sensitive();
    try (ConfiguredProvider provider = workers.acquire(node, config, call);
        Redactor unused = Redactor.open(call.secrets())) {
      Reconciler reconciler = reconciler(provider, pass);
      adopt(reconciler, Optional.of(desired));
      if (node.options().noop()) {
        return look(reconciler.compare(desired), sensitive);
      }
      if (workers.mode == Mode.PLAN) {
        Change change = reconciler.plan(desired);
        // A dependant that cannot be deleted holds the replacement, as it will in an apply.
        if (change.action() == Change.Action.REPLACE && !pass.clearance().covers(change, false)) {
          return graph -> graph.needsClearance(address, change, false);
        }
        reconciler.planDeposed().ifPresent(old -> workers.listener.planned(address, old, false));
        return look(change, sensitive);
      }
      if (pass.mayDeleteDeposed()) {
        reconciler.deleteDeposed().ifPresent(this::report);
      }
      Outcome outcome = reconciler.converge(desired);
      finish(outcome.change());
      var unusedUnlessHeld = reconciler.planDeposed();
      if (workers.mode != Mode.RUN) {
        return graph -> graph.converged(address, outcome, sensitive, false);
      }
      Watch watch = workers.watch(address);
      boolean lookAgain =
          watch.follow(
              provider,
              outcome.instance(),
              outcome.change().action() != Change.Action.NONE,
              waker(address, events));
      boolean watched = watch.isActive();
      return graph -> {
        graph.converged(address, outcome, sensitive, watched);
        if (lookAgain) {
          graph.wake(address);
        }
      };
    }
  }

  /** This is static so that a watch, which lasts, does not keep the pass and its configuration. */
  private static Runnable waker(String address, Consumer<Event> events) {
    return () -> events.accept(graph -> graph.wake(address));
  }

  private Reconciler reconciler(ConfiguredProvider provider, Task.Converge pass) {
    return NodeHost.reconciler(workers, task.revision(), node, provider, call, new Steps(pass));
  }

  private Event look(Change change, Set<String> sensitive) {
    boolean noop = node.options().noop();
    boolean differs = change.action() != Change.Action.NONE;
    if (noop && change.before().isNull() && node.hasDependants()) {
      throw Held.unconditionally(
          Held.Reason.ABSENT,
          "It is no-op and does not exist, so what depends on it cannot go ahead. Create the"
              + " object, or turn noop off.");
    }
    Status status =
        Status.of(
            Phase.OK,
            differs && noop
                ? "It is no-op, and would otherwise " + change.action().verb() + "."
                : "");
    if (differs
        && (workers.mode != Mode.RUN || !status.equals(workers.state.statuses().get(address)))) {
      workers.listener.planned(address, change, noop);
    }
    Values.Latest latest =
        new Values.Latest(
            noop ? change.before() : change.after(),
            sensitive,
            Optional.of(change.before()).filter(before -> differs && !noop && before.isPresent()));
    return graph -> graph.looked(address, latest, differs && !noop, status);
  }

  private void adopt(Reconciler reconciler, Optional<DesiredState> desired) {
    workers
        .importId(node)
        .ifPresent(
            id -> {
              Adoption adoption = reconciler.adoption();
              Instance found = adoption.lookUp(id);
              if (node.options().noop() && node.block().isPresent()) {
                adoption.observe(found);
              } else if (workers.mode == Mode.PLAN) {
                adoption.assume(found, desired);
              } else {
                adoption.adopt(
                    found,
                    node.block()
                        .map(Block::policy)
                        .orElseGet(() -> workers.state.record(address).orElseThrow().policy()),
                    desired);
              }
              if (!node.options().noop()) {
                workers.listener.imported(address);
              }
            });
  }

  private Event remove(Task.Converge pass) {
    workers.unwatch(address).run();
    Optional<ResourceRecord> record = workers.state.record(address);

    if (record.filter(stored -> stored.removal() != Change.Action.NONE).isEmpty()) {
      record.ifPresent(empty -> workers.state.store(address).delete(""));
    } else {
      try (ConfiguredProvider provider = workers.acquire(node, config, call)) {
        Reconciler reconciler = reconciler(provider, pass);
        adopt(reconciler, Optional.empty());
        if (workers.mode == Mode.PLAN) {
          workers.listener.planned(address, reconciler.planRemoval(), false);
        } else {
          finish(reconciler.remove());
        }
      }
    }
    return graph -> graph.removed(address);
  }

  private void finish(Change change) {
    workers.state.spendApprovals(address);
    if (change.action() != Change.Action.NONE) {
      report(change);
    }
  }

  private void report(Change change) {
    Duration took = Duration.ofNanos(System.nanoTime() - began);
    events.accept(graph -> graph.made(address, change, took));
  }

  /**
   * Keeps a pass to what the graph has cleared, and deletes the dependants that the graph has put
   * first.
   */
  private final class Steps implements NodeHost.Permits {
    private final Task.Converge pass;

    Steps(Task.Converge pass) {
      this.pass = pass;
    }

    @Override
    public void permit(Change change, boolean approved) {
      boolean removed = node.block().isEmpty();
      // These are steps of a removal or a replacement that has been cleared and announced already.
      if (change.action() == Change.Action.RETIRE || (removed && change.cause() != Cause.REMOVAL)) {
        return;
      }
      boolean replaces = change.action() == Change.Action.REPLACE;
      if ((removed || replaces)
          && (task.revision().superseded().isCancelled()
              || !pass.clearance().covers(change, approved))) {
        throw new NotCleared(graph -> graph.needsClearance(address, change, approved));
      }
      if (!replaces || node.options().createBeforeDestroy()) {
        events.accept(graph -> graph.changing(address, change));
      }
    }

    @Override
    public void beforeReplacing(Change change) {
      if (!new Dependants(workers, task.revision()).delete(pass.deleteFirst())) {
        throw new NotCleared(graph -> graph.superseded(address));
      }
      events.accept(graph -> graph.changing(address, change));
    }
  }

  private void leaveBatch() {
    call.batch().ifPresent(Batch::leave);
    call.inBatch(null);
  }

  private Failure bug(Throwable thrown) {
    LOG.error("Loam itself failed on {}", address, thrown);
    return Failure.of("Loam itself failed", thrown.getClass().getName() + "; the log says where");
  }

  private String describe(Failure failure) {
    String message =
        failure.errors().stream()
            .map(
                error ->
                    node.block()
                        .filter(any -> !error.path().isRoot())
                        .map(block -> block.body().locate(error))
                        .orElse(error))
            .map(Diagnostic::toString)
            .collect(joining("\n"));
    return Redactor.redact(message, call.secrets())
        + workers
            .state
            .record(address)
            .flatMap(ResourceRecord::intent)
            .map(
                intent ->
                    intent.failed()
                        ? "\n"
                            + "Its provider cannot say whether it made the object even so. Check"
                            + " that before you apply again."
                        : "\n"
                            + "The object may exist even so. It is not created again until that"
                            + " is settled. The next apply looks for it, or says how to resolve"
                            + " it.")
            .orElse("");
  }
}
