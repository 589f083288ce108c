package dev.loam.engine.reconcile;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.host.Versions;
import dev.loam.engine.log.Redactor;
import dev.loam.engine.value.Durations;
import java.time.Duration;
import java.time.Instant;

/** The signs that a provider's answers should not be acted on until a person has looked. */
final class Safeguards {
  private static final Duration VISIBILITY_CHECK = Duration.ofSeconds(1);

  private final Ledger ledger;

  Safeguards(Ledger ledger) {
    this.ledger = ledger;
  }

  /**
   * Checks that the provider is the one that made the objects, or a later one, in the same system.
   */
  void checkProvider() {
    ResourceRecord record = ledger.record();
    if (!record.holdsAnything()) {
      return;
    }
    String was = record.origin().providerVersion();
    String is = ledger.lifecycle.schema().version();
    if (Versions.isOlder(is, was)) {
      ledger.requireApproval(
          Held.Reason.PROVIDER_DOWNGRADED,
          "It was last managed by version "
              + was
              + " of its provider, and this is "
              + is
              + ". Go back to that version, or approve to go on with this one.",
          was + " " + is);
    }
    String changes =
        String.join(
            ", ",
            ledger.provider.target.changesFrom(
                record.origin().target(), record.digestKey(), ledger.call.secrets()));
    if (!changes.isEmpty()) {
      ledger.requireApproval(
          Held.Reason.TARGET_CHANGED,
          "Its provider now points at another system: "
              + Redactor.redact(changes, ledger.call.secrets())
              + ". Change that back, or approve to look for the object there and leave the old one"
              + " unmanaged.",
          changes);
    }
  }

  /** Holds an object that a read did not find, if it is so new that it may not be visible yet. */
  void checkGrace(Instant since) {
    if (Instant.now().isBefore(since.plus(ledger.type.visibleWithin()))) {
      throw Held.waiting(
          "It is not visible yet, which for a new object may take "
              + Durations.print(ledger.type.visibleWithin())
              + ".",
          VISIBILITY_CHECK);
    }
  }

  void checkDisappearance() {
    ledger
        .provider
        .disappearance()
        .survey(ledger.record().origin().provider(), ledger.host, ledger.call)
        .ifPresent(
            finding ->
                ledger.requireApproval(
                    Held.Reason.MASS_DISAPPEARANCE,
                    "It is gone, and "
                        + finding
                        + ". Check the provider's account and endpoint, or approve to take it as"
                        + " gone.",
                    ledger.record().current().map(StoredObject::state)));
  }

  /** Holds an update or a replacement that only a new version of the provider has brought about. */
  void checkUpgrade(Change change, String configDigest) {
    ResourceRecord.Origin origin = ledger.record().origin();
    String version = ledger.lifecycle.schema().version();
    if (origin.providerVersion().equals(version) || ledger.host.isApproved(change.token())) {
      return;
    }
    if (!origin.configDigest().equals(configDigest) && ledger.host.isUnedited()) {
      throw Held.untilApproved(
          Held.Reason.CHANGED_BY_UPGRADE,
          "With no new edit, version "
              + version
              + " of its provider would change "
              + String.join(", ", change.attributes())
              + ". If an argument has been renamed, its value has been dropped: set it under the"
              + " new name. Or approve the change.",
          change.token());
    } else if (origin.configDigest().equals(configDigest) && !change.replacedBy().isEmpty()) {
      throw Held.untilApproved(
          Held.Reason.CHANGED_BY_UPGRADE,
          "Its configuration has not changed, but version "
              + version
              + " of its provider would replace it because of "
              + change.replacedBy().stream().map(String::valueOf).collect(joining(", "))
              + ". Set that to the present value, or approve the replacement.",
          change.token());
    }
  }

  void checkUnprotected(String fate) {
    if (ledger.record().policy().protect()) {
      throw Held.firmly(
          Held.Reason.PROTECTED,
          "It would be " + fate + ", but it is protected. Turn its protection off first.");
    }
  }
}
