package dev.loam.reconciler;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.ResourceType;
import java.util.function.Supplier;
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

  /** Holds the destruction of an object that another resource manages, or is about to import. */
  void checkNoneNeeds(Instance doomed, Supplier<String> change) {
    // Two creates may well give the same id where a type has no identity, as two equal checksums.
    boolean telling = type.hasIdentity() || pass.record().original().isPresent();
    owners(doomed)
        .filter(owner -> !owner.leaving() && (telling || owner.imported()))
        .findFirst()
        .ifPresent(owner -> hold(doomed, change, owner.name() + " manages the same object"));
    for (ReconcileHost.PendingImport pending : host.pendingImports(pass.provider)) {
      try {
        if (names(pending.id(), doomed)) {
          hold(doomed, change, pending.name() + " is waiting to import the same object");
        }
      } catch (Failure e) {
        if (e.effect() != Failure.Effect.NOT_FOUND
            && e.effect() != Failure.Effect.SETTINGS_UNKNOWN) {
          hold(
              doomed,
              () -> change.get() + " Looking up an import failed (" + e.getMessage() + ").",
              pending.name() + " may be waiting to import the same object");
        }
      }
    }
  }

  private void hold(Instance doomed, Supplier<String> change, String why) {
    pass.requireApproval(
        Held.Reason.OWNED_BY_ANOTHER,
        why + ObjectIds.key(type, doomed).orElse(""),
        () ->
            change.get()
                + " But "
                + why
                + ". "
                + host.howToRelease()
                + " Or approve to destroy it all the same.");
  }

  private Stream<ReconcileHost.Owner> owners(Instance object) {
    return ObjectIds.key(type, object).stream()
        .flatMap(key -> host.owners(pass.provider, key).stream());
  }

  private boolean names(String importId, Instance object) {
    return pass.provider
        .importLookups
        .find(type, importId, pass.call.aside().inBatch(null))
        .filter(found -> ObjectIds.compare(type, found, object).isAtLeast(ObjectIds.Match.SAME_ID))
        .isPresent();
  }
}
