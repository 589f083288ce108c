package dev.loam.k8s.state;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Names;
import dev.loam.k8s.object.ManagedObject;
import dev.loam.reconciler.ReconcileHost;
import dev.loam.reconciler.Reconciler;
import dev.loam.reconciler.change.Cause;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Digests;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.record.DesiredState;
import dev.loam.reconciler.record.ResourceRecord;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A state goes by its object's name, so a new object may find that of an earlier one: after a
 * restore, or after a finalizer was cleared. The new object takes it over only if it describes the
 * same external object.
 */
public final class EarlierState {
  private EarlierState() {}

  public static void check(
      ManagedObject managed,
      StateSecret state,
      Reconciler reconciler,
      ReconcileHost host,
      Supplier<DesiredState> desired) {
    boolean deleting = managed.object.isMarkedForDeletion();
    if (state.isBound() || !(managed.hasArguments() || deleting)) {
      return;
    }
    ResourceRecord record = state.load().orElseThrow();
    Optional<Change> change = Optional.empty();
    try {
      if (record.holdsAnything() && managed.hasArguments()) {
        change = Optional.of(reconciler.compare(desired.get()));
      }
    } catch (Failure cannotTell) {
      if (!deleting) {
        throw cannotTell;
      }
    }
    ObjectMeta metadata = managed.object.getMetadata();
    String token =
        Digests.token(
            record.digestKey(), List.of(metadata.getUid(), metadata.getGeneration().toString()));
    if (record.holdsAnything()
        && change.filter(found -> fits(found, record)).isEmpty()
        && !host.isApproved(token)) {
      String differences =
          change.filter(found -> found.before().isPresent()).stream()
              .flatMap(found -> found.attributes().stream())
              .map(Names::camelCase)
              .collect(Collectors.joining(", "));
      throw Held.untilApproved(
          Held.Reason.UNCONFIRMED,
          "An earlier object of this name has left its state, and this spec "
              + (differences.isEmpty()
                  ? "is not known to describe that external object"
                  : "differs from that external object in " + differences)
              + ". To start afresh and leave that one as it is, have an operator run: loam k8s"
              + " release "
              + managed.key
              + ". Or make the spec match it. If you approve, that external object is "
              + (deleting ? "destroyed." : "changed to match the spec."),
          token);
    }
    state.bind();
    state.save(record, "");
  }

  private static boolean fits(Change change, ResourceRecord record) {
    return switch (change.action()) {
      case NONE -> true;
      case UPDATE -> change.cause() == Cause.DRIFT;
      case RECREATE -> record.deposed().isEmpty();
      default -> false;
    };
  }
}
