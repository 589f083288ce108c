package dev.loam.agent.converge.pass;

import static java.util.stream.Collectors.joining;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.block.Block;
import dev.loam.agent.config.reference.Address;
import dev.loam.agent.converge.graph.Graph;
import dev.loam.agent.converge.work.Mode;
import dev.loam.agent.converge.work.Novelty;
import dev.loam.agent.converge.work.Task;
import dev.loam.agent.converge.work.Values;
import dev.loam.agent.converge.work.Workers;
import dev.loam.agent.state.Instruction;
import dev.loam.agent.state.Status;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Batch;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.redaction.Redactor;
import dev.loam.expressions.Scope;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.change.Digests;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.change.Phase;
import dev.loam.reconciler.change.ResourcePlan;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does one task on a worker: it hands a node to the reconciler, and reports to the graph in events.
 */
public final class Pass {
  private static final Logger LOG = LoggerFactory.getLogger(Pass.class);
  private static final Status OK = Status.of(Phase.OK, "");

  /** An event, which the graph's own thread handles. */
  public interface Event {
    void tell(Graph graph);
  }

  private final Workers workers;
  private final Task task;
  private final Consumer<Event> events;
  private final Task.Entry node;
  private final String address;
  private final Config config;
  private final Call call;

  public Pass(Workers workers, Task task, Optional<Batch> batch, Consumer<Event> events) {
    this.workers = workers;
    this.task = task;
    this.events = events;
    node = task.entry();
    address = node.address();
    config = task.revision().config();
    call = workers.newCall(config, node.options()).inBatch(batch.orElse(null));
  }

  public void run() {
    Event end;
    try {
      end =
          task instanceof Task.Serve serve
              ? serve(serve.request())
              : converge((Task.Converge) task);
    } catch (Held held) {
      end = graph -> graph.outcomes.held(address, held);
    } catch (RuntimeException | Error e) {
      Failure failure =
          e instanceof Failure known ? known : Failure.ifOutOfMemory(e).orElseGet(() -> bug(e));
      String message = describe(failure);
      end = graph -> graph.outcomes.failed(address, failure, message);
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
        new Importer(workers, config, request.who()).adopt(address, request.argument());
      } else {
        RecordEdits.make(workers.state, request.verb(), address, request.who());
      }
    } catch (Failure e) {
      refusal = Optional.of(redact(e.getMessage()));
    }
    workers.state.answer(request, refusal);
    boolean forgotten = request.verb() == Instruction.Verb.FORGET && refusal.isEmpty();
    return graph ->
        graph.outcomes.served(
            address,
            Optional.of(Digests.token(workers.state.approvals().key(), List.of(request.toString())))
                .filter(any -> forgotten));
  }

  private Event converge(Task.Converge pass) {
    Block block = node.block().orElse(null);
    if (block == null) {
      return new ResourcePass(workers, pass, call, events).remove();
    }
    if (Address.isCollection(address)) {
      return readCollection(block, pass);
    }
    if (Address.isAll(address)) {
      Value instances = block.body().evaluate(workers.values.planned(config, call));
      return found(address, pass, new Values.Latest(instances, Set.of()), OK, Novelty.INHERITED);
    }
    String collection = Address.collection(Address.resource(address));
    if (pass.behind() && workers.values.isUnknown(collection)) {
      // Whether this instance stays is not known yet, let alone its values.
      return graph ->
          graph.outcomes.proposed(
              address, ResourcePlan.EMPTY, Optional.empty(), false, Novelty.INHERITED);
    }
    return block.isData()
        ? readData(block, pass)
        : new ResourcePass(workers, pass, call, events).converge(block);
  }

  private Event readCollection(Block collection, Task.Converge pass) {
    Value value = collection.body().evaluate(workers.values.planned(config, call));
    Value instances = value.entries().values().iterator().next();
    if (instances.isUnknown() && !pass.behind()) {
      throw Failure.of(
          "Its instances are not known", "What its for_each or count refers to has no value.");
    }
    if (instances.isUnknown()) {
      defer();
      value = Value.unknown(Type.DYNAMIC);
    } else if (!instances
        .entries()
        .keySet()
        .equals(config.coverage().keys().get(Address.resource(address)))) {
      return graph -> graph.expanded(address, instances.entries().keySet());
    }
    return found(address, pass, new Values.Latest(value, Set.of()), OK, novelty());
  }

  private Event readData(Block data, Task.Converge pass) {
    Scope scope = workers.values.planned(config, call);
    Request request = new Request(data.type(), data.body().evaluate(scope));
    Value result = Value.unknown(data.body().schema().type());
    if (!pass.behind() || (request.value().isWhollyKnown() && !pass.followsAChange())) {
      try (ConfiguredProvider provider = workers.acquire(node, config, call, pass.behind())) {
        provider.lifecycle().validate(Category.DATA_SOURCE, request, call);
        result = provider.lifecycle().readData(request, call);
      }
    } else {
      defer();
    }
    return found(
        address, pass, new Values.Latest(result, data.body().sensitive(scope)), OK, novelty());
  }

  /** There is no record to show that what a data source or a collection gives is not new. */
  private Novelty novelty() {
    return workers.reviewsEdits() ? Novelty.OWN : Novelty.NONE;
  }

  private void defer() {
    if (workers.mode == Mode.PLAN) {
      workers.listener.deferred(address);
    }
  }

  /**
   * Ends a pass that changes nothing. If its inputs were planned values, its own value counts as
   * planned too.
   */
  static Event found(
      String address, Task.Converge pass, Values.Latest latest, Status status, Novelty novelty) {
    return pass.behind()
        ? graph ->
            graph.outcomes.proposed(
                address, ResourcePlan.EMPTY, Optional.of(latest), false, novelty)
        : graph -> graph.outcomes.looked(address, latest, status);
  }

  private void leaveBatch() {
    call.batch().ifPresent(Batch::leave);
    call.inBatch(null);
  }

  private Failure bug(Throwable thrown) {
    LOG.error("Loam itself failed on {}", address, thrown);
    return Failure.of("Loam itself failed", thrown.getClass().getName() + "; the log says where");
  }

  private String redact(String message) {
    List<String> addresses = new ArrayList<>(List.of(address));
    node.block().ifPresent(block -> addresses.addAll(block.dependsOn()));
    return Redactor.redact(message, call.secrets(), addresses);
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
    return redact(message)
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
