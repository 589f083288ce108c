package dev.loam.k8s.controller;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Failure;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.reconcile.Change;
import dev.loam.engine.reconcile.ConfiguredProvider;
import dev.loam.engine.reconcile.Held;
import dev.loam.engine.reconcile.Outcome;
import dev.loam.engine.reconcile.Reconciler;
import dev.loam.engine.reconcile.ResourceRecord;
import dev.loam.engine.reconcile.StoredObject;
import dev.loam.engine.reconcile.Surroundings;
import dev.loam.engine.value.JsonObject;
import dev.loam.k8s.kind.Fields;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One look at one object: it applies the object's policies, hands it to the reconciler, and reports
 * back.
 */
final class ObjectPass implements Surroundings {

  private final Controller controller;
  private final Cluster cluster;
  private final Memory memory;
  private final Key key;
  private final StatusDraft status;
  private final Reporter reporter;
  private final Call call;
  private final StateSecret state;
  private Managed managed;
  private Optional<Change> proposed = Optional.empty();
  private Optional<Ownership> ownership = Optional.empty();

  ObjectPass(Controller controller, Managed managed, Memory memory) {
    this.controller = controller;
    this.cluster = controller.cluster;
    this.managed = managed;
    this.memory = memory;
    key = managed.key;
    status = new StatusDraft(managed.object);
    reporter = new Reporter(controller, managed, memory, status);
    call = new Call(controller.abort);
    state = new StateSecret(cluster, controller.scope.home(), key, controller.self);
  }

  /** Returns how soon the object needs another pass, if sooner than its next poll. */
  Optional<Duration> run() {
    Optional<Duration> again = Optional.empty();
    try {
      managed.pollInterval();
      if (managed.isPaused()) {
        reporter.report("paused", "ReconcilePaused", "");
      } else if (managed.object.isMarkedForDeletion()) {
        remove();
        return again;
      } else {
        managed =
            new Managed(
                key.kind(), cluster.setFinalizer(key, managed.object, Managed.FINALIZER, true));
        reconcile();
      }
      memory.failures.set(0);
    } catch (Held held) {
      held.token().ifPresent(token -> status.pending(proposed, token));
      reporter.held(held);
      again = held.reason() == Held.Reason.WAITING ? Optional.of(held.recheck()) : again;
    } catch (Failure failure) {
      reporter.failed(failure);
      again =
          Optional.of(
              Controller.RETRIES.after(memory.failures.incrementAndGet(), failure.retryAfter()));
    }
    annotate();
    status.write(cluster, managed);
    return again;
  }

  private void reconcile() {
    if (!managed.may("Observe")) {
      throw Failure.of("Invalid managementPolicies", "They must include Observe or *.");
    }
    if (managed.annotation(Managed.EXTERNAL_NAME).isEmpty()) {
      checkStateIsThere();
    }
    try (ConfiguredProvider provider = acquire()) {
      Reconciler reconciler = new Reconciler(provider, key.kind().type(), state, this, call);
      adopt(reconciler);
      Instance seen =
          managed.may("Update")
              ? provider.lifecycle().schema().resource(key.kind().type()).absent()
              : reconciler.observe();
      Optional<String> unsettled = Optional.empty();
      boolean changed = false;
      if (!seen.exists()) {
        if (!managed.may("Create") && !managed.may("Update")) {
          throw absent();
        }
        Outcome outcome =
            reconciler.converge(
                new Arguments(cluster, key.namespace()).desired(managed, controller.scope.kinds()));
        seen = outcome.instance();
        unsettled = memory.settling.after(outcome);
        changed = reporter.announce(outcome.change(), call.warnings());
      }
      status.observed(key.kind().schema(), seen.state());
      status.ready(true, "Available");
      ConnectionSecret.publish(cluster, managed, seen.state());
      reporter.report(
          unsettled.isEmpty() ? "ok" : "unsettled",
          unsettled.isEmpty() ? "ReconcileSuccess" : "WillNotSettle",
          unsettled.orElse(""));
      memory.changesInARow = changed ? memory.changesInARow + 1 : 0;
      if (memory.watch.follow(provider, seen, changed, controller.waker(key))) {
        controller.lookAgain(key);
      }
      if (state.load().filter(ResourceRecord::canRetire).isPresent()) {
        retire(reconciler, changed);
      }
    }
  }

  /**
   * The old half of a replacement goes on a later pass than the new one came, once its users have
   * had theirs.
   */
  private void retire(Reconciler reconciler, boolean justReplaced) {
    if (justReplaced) {
      controller.soon(key);
    } else if (managed.may("Delete")
        && !managed.policy().protect()
        && controller.isLeading()
        && controller.usersHaveSettled(key)) {
      reconciler.retire();
      controller.soon(key);
    }
  }

  private ConfiguredProvider acquire() {
    ConfiguredProvider provider = controller.configs.acquire(managed, call);
    try {
      ownership = Optional.of(new Ownership(managed, provider, state));
      return provider;
    } catch (RuntimeException e) {
      provider.close();
      throw e;
    }
  }

  /** Adopts what the external name names, once: after a replacement it names the old object. */
  private void adopt(Reconciler reconciler) {
    managed
        .annotation(Managed.EXTERNAL_NAME)
        .filter(state::takeUp)
        .filter(name -> state.load().flatMap(ResourceRecord::current).isEmpty())
        .ifPresent(
            name -> {
              Instance found = reconciler.lookUp(name);
              ownership.orElseThrow().check(found.state());
              reconciler.adopt(found, managed.policy());
              cluster.event(managed.object, false, "AdoptedExternalResource", "Adopted " + name);
            });
  }

  private void checkStateIsThere() {
    if (managed.hadState() && state.load().isEmpty()) {
      throw Held.firmly(
          Held.Reason.OUTCOME_UNKNOWN,
          "This object had an external object, but its state is gone from namespace "
              + controller.scope.home()
              + ". Restore the state, or set the annotation "
              + Managed.EXTERNAL_NAME
              + " to adopt the external object, or remove the annotation "
              + Managed.HAS_STATE
              + " to go on as if there were none.");
    }
  }

  private void remove() {
    status.ready(false, "Deleting");
    memory.watch.close();
    // The state stays, so that installing the CRD and the object again carries on where this left
    // off.
    if (!cluster.isBeingUninstalled(key.kind())) {
      if (managed.may("Delete")) {
        destroy();
      }
      if (managed.hadState()) {
        // First, so that a crash after the next step does not look like lost state.
        managed =
            new Managed(
                key.kind(),
                cluster.patchMetadata(
                    key,
                    managed.object,
                    new JsonObject()
                        .put(
                            "annotations", Map.of(Managed.HAS_STATE, Value.nullOf(Type.DYNAMIC)))));
      }
      state.delete("");
    }
    cluster.setFinalizer(key, managed.object, Managed.FINALIZER, false);
  }

  private void destroy() {
    checkStateIsThere();
    if (state.load().filter(ResourceRecord::holdsAnything).isEmpty()) {
      return;
    }
    controller.users(key).stream()
        .findFirst()
        .ifPresent(
            user -> {
              throw Held.waiting(
                  "It is not deleted while "
                      + user.kind().name()
                      + " "
                      + user.name()
                      + " refers to it.",
                  controller.tuning.poll());
            });
    try (ConfiguredProvider provider = acquire()) {
      Reconciler reconciler = new Reconciler(provider, key.kind().type(), state, this, call);
      adopt(reconciler);
      reconciler.follow(managed.policy());
      reporter.announce(reconciler.undo(), call.warnings());
    }
  }

  @Override
  public void permit(Change change) {
    proposed = Optional.of(change);
    if (!controller.isLeading()) {
      throw Held.waiting(
          "This controller is no longer the leader.", controller.tuning.leaseDuration());
    }
    if (change.action() == Change.Action.DELETE) {
      return;
    }
    boolean creates = change.action() != Change.Action.UPDATE;
    status.observed(key.kind().schema(), change.before());
    boolean usable =
        change.before().isPresent()
            && state
                .load()
                .flatMap(ResourceRecord::current)
                .filter(StoredObject::tainted)
                .isEmpty();
    status.ready(usable, usable ? "Available" : "Unavailable");
    if (creates && !managed.may("Create")) {
      throw change.before().isNull()
          ? absent()
          : Failure.of("Cannot replace", "managementPolicies do not include Create.");
    }
    if (change.action() == Change.Action.REPLACE
        && (managed.replacementPolicy().equals("Never") || !managed.may("Delete"))) {
      String cause =
          change.replacedBy().isEmpty()
              ? "Its create failed half way, so it"
              : "The change to "
                  + change.replacedBy().stream()
                      .map(path -> "spec.forProvider." + Fields.path(path))
                      .collect(joining(", "));
      throw Held.firmly(
          Held.Reason.NEEDS_APPROVAL,
          cause
              + " needs a new external object. "
              + (managed.may("Delete")
                  ? "Set spec.replacementPolicy to DeleteFirst or CreateFirst to allow that."
                  : "managementPolicies do not include Delete.")
              + managed
                  .annotation(Managed.EXTERNAL_NAME)
                  .filter(any -> managed.may("Delete"))
                  .map(
                      name ->
                          " This object has adopted "
                              + name
                              + ", which a replacement or a deletion would destroy. If that was a"
                              + " mistake, take Delete out of spec.managementPolicies first.")
                  .orElse(""));
    }
    if (change.action() == Change.Action.REPLACE
        && change.replacedBy().isEmpty()
        && state.anotherMayBeAtWork()
        && !isApproved(change.token())) {
      throw Held.untilApproved(
          Held.Reason.NEEDS_APPROVAL,
          "It is half made, and the controller that began it may only be slow.",
          change.token());
    }
    RecordData.checkFits(change);
    ConnectionSecret.existing(cluster, managed);
    ownership.orElseThrow().check(change.after());
    if (managed.spec.get("approvalPolicy").equals(Value.of("Manual"))
        && !isApproved(change.token())) {
      throw Held.untilApproved(
          Held.Reason.NEEDS_APPROVAL,
          "It waits for approval to " + change.action().verb() + ".",
          change.token());
    }
    if (creates) {
      status.ready(false, "Creating");
      status.write(cluster, managed);
    }
  }

  private Failure absent() {
    status.observed(key.kind().schema(), Value.nullOf(Type.DYNAMIC));
    status.ready(false, "Unavailable");
    return Failure.of(
        "No external object",
        "There is none, and managementPolicies do not include Create. Name an existing one with the"
            + " annotation "
            + Managed.EXTERNAL_NAME
            + ".");
  }

  /** Marks that there is state, and takes away an approval that has been used. */
  private void annotate() {
    Map<String, Value> changes = new HashMap<>();
    if (!managed.hadState() && state.exists() && !managed.object.isMarkedForDeletion()) {
      changes.put(Managed.HAS_STATE, Value.of(managed.stateMark()));
    }
    if ((memory.phase.equals("ok") || memory.phase.equals("unsettled"))
        && managed.annotation(Managed.APPROVE).isPresent()) {
      changes.put(Managed.APPROVE, Value.nullOf(Type.DYNAMIC));
    }
    if (!changes.isEmpty()) {
      cluster.patchMetadata(key, managed.object, new JsonObject().put("annotations", changes));
    }
  }

  @Override
  public boolean isApproved(String token) {
    return managed.annotation(Managed.APPROVE).stream()
        .flatMap(tokens -> Arrays.stream(tokens.split(",")))
        .anyMatch(given -> given.strip().equals(token));
  }

  @Override
  public List<ResourceRecord> records() {
    return state.others.siblings(managed.providerConfig().toString());
  }

  @Override
  public boolean mayStillBeSent(ResourceRecord.Intent intent) {
    return state.anotherMayBeAtWork();
  }
}
