package dev.loam.k8s.controller;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Names;
import dev.loam.k8s.cluster.Cluster;
import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.cluster.Reason;
import dev.loam.k8s.kind.Annotations;
import dev.loam.k8s.kind.Fields;
import dev.loam.k8s.object.ManagedObject;
import dev.loam.k8s.object.StatusDraft;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.change.Phase;
import dev.loam.schema.Diagnostic;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts what a pass did, or why it did not, into words: in the status, in events and in the log. */
final class Reporter {
  private static final Logger LOG = LoggerFactory.getLogger(Reporter.class);

  /** With the pauses between them, this many tries take about a quarter of a minute. */
  private static final int FAILURES_UNTIL_STALLED = 5;

  private final Controller controller;
  private final Cluster cluster;
  private final ManagedObject managed;
  private final ObjectKey key;
  private final PassHistory history;
  private final StatusDraft status;

  Reporter(Controller controller, ManagedObject managed, PassHistory history, StatusDraft status) {
    this.controller = controller;
    this.managed = managed;
    this.history = history;
    this.status = status;
    cluster = controller.cluster;
    key = managed.key;
  }

  void held(Held held) {
    report(held.phase(), held.reason(), held.getMessage() + status.advice() + advice(held));
  }

  void failed(Failure failure) {
    report(
        Phase.FAILED,
        Reason.RECONCILE_ERROR,
        failure.errors().stream().map(Fields::describe).collect(joining("\n"))
            + (managed.object.isMarkedForDeletion()
                ? "\n"
                    + "To leave the external object behind, take Delete out of"
                    + " spec.managementPolicies."
                : ""));
  }

  /** Tells of a change that was made, and returns whether there was one. */
  boolean announce(Change change, List<Diagnostic> warnings) {
    if (change.action() == Change.Action.NONE) {
      return false;
    }
    boolean wasGone = change.action() == Change.Action.RECREATE;
    String done = (wasGone ? "create" : change.action().verb()) + "d";
    String why = wasGone ? " again, since it was gone" : "";
    LOG.info("{}: {}{}", key, done, why);
    cluster.event(
        managed.object,
        false,
        switch (change.action()) {
          case CREATE, RECREATE -> Reason.CREATED_EXTERNAL_RESOURCE;
          case REPLACE -> Reason.REPLACED_EXTERNAL_RESOURCE;
          case DELETE -> Reason.DELETED_EXTERNAL_RESOURCE;
          default -> Reason.UPDATED_EXTERNAL_RESOURCE;
        },
        Names.pascalCase(done)
            + " the external object"
            + why
            + (change.action() == Change.Action.UPDATE && !change.attributes().isEmpty()
                ? ": " + change.attributes().stream().map(Names::camelCase).collect(joining(", "))
                : ""));
    warnings.forEach(
        warning ->
            cluster.event(managed.object, true, Reason.PROVIDER_WARNING, Fields.describe(warning)));
    controller.monitor.change(key.kind().type(), change.action().verb());
    return true;
  }

  void retired(Change change) {
    controller.monitor.change(key.kind().type(), change.action().verb());
    LOG.info("{}: deleted its deposed object", key);
    cluster.event(
        managed.object, false, Reason.DELETED_EXTERNAL_RESOURCE, "Deleted its deposed object");
  }

  void report(Phase phase, Enum<?> reason, String message) {
    history.phase = phase;
    boolean stalled =
        phase == Phase.HELD
            || phase == Phase.UNSETTLED
            || (phase == Phase.FAILED && history.failures.get() >= FAILURES_UNTIL_STALLED);
    // Only the policy has anything to say of an object that is in order.
    Enum<?> told = phase == Phase.OK ? Reason.POLICY_WARNING : reason;
    if (status.ended(phase, stalled, reason, message)
        && (phase != Phase.OK || !message.isEmpty())) {
      LOG.info("{}: {} {}", key, Reason.label(told), message);
      cluster.event(
          managed.object,
          phase != Phase.PAUSED && phase != Phase.WAITING,
          told,
          message.isEmpty() ? "Paused" : message);
    }
  }

  private String advice(Held held) {
    String imports =
        held.reason() == Held.Reason.OUTCOME_UNKNOWN || held.reason() == Held.Reason.ALREADY_EXISTS
            ? " To import, set the annotation "
                + Annotations.EXTERNAL_NAME
                + (managed.annotation(Annotations.EXTERNAL_NAME).isPresent()
                    ? "; to use its present value again, remove it first."
                    : ".")
            : "";
    return imports
        + held.token()
            // The answer to an unknown outcome may be needed together with an approval.
            .map(
                token ->
                    managed.annotation(Annotations.APPROVE).map(given -> given + ",").orElse("")
                        + token)
            .map(
                tokens ->
                    " To approve, set the annotation " + Annotations.APPROVE + "=" + tokens + ".")
            .orElse("");
  }
}
