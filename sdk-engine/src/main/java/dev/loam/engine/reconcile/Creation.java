package dev.loam.engine.reconcile;

import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Failure;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.engine.value.Elements;
import dev.loam.schema.Attribute;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Creates an object so that no crash can make a second one: intent first, and recovery before any
 * retry.
 */
final class Creation {
  private final Ledger ledger;
  private final Lifecycle lifecycle;
  private final ResourceType type;

  Creation(Ledger ledger) {
    this.ledger = ledger;
    lifecycle = ledger.lifecycle;
    type = ledger.type;
  }

  /**
   * Creates the object.
   *
   * @param depose whether the current object stays until later, as the old half of a replacement
   * @param settled finishes the record of a create that worked, so that one write can hold all of
   *     it
   */
  Applied create(
      Value config, Instance planned, boolean depose, UnaryOperator<ResourceRecord> settled) {
    checkVacant(planned, found -> true);
    ResourceRecord before = ledger.record();
    Instance storable =
        type.absent().withState(Elements.without(type.schema(), config, Attribute::isWriteOnly));
    ResourceRecord.Intent intent =
        new ResourceRecord.Intent(
            UUID.randomUUID().toString(),
            Instant.now(),
            ledger.store(storable, false, Optional.empty()),
            looksFirst(),
            depose);
    List<StoredObject> deposed =
        depose
            ? Stream.concat(before.deposed().stream(), before.current().stream()).toList()
            : before.deposed();
    ledger.claim(
        ledger.here(
            before.holding(Optional.empty(), Optional.of(intent), deposed),
            lifecycle.schema().version(),
            before.origin().configDigest()),
        "creating");
    Applied applied = send(intent, config, planned, settled);
    if (!applied.instance().exists()
        && applied
            .failure()
            .filter(failure -> failure.effect() != Failure.Effect.UNCERTAIN)
            .isPresent()) {
      ledger.save(depose ? before : before.withCurrent(Optional.empty()), "create was rejected");
    }
    return orThrow(applied);
  }

  private boolean looksFirst() {
    return type.can(ResourceType.Ability.FIND) && !type.can(ResourceType.Ability.IDEMPOTENT_CREATE);
  }

  /** Holds the resource if what it would create is there already, and is in the way. */
  void checkVacant(Instance planned, Predicate<Instance> inTheWay) {
    if (looksFirst() && lifecycle.find(planned, ledger.call).filter(inTheWay).isPresent()) {
      throw Held.firmly(
          Held.Reason.ALREADY_EXISTS,
          "Such an object exists already. Import it, or change the configuration so that it names"
              + " another.");
    }
  }

  /** Returns whether an interrupted create can be settled without a person. */
  boolean canRecover(ResourceRecord.Intent intent) {
    return type.can(ResourceType.Ability.IDEMPOTENT_CREATE)
        || (intent.absentBefore() && type.can(ResourceType.Ability.FIND));
  }

  /** Holds the resource until someone says that an interrupted create made nothing. */
  void requireVerdict(ResourceRecord.Intent intent, String why) {
    ledger.requireApproval(
        Held.Reason.OUTCOME_UNKNOWN,
        "A create that began at "
            + intent.startedAt().truncatedTo(ChronoUnit.SECONDS)
            + " may or may not have made an object"
            + why
            + ". Look for it, and then import it or confirm that it is not there.",
        intent.key());
  }

  /**
   * Settles a create whose outcome was never recorded, and returns whether there is now an object
   * of it.
   *
   * @param latest the present configuration, for the write-only values that were not stored; or a
   *     null
   */
  boolean recover(ResourceRecord.Intent intent, Value latest) {
    if (!canRecover(intent)) {
      giveUp(intent, "");
      return false;
    }
    Value config =
        Elements.without(
            type.schema(),
            WriteOnlyValues.restore(type.schema(), ledger.open(intent.config()).state(), latest),
            Attribute::isResult);
    Instance planned = lifecycle.plan(type.absent(), config, ledger.call).planned();
    if (type.can(ResourceType.Ability.IDEMPOTENT_CREATE)) {
      return repeat(intent, config, planned);
    }
    Instance found = lifecycle.find(planned, ledger.call).orElse(null);
    if (found == null) {
      if (!type.visibleWithin().isZero()) {
        awaitVisibility(intent);
      }
      if (ledger.host.mayStillBeRunning(type.createTimeout().apply(config))) {
        requireVerdict(intent, ", and the process that began it may only be slow");
      }
      ledger.save(ledger.record().withNothingMade(), "an interrupted create made nothing");
      return false;
    }
    // The create may have stopped before it sent a write-only value, so that is sent again.
    Value unsent =
        WriteOnlyValues.withTriggers(
            type.schema(), found.state(), (version, secret) -> Value.nullOf(Type.NUMBER));
    ledger.save(
        made(found.withState(unsent), false, true), "found the object of an interrupted create");
    return true;
  }

  /**
   * The create may have run for any time before it was cut short, so its grace period starts when
   * it is first missed.
   */
  private void awaitVisibility(ResourceRecord.Intent intent) {
    Instant since = intent.config().unseenSince().orElseGet(Instant::now);
    ResourceRecord record = ledger.record();
    ledger.save(
        record.holding(record.current(), Optional.of(intent.missedSince(since)), record.deposed()),
        "");
    new Safeguards(ledger).checkGrace(since);
  }

  private boolean repeat(ResourceRecord.Intent intent, Value config, Instance planned) {
    ledger.claim(ledger.record(), "repeating an interrupted create");
    Applied applied = send(intent, config, planned, UnaryOperator.identity());
    Optional<Failure> refusal =
        applied
            .failure()
            .filter(
                failure ->
                    !applied.instance().exists() && failure.effect() == Failure.Effect.REJECTED);
    if (refusal.isPresent() && !ledger.call.cancellation().isCancelled()) {
      // That the repeat made nothing says nothing about the first try.
      giveUp(intent, ", and repeating it failed (" + refusal.get().getMessage() + ")");
      return false;
    }
    return orThrow(applied).instance().exists();
  }

  private void giveUp(ResourceRecord.Intent intent, String why) {
    requireVerdict(intent, why);
    ledger.save(ledger.record().withNothingMade(), "approved: an interrupted create made nothing");
  }

  private Applied send(
      ResourceRecord.Intent intent,
      Value config,
      Instance planned,
      UnaryOperator<ResourceRecord> settled) {
    ApplyRequest.Checkpoints checkpoints =
        (instance, complete) -> ledger.save(made(instance, !complete, false), "");
    Applied applied =
        lifecycle.apply(
            new ApplyRequest(type.absent(), planned, config, intent.key(), checkpoints),
            ledger.call);
    if (applied.instance().exists()) {
      boolean failed = applied.failure().isPresent();
      ResourceRecord record = made(applied.instance(), failed, applied.seen());
      ledger.save(
          failed ? record : settled.apply(record), failed ? "create failed half way" : "created");
    }
    return applied;
  }

  private ResourceRecord made(Instance instance, boolean tainted, boolean seen) {
    return ledger
        .record()
        .withCurrent(
            Optional.of(
                ledger.store(
                    instance, tainted, seen ? Optional.empty() : Optional.of(Instant.now()))));
  }

  static Applied orThrow(Applied applied) {
    if (applied.failure().isPresent()) {
      throw applied.failure().get();
    }
    return applied;
  }
}
