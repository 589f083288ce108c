package dev.loam.reconciler;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.record.ObjectIds;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives each object one owner, by asking the host which other resources have it or want it. */
final class OwnerCheck {
  private final PassContext pass;
  private final ResourceType type;
  private final ReconcileHost host;

  OwnerCheck(PassContext pass) {
    this.pass = pass;
    type = pass.type;
    host = pass.host;
  }

  /** Refuses to import an object that another resource manages. */
  void checkUnowned(Instance found) {
    owners(found)
        .findFirst()
        .ifPresent(
            owner -> {
              throw Held.unconditionally(
                  Held.Reason.OWNED_BY_ANOTHER,
                  "The import is refused: "
                      + owner.name()
                      + " already manages this object, and it can have only one owner.");
            });
  }

  /** Says which other resource manages an object, or is about to import it, if one does. */
  Optional<String> otherClaim(Instance doomed) {
    // Without an identity, two created objects can share an id, such as a checksum. Only an
    // imported one then counts as the same object.
    boolean telling = type.hasIdentity() || pass.record().original().isPresent();
    return owners(doomed)
        .filter(owner -> !owner.leaving() && (telling || owner.imported()))
        .map(owner -> owner.name() + " manages the same object")
        .findFirst()
        .or(
            () ->
                host.pendingImports(pass.provider).stream()
                    .flatMap(pending -> claimOf(pending, doomed).stream())
                    .findFirst());
  }

  private Optional<String> claimOf(ReconcileHost.PendingImport pending, Instance doomed) {
    try {
      return pass.provider
          .importLookups
          .find(type, pending.id(), pass.call.aside().inBatch(null))
          .filter(found -> ObjectIds.compare(type, found, doomed) != ObjectIds.Match.DIFFERENT)
          .map(found -> pending.name() + " is waiting to import the same object");
    } catch (Failure e) {
      return e.effect() == Failure.Effect.NOT_FOUND || e.effect() == Failure.Effect.SETTINGS_UNKNOWN
          ? Optional.empty()
          : Optional.of(
              pending.name()
                  + " may be waiting to import the same object, and looking that up failed");
    }
  }

  private Stream<ReconcileHost.Owner> owners(Instance object) {
    return ObjectIds.key(type, object).stream()
        .flatMap(key -> host.owners(pass.provider, key).stream());
  }
}
