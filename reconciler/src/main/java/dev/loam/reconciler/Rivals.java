package dev.loam.reconciler;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.ResourceType;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Gives each object one owner, by asking the host which other resources have it or want it. */
final class Rivals {
  private final Ledger ledger;
  private final ResourceType type;
  private final Surroundings host;

  Rivals(Ledger ledger) {
    this.ledger = ledger;
    type = ledger.type;
    host = ledger.host;
  }

  /** Refuses to import an object that another resource manages. */
  void checkUnowned(Instance found) {
    owners(found)
        .findFirst()
        .ifPresent(
            owner -> {
              throw Held.firmly(
                  Held.Reason.OWNED_BY_ANOTHER,
                  "The import is refused: "
                      + owner.name()
                      + " already manages this object, and it can have only one owner.");
            });
  }

  /** Holds the destruction of an object that another resource manages, or is about to import. */
  void checkNoneNeeds(Instance doomed, Supplier<String> change) {
    // Two creates may well give the same id where a type has no identity, as two equal checksums.
    boolean telling = type.hasIdentity() || ledger.record().original().isPresent();
    owners(doomed)
        .filter(owner -> !owner.leaving() && (telling || owner.imported()))
        .findFirst()
        .ifPresent(owner -> hold(doomed, change, owner.name() + " manages the same object"));
    for (Surroundings.PendingImport pending : host.pendingImports(ledger.provider)) {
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
    ledger.requireApproval(
        Held.Reason.OWNED_BY_ANOTHER,
        why + Identities.key(type, doomed).orElse(""),
        () ->
            change.get()
                + " But "
                + why
                + ". "
                + host.howToRelease()
                + " Or approve to destroy it all the same.");
  }

  private Stream<Surroundings.Owner> owners(Instance object) {
    return Identities.key(type, object).stream()
        .flatMap(key -> host.owners(ledger.provider, key).stream());
  }

  private boolean names(String importId, Instance object) {
    return ledger
        .provider
        .importLookups
        .find(type, importId, ledger.call.aside().inBatch(null))
        .filter(
            found ->
                Identities.same(type, found, object)
                    .or(() -> Identities.sameId(found, object))
                    .orElse(false))
        .isPresent();
  }
}
