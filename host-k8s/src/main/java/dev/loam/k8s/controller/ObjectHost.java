package dev.loam.k8s.controller;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.k8s.cluster.Cluster;
import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.cluster.Reason;
import dev.loam.k8s.kind.Annotations;
import dev.loam.k8s.kind.Fields;
import dev.loam.k8s.object.ManagedObject;
import dev.loam.k8s.object.StatusDraft;
import dev.loam.k8s.state.Ownership;
import dev.loam.k8s.state.RecordData;
import dev.loam.k8s.state.StateSecret;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.ReconcileHost;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.change.Objection;
import dev.loam.reconciler.change.ResourcePlan;
import dev.loam.reconciler.gate.ChangeExplanation;
import dev.loam.reconciler.gate.Evidence;
import dev.loam.reconciler.gate.Rules;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** What the spec and the annotations of an object let one pass do. */
final class ObjectHost implements ReconcileHost {
  private final Controller controller;
  private final Cluster cluster;
  private final ManagedObject managed;
  private final ObjectKey key;
  private final StatusDraft status;
  private final StateSecret state;
  private final Ownership ownership;
  private final Inputs inputs;
  private final PassHistory history;

  /** What the rules of the policy that stop nothing have said of the last plan. */
  String warnings = "";

  ObjectHost(
      Inputs inputs,
      ManagedObject managed,
      StatusDraft status,
      StateSecret state,
      Ownership ownership,
      PassHistory history) {
    this.history = history;
    this.inputs = inputs;
    controller = inputs.controller();
    this.managed = managed;
    this.status = status;
    this.state = state;
    this.ownership = ownership;

    cluster = controller.cluster;
    key = managed.key;
  }

  @Override
  public Decision decide(ResourcePlan plan, Supplier<String> token) {
    warnings = plan.warnings();
    if (plan.isEmpty()) {
      return Decision.GO_AHEAD;
    }
    ResourcePlan open = controller.configApprovals.unanswered(managed, inputs, plan);
    boolean approved =
        !plan.objections().isEmpty() && (open.objections().isEmpty() || isApproved(token.get()));
    if (!approved
        && open.objections().stream().anyMatch(each -> each.kind() == Objection.Kind.SHARED)) {
      // What was read may be another system's, so none of it goes into the status.
      controller.configApprovals.offer(managed, inputs, open).ifPresent(status::advise);
      return Decision.GO_AHEAD;
    }
    if (plan.has(Change.Action.RECREATE)) {
      new References(controller, managed).awaitFreshReads(history);
    }
    plan.changes().forEach(this::check);
    if (approved || plan.objections().isEmpty()) {
      checkStillWanted(plan);
    }
    return approved ? Decision.APPROVED : Decision.GO_AHEAD;
  }

  /** Throws if the object's own settings forbid a change, so that no approval is asked in vain. */
  private void check(Change change) {
    if (isDeletion(change) || managed.object.isMarkedForDeletion()) {
      return;
    }
    status.observed(key.kind().schema(), change.before());
    boolean usable = change.before().isPresent() && !state.isHalfMade();
    status.ready(usable ? Reason.AVAILABLE : Reason.UNAVAILABLE);
    if (change.action() != Change.Action.UPDATE && !managed.may("Create")) {
      throw change.before().isNull()
          ? absent()
          : Failure.of("Cannot replace", "managementPolicies do not include Create.");
    }
    if (change.action() == Change.Action.REPLACE
        && (managed.replacementPolicy().equals("Never") || !managed.may("Delete"))) {
      throw Held.unconditionally(
          Held.Reason.REPLACEMENT_REFUSED,
          new ChangeExplanation(change, this, Set.of()).whatAndWhy()
              + " That needs a new external object. "
              + (managed.may("Delete")
                  ? "Set spec.replacementPolicy to DeleteFirst or CreateFirst to allow that."
                  : "managementPolicies do not include Delete.")
              + (state.isHalfMade()
                  ? " If the object is sound, set the annotation "
                      + Annotations.UNTAINT
                      + " to true."
                  : ""));
    }
    RecordData.checkFits(change);
    new ConnectionSecret(inputs, managed, status).existing();
    ownership.check(change.after());
  }

  private void checkStillWanted(ResourcePlan plan) {
    if (!controller.isLeading()) {
      throw Held.waiting(
          "This controller is no longer the leader.", controller.settings.leaseDuration());
    }
    if (plan.isDestructive()) {
      new ProtectedNamespace(controller, key.namespace()).checkMayDestroy();
    }
    // A poll goes by the cache, and a change must not rest on an object that has been edited or
    // deleted since. A deletion may have been called off while the objects that use it went.
    if ((!inputs.fresh() || managed.object.isMarkedForDeletion())
        && !cluster
            .get(key)
            .map(ManagedObject::wish)
            .equals(Optional.of(ManagedObject.wish(managed.object)))) {
      throw new KubernetesClientException("the object has changed", Cluster.CONFLICT, null);
    }
  }

  @Override
  public void begins(Change change) {
    if (change.action() != Change.Action.UPDATE && !isDeletion(change)) {
      status.creating(cluster, managed);
    }
  }

  @Override
  public Set<Evidence.Fact> facts() {
    return managed.needsApproval() ? Set.of(Evidence.Fact.MANUAL_APPROVAL) : Set.of();
  }

  private static boolean isDeletion(Change change) {
    return change.action() == Change.Action.DELETE || change.action() == Change.Action.RETIRE;
  }

  Failure absent() {
    status.observed(key.kind().schema(), Value.nullOf(Type.DYNAMIC));
    status.ready(Reason.UNAVAILABLE);
    return Failure.of(
        "No external object",
        "There is none, and managementPolicies do not include Create. Name an existing one with the"
            + " annotation "
            + Annotations.EXTERNAL_NAME
            + ".");
  }

  @Override
  public boolean isApproved(String token) {
    return Annotations.list(managed.object, Annotations.APPROVE).contains(token);
  }

  @Override
  public List<ResourceRecord> records(String provider) {
    return state.others.siblings(provider);
  }

  @Override
  public List<Owner> owners(ConfiguredProvider provider, String object) {
    return ownership.others(object);
  }

  @Override
  public List<PendingImport> pendingImports(ConfiguredProvider provider) {
    return controller.pendingImports(managed, provider);
  }

  @Override
  public String howToRelease() {
    return "To leave the external object as it is, take Delete out of spec.managementPolicies, and"
        + " delete this object.";
  }

  @Override
  public String nameOf(AttributePath path) {
    return "spec.forProvider." + Fields.path(path);
  }

  @Override
  public boolean dropsUnknownArguments() {
    return true;
  }

  @Override
  public boolean mayStillBeRunning(Duration timeout) {
    return state.anotherMayBeAtWork(timeout);
  }

  @Override
  public String lastClaim() {
    return state.lastClaim();
  }

  @Override
  public Rules rules() {
    return controller.settings.policy().map(Rules.class::cast).orElse(Rules.NONE);
  }

  @Override
  public String address() {
    return key.namespace() + "/" + key.kind().type() + "." + key.name();
  }

  @Override
  public String namespace() {
    return key.namespace();
  }
}
