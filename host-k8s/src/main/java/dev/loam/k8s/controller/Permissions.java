package dev.loam.k8s.controller;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.lifecycle.Failure;
import dev.loam.engine.reconcile.Change;
import dev.loam.engine.reconcile.Held;
import dev.loam.engine.reconcile.ResourceRecord;
import dev.loam.engine.reconcile.Surroundings;
import dev.loam.k8s.kind.Fields;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** What the spec and the annotations of an object let one pass do. */
final class Permissions implements Surroundings {
  private final Controller controller;
  private final Cluster cluster;
  private final Managed managed;
  private final Key key;
  private final StatusDraft status;
  private final StateSecret state;
  final Ownership ownership;
  private final Consumer<Change> proposed;

  /**
   * Makes the rules for one pass, which tell {@code proposed} of each change that they are asked
   * about.
   */
  Permissions(
      Controller controller,
      Managed managed,
      StatusDraft status,
      StateSecret state,
      Ownership ownership,
      Consumer<Change> proposed) {
    this.controller = controller;
    this.managed = managed;
    this.status = status;
    this.state = state;
    this.ownership = ownership;
    this.proposed = proposed;
    cluster = controller.cluster;
    key = managed.key;
  }

  @Override
  public void permit(Change change) {
    proposed.accept(change);
    if (!controller.isLeading()) {
      throw Held.waiting(
          "This controller is no longer the leader.", controller.tuning.leaseDuration());
    }
    if (change.action() == Change.Action.DELETE) {
      return;
    }
    boolean creates = change.action() != Change.Action.UPDATE;
    status.observed(key.kind().schema(), change.before());
    boolean usable = change.before().isPresent() && !state.isHalfMade();
    status.ready(usable ? Reason.AVAILABLE : Reason.UNAVAILABLE);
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
          Held.Reason.REPLACEMENT_REFUSED,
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
        && mayStillBeRunning(
            key.kind()
                .provider()
                .schema()
                .resource(key.kind().type())
                .createTimeout()
                .apply(change.before()))
        && !isApproved(change.token())) {
      throw Held.untilApproved(
          Held.Reason.NEEDS_APPROVAL,
          "It is half made, and the controller that began it may only be slow.",
          change.token());
    }
    RecordData.checkFits(change);
    ConnectionSecret.existing(cluster, managed);
    ownership.check(change.after());
    if (managed.spec.get("approvalPolicy").equals(Value.of("Manual"))
        && !isApproved(change.token())) {
      throw Held.untilApproved(
          Held.Reason.NEEDS_APPROVAL,
          "It waits for approval to " + change.action().verb() + ".",
          change.token());
    }
    if (creates) {
      status.ready(Reason.CREATING);
      status.write(cluster, managed);
    }
  }

  Failure absent() {
    status.observed(key.kind().schema(), Value.nullOf(Type.DYNAMIC));
    status.ready(Reason.UNAVAILABLE);
    return Failure.of(
        "No external object",
        "There is none, and managementPolicies do not include Create. Name an existing one with the"
            + " annotation "
            + Managed.EXTERNAL_NAME
            + ".");
  }

  @Override
  public boolean isApproved(String token) {
    return managed.annotation(Managed.APPROVE).stream()
        .flatMap(tokens -> Arrays.stream(tokens.split(",")))
        .anyMatch(given -> given.strip().equals(token));
  }

  @Override
  public List<ResourceRecord> records(String provider) {
    return state.others.siblings(provider);
  }

  @Override
  public boolean isUnedited() {
    return Managed.section(managed.object, "status")
        .get("observedGeneration")
        .equals(Value.of(managed.object.getMetadata().getGeneration()));
  }

  @Override
  public boolean mayStillBeRunning(Duration timeout) {
    return state.anotherMayBeAtWork(timeout);
  }
}
