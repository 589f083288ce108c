package dev.loam.agent.converge.pass;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.block.Block;
import dev.loam.agent.converge.edit.Handovers;
import dev.loam.agent.converge.work.Mode;
import dev.loam.agent.converge.work.Novelty;
import dev.loam.agent.converge.work.Task;
import dev.loam.agent.converge.work.Values;
import dev.loam.agent.converge.work.Workers;
import dev.loam.agent.state.RecordSlot;
import dev.loam.agent.state.Status;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.redaction.Redactor;
import dev.loam.reconciler.Adoption;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.ReconcileHost;
import dev.loam.reconciler.Reconciler;
import dev.loam.reconciler.Watch;
import dev.loam.reconciler.change.Breach;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.change.Outcome;
import dev.loam.reconciler.change.Phase;
import dev.loam.reconciler.change.ResourcePlan;
import dev.loam.reconciler.record.DesiredState;
import dev.loam.reconciler.record.ObjectIds;
import dev.loam.reconciler.record.Policy;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.schema.Diagnostic;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The part of a {@link Pass} that runs the reconciler on a resource, and allows only the changes
 * that its task covers.
 */
final class ResourcePass implements NodeHost.Decider {
  private final Workers workers;
  private final Task.Converge task;
  private final Call call;
  private final Consumer<Pass.Event> events;
  private final Task.Entry node;
  private final String address;
  private final Config config;
  private final Optional<Task.Part> step;
  private final long began = System.nanoTime();

  /**
   * Whether even an empty plan must wait for a verdict, because a deposed object, a stored
   * dependency or some protection is to go.
   */
  private boolean waits;

  private final RecordSlot slot;
  private Novelty novelty;

  ResourcePass(Workers workers, Task.Converge task, Call call, Consumer<Pass.Event> events) {
    this.workers = workers;
    this.task = task;
    this.call = call;
    this.events = events;
    node = task.entry();
    address = node.address();
    config = task.revision().config();
    step = task.clearance().map(Task.Clearance::step);
    slot = workers.state.store(address);
    novelty = workers.reviewsEdits() ? Novelty.OWN : Novelty.NONE;
  }

  Pass.Event converge(Block resource) {
    checkNotForgotten();
    DesiredState desired = resource.desired(workers.values.planned(config, call));
    // A cleared delete uses the provider's present settings, not those that this edit plans.
    try (ConfiguredProvider provider =
            workers.acquire(node, config, call, task.behind() && step.isEmpty());
        Redactor unused = Redactor.open(call.secrets())) {
      novelty = Novelty.of(workers, config, resource, desired, provider);
      boolean loosens =
          !novelty.loosens().isEmpty()
              && task.clearance().filter(Task.Clearance::approved).isEmpty();
      if (loosens) {
        Policy stored = slot.load().orElseThrow().policy();
        slot.limitPolicy(asked -> asked.noLooserThan(stored));
      }
      Reconciler reconciler =
          NodeHost.reconciler(workers, task.revision(), node, provider, call, this, slot);
      adopt(reconciler, Optional.of(desired));
      if (node.options().noop()) {
        return observe(reconciler.compare(desired), desired);
      }
      if (step.equals(Optional.of(Task.Part.DELETE_FIRST))) {
        Outcome deletion = reconciler.deleteBeforeReplacement(desired);
        return deletion.result().isPresent()
            ? graph -> graph.outcomes.deletedFirst(address)
            : propose(deletion.plan(), resource, desired);
      }
      ResourcePlan retirement = ResourcePlan.EMPTY;
      if (!step.equals(Optional.of(Task.Part.APPLY))) {
        Outcome deposed = reconciler.deleteDeposed();
        retirement = deposed.result().isPresent() ? ResourcePlan.EMPTY : deposed.plan();
        deposed.result().ifPresent(any -> report(deposed.plan()));
      }
      waits = !retirement.isEmpty() || (step.isEmpty() && (loosens || dropsAnEdge(resource)));
      Outcome outcome = reconciler.converge(desired);
      return outcome.result().isPresent()
          ? converged(outcome, desired, provider)
          : propose(retirement.and(outcome.plan()), resource, desired);
    }
  }

  /**
   * Returns whether a stored dependency has left the configuration. It still orders this edit's
   * deletes.
   */
  private boolean dropsAnEdge(Block resource) {
    return workers
        .state
        .record(address)
        .filter(record -> !resource.dependsOn().containsAll(record.policy().dependsOn()))
        .isPresent();
  }

  private void checkNotForgotten() {
    task.forgotten()
        .filter(
            token ->
                workers.state.record(address).isEmpty()
                    && workers.state.approvals().of(token).isEmpty())
        .ifPresent(
            token -> {
              throw Held.untilApproved(
                  Held.Reason.NEEDS_APPROVAL,
                  "It was forgotten, and is still in the configuration. Remove it from there,"
                      + " import an object, or approve to go on as with a new resource.",
                  token);
            });
  }

  private Pass.Event propose(ResourcePlan plan, Block resource, DesiredState desired) {
    Change change = plan.last();
    if (change.action() == Change.Action.RECREATE && !task.inputsRead()) {
      return graph -> graph.outcomes.missing(address);
    }
    Values.Latest latest =
        new Values.Latest(
            change.after(),
            desired.policy().sensitive(),
            Optional.of(change.before()).filter(before -> before.isPresent() && !plan.isEmpty()));
    if (plan.isEmpty() && !task.behind() && !waits) {
      return graph -> graph.outcomes.looked(address, latest, Status.of(Phase.OK, plan.warnings()));
    }
    // A harmless edit must not excuse a replacement that only a dependency's planned value forces.
    boolean edited =
        (task.behind() && plan.isAskedFor())
            ? (workers.isEdited(resource, config)
                && workers.isEditedWhereHarmed(resource, config, plan))
            : (plan.isAskedFor() || workers.isEdited(resource, config));
    return graph -> graph.outcomes.proposed(address, plan, Optional.of(latest), edited, novelty);
  }

  private Pass.Event converged(Outcome outcome, DesiredState desired, ConfiguredProvider provider) {
    if (workers.state.record(address).filter(ResourceRecord::canDeleteDeposed).isEmpty()) {
      workers.state.approvals().spend(address);
    }
    report(outcome.plan());
    Set<String> sensitive = desired.policy().sensitive();
    if (task.behind() && step.isEmpty()) {
      return graph ->
          graph.outcomes.repaired(
              address, new Values.Latest(outcome.result().orElseThrow().state(), sensitive));
    }
    if (workers.mode != Mode.RUN) {
      return graph -> graph.outcomes.converged(address, outcome, sensitive, false);
    }
    Watch watch = workers.watch(address);
    boolean lookAgain =
        watch.follow(
            provider,
            outcome.result().orElseThrow(),
            !outcome.plan().changes().isEmpty(),
            waker(address, events));
    boolean watched = watch.isActive();
    return graph -> {
      graph.outcomes.converged(address, outcome, sensitive, watched);
      if (lookAgain) {
        graph.wake(address);
      }
    };
  }

  /** This is static so that a watch, which lasts, does not keep the pass and its configuration. */
  private static Runnable waker(String address, Consumer<Pass.Event> events) {
    return () -> events.accept(graph -> graph.wake(address));
  }

  private Pass.Event observe(Change change, DesiredState desired) {
    if (change.before().isNull() && node.hasDependants()) {
      throw Held.unconditionally(
          Held.Reason.ABSENT,
          "It is no-op and does not exist, so what depends on it cannot go ahead. Create the"
              + " object, or turn noop off.");
    }
    boolean differs = change.action() != Change.Action.NONE;
    Status status =
        Status.of(
            Phase.OK,
            differs ? "It is no-op, and would otherwise " + change.action().verb() + "." : "");
    boolean isLastLook = workers.mode == Mode.PLAN || !task.behind();
    if (differs
        && isLastLook
        && (workers.mode != Mode.RUN
            || !status.equals(workers.state.statuses().all().get(address)))) {
      workers.listener.planned(address, change, true);
    }
    return Pass.found(
        address,
        task,
        new Values.Latest(change.before(), desired.policy().sensitive()),
        status,
        novelty);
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
                return;
              }
              boolean onlyPlans =
                  workers.mode == Mode.PLAN || (task.behind() && desired.isPresent());
              if (onlyPlans) {
                adoption.assume(found, desired);
              } else {
                adoption.adopt(
                    found,
                    node.block()
                        .map(Block::policy)
                        .orElseGet(() -> workers.state.record(address).orElseThrow().policy()),
                    desired);
              }
              if (workers.mode == Mode.PLAN || !onlyPlans) {
                workers.listener.imported(address);
              }
            });
  }

  Pass.Event remove() {
    workers.unwatch(address).run();
    Optional<ResourceRecord> record = workers.state.record(address);
    if (record.filter(stored -> stored.removal() != Change.Action.NONE).isEmpty()) {
      record.ifPresent(empty -> workers.state.store(address).delete(""));
      return graph -> graph.outcomes.removed(address);
    }
    try (ConfiguredProvider provider =
        workers.acquire(node, config, call, task.behind() && step.isEmpty())) {
      Reconciler reconciler =
          NodeHost.reconciler(workers, task.revision(), node, provider, call, this, slot);
      adopt(reconciler, Optional.empty());
      Outcome outcome = reconciler.remove();
      if (outcome.result().isEmpty()) {
        return graph ->
            graph.outcomes.proposed(address, outcome.plan(), Optional.empty(), true, novelty);
      }
      workers.state.approvals().spend(address);
      report(outcome.plan());
      return graph -> graph.outcomes.removed(address);
    }
  }

  private void report(ResourcePlan made) {
    Duration took = Duration.ofNanos(System.nanoTime() - began);
    if (!made.changes().isEmpty()) {
      events.accept(graph -> graph.outcomes.made(address, made.last(), took));
    }
  }

  @Override
  public ReconcileHost.Decision decide(ResourcePlan plan, Supplier<String> token) {
    ReconcileHost.Decision decision = verdict(plan, token);
    for (Breach breach : plan.breaches()) {
      if (breach.kind() == Breach.Kind.UNDECIDED ? workers.mode == Mode.PLAN : !breach.stops()) {
        workers.warnOnce(
            Diagnostic.of(
                address,
                breach.message()
                    + (breach.kind() == Breach.Kind.UNDECIDED ? " It is judged at apply." : "")));
      }
    }
    if (decision != ReconcileHost.Decision.NOT_NOW && !plan.changes().isEmpty()) {
      slot.explain(
          Explanations.of(
              plan.last(),
              task,
              novelty,
              workers.state.approvals().approver(address),
              call.secrets()));
    }
    return decision;
  }

  private ReconcileHost.Decision verdict(ResourcePlan plan, Supplier<String> token) {
    if (node.options().noop() && node.block().isPresent()) {
      return workers.state.approvals().of(token.get()).isPresent()
          ? ReconcileHost.Decision.APPROVED
          : ReconcileHost.Decision.GO_AHEAD;
    }
    if (workers.mode == Mode.PLAN) {
      return ReconcileHost.Decision.NOT_NOW;
    }
    if (workers.options.isSaved() && !workers.options.hasShown(address, plan)) {
      throw Failure.of(
          "Not in the saved plan",
          "It now needs a " + plan.last().action().verb() + " that was not reviewed. Plan again.");
    }
    if ((plan.has(Change.Action.RECREATE) && !task.inputsRead()) || isPaused(plan)) {
      return ReconcileHost.Decision.NOT_NOW;
    }
    Task.Clearance cleared = task.clearance().orElse(null);
    if (cleared != null && isCovered(plan, cleared)) {
      return cleared.approved() ? ReconcileHost.Decision.APPROVED : ReconcileHost.Decision.GO_AHEAD;
    }
    boolean harmless =
        plan.objections().isEmpty()
            && !plan.isDestructive()
            && node.block().isPresent()
            && !waits
            && (plan.isEmpty() || novelty.source() == Novelty.Source.NOTHING);
    if (task.behind()) {
      return harmless && task.mayRepair() && plan.has(Change.Action.UPDATE)
          ? ReconcileHost.Decision.GO_AHEAD
          : ReconcileHost.Decision.NOT_NOW;
    }
    return harmless
            && (plan.isEmpty()
                || step.equals(Optional.of(Task.Part.APPLY))
                || waitsForNothing(plan))
        ? ReconcileHost.Decision.GO_AHEAD
        : ReconcileHost.Decision.NOT_NOW;
  }

  /** A replacement that has deleted its old object is finished, so that nothing is left deleted. */
  private boolean isPaused(ResourcePlan plan) {
    return !plan.changes().isEmpty()
        && workers.state.pauses().of(address).isPresent()
        && !(plan.has(Change.Action.CREATE)
            && task.clearance()
                .filter(cleared -> cleared.plan().has(Change.Action.REPLACE))
                .isPresent());
  }

  private boolean isCovered(ResourcePlan plan, Task.Clearance cleared) {
    if (task.revision().superseded().isCancelled()) {
      return false;
    }
    if (node.block().isEmpty() || cleared.step() != Task.Part.DELETE_LAST) {
      return plan.isWithin(cleared.plan());
    }
    // To clear a replacement is to clear the delete of the object that it deposes.
    return !waits
        && (plan.has(Change.Action.RETIRE) || plan.changes().isEmpty())
        && ResourcePlan.EMPTY.withObjections(plan.objections()).isWithin(cleared.plan());
  }

  /** Returns whether no step of any other resource could have to come before a harmless plan. */
  private boolean waitsForNothing(ResourcePlan plan) {
    if (task.inUse() || plan.has(Change.Action.RETIRE)) {
      return false;
    }
    ResourceType type =
        node.block().orElseThrow().provider().source().schema().resource(node.type());
    return !task.revision().storedTypes().contains(node.type())
        || !Handovers.isNew(
            ObjectIds.name(type, plan.last().after()), type, workers.state.record(address));
  }

  @Override
  public boolean wasSampledFor(Change change) {
    Change.Action action = change.action();
    return task.clearance().filter(cleared -> cleared.plan().sampled()).stream()
        .flatMap(cleared -> cleared.plan().steps().stream())
        .filter(
            shown ->
                shown.action() == action
                    || (shown.action() == Change.Action.REPLACE && action == Change.Action.CREATE))
        .anyMatch(change::isWithin);
  }

  @Override
  public void begins(Change change) {
    events.accept(graph -> graph.outcomes.changing(address, change));
  }
}
