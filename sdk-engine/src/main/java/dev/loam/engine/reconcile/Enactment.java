package dev.loam.engine.reconcile;

import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.schema.Value;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Makes a change, claiming it first and recording what is left however it ends. */
final class Enactment {
  private final Ledger ledger;
  private final Lifecycle lifecycle;
  private final ResourceType type;
  private final Call call;

  Enactment(Ledger ledger) {
    this.ledger = ledger;
    lifecycle = ledger.lifecycle;
    type = ledger.type;
    call = ledger.call;
  }

  Applied make(
      Proposal.Step step, boolean createBeforeDestroy, UnaryOperator<ResourceRecord> settled) {
    checkVacant(step);
    if (step.change().action() != Change.Action.NONE) {
      try {
        ledger.host.permit(step.change());
      } catch (Held held) {
        // An approval's token rests on the record's key, so even a new resource needs its record
        // now.
        ledger.save(ledger.record(), "");
        throw held;
      }
    }
    return perform(step, createBeforeDestroy, settled);
  }

  /**
   * Holds a replacement before it has deleted anything, if its create would be held. A create that
   * was held so is not announced again while it still would be.
   */
  void checkVacant(Proposal.Step step) {
    Change.Action action = step.change().action();
    if (action == Change.Action.CREATE || action == Change.Action.RECREATE) {
      if (ledger.host.wasHeld(Held.Reason.ALREADY_EXISTS)) {
        new Creation(ledger).checkVacant(step.planned(), found -> true);
      }
    } else if (action == Change.Action.REPLACE) {
      new Creation(ledger)
          .checkVacant(
              step.planned(), found -> !Identities.same(type, found, step.prior()).orElse(true));
    }
  }

  Applied perform(
      Proposal.Step step, boolean createBeforeDestroy, UnaryOperator<ResourceRecord> settled) {
    Change.Action action = step.change().action();
    if (action == Change.Action.NONE) {
      return Applied.done(step.prior());
    }
    if (action == Change.Action.UPDATE) {
      ledger.claim(ledger.record(), "updating " + String.join(", ", step.change().attributes()));
      return send(step.prior(), step.planned(), step.config(), "update");
    }
    boolean depose = action == Change.Action.REPLACE && createBeforeDestroy;
    if (action == Change.Action.REPLACE && !depose) {
      deleteCurrent(step.prior());
    }
    return new Creation(ledger).create(step.config(), step.planned(), depose, settled);
  }

  void deleteCurrent(Instance current) {
    if (current.exists()) {
      Instance planned = lifecycle.plan(current, type.absent().state(), call).planned();
      ledger.claim(ledger.record(), "deleting");
      send(current, planned, planned.state(), "delete");
    } else {
      ledger.save(
          ledger
              .record()
              .holding(Optional.empty(), ledger.record().intent(), ledger.record().deposed()),
          "");
    }
  }

  /**
   * Sends an update or a delete of the current object, and records what is left however it ends.
   */
  private Applied send(Instance prior, Instance planned, Value config, String verb) {
    boolean tainted = ledger.record().current().orElseThrow().tainted();
    Function<Instance, ResourceRecord> holding =
        instance ->
            ledger
                .record()
                .withCurrent(
                    instance.exists()
                        ? Optional.of(ledger.store(instance, tainted, Optional.empty()))
                        : Optional.empty());
    Applied applied =
        lifecycle.apply(
            new ApplyRequest(
                prior,
                planned,
                config,
                UUID.randomUUID().toString(),
                (instance, complete) -> ledger.save(holding.apply(instance), "")),
            call);
    boolean failed = applied.failure().isPresent();
    ledger.save(
        holding.apply(failed && !applied.instance().exists() ? prior : applied.instance()),
        verb + (failed ? " failed" : "d"));
    return Creation.orThrow(applied);
  }

  void deleteDeposed() {
    for (StoredObject old : ledger.record().deposed()) {
      // A create that took over the old object's name has made them one, and it must stay.
      Instance current = ledger.record().current().map(ledger::open).orElse(type.absent());
      Optional<Instance> seen =
          new Proposal(ledger)
              .read(old)
              .filter(
                  found ->
                      !Identities.same(type, found, current)
                          .or(() -> Identities.same(type, ledger.open(old), current))
                          .orElse(false));
      if (seen.isPresent()) {
        Instance planned = lifecycle.plan(seen.get(), type.absent().state(), call).planned();
        ledger.claim(ledger.record(), "deleting the old half of a replacement");
        Creation.orThrow(
            lifecycle.apply(
                new ApplyRequest(
                    seen.get(),
                    planned,
                    planned.state(),
                    UUID.randomUUID().toString(),
                    (instance, complete) -> {}),
                call));
      }
      ResourceRecord record = ledger.record();
      ledger.save(
          record.holding(
              record.current(),
              record.intent(),
              record.deposed().stream().filter(other -> !other.equals(old)).toList()),
          "the old half of a replacement is gone");
    }
  }
}
