package dev.loam.reconciler;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.value.NestedObjects;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.gate.Gate;
import dev.loam.reconciler.record.ObjectIds;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.schema.Attribute;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Creates an object so that no crash can make a second one: intent first, and recovery before any
 * retry.
 */
final class Creation {
  private final PassContext pass;
  private final Lifecycle lifecycle;
  private final ResourceType type;

  private final ChangePlanner planner;

  Creation(PassContext pass) {
    this.pass = pass;
    lifecycle = pass.lifecycle;
    type = pass.type;

    planner = new ChangePlanner(pass);
  }

  /**
   * Creates the object.
   *
   * @param depose whether the current object stays until later, as a deposed object
   * @param settled finishes the record of a create that worked, so that one write can hold all of
   *     it
   */
  Applied create(
      Permit permit,
      ChangePlanner.Step step,
      boolean depose,
      UnaryOperator<ResourceRecord> settled) {
    if (looksFirst() && lifecycle.find(step.planned(), pass.call).isPresent()) {
      throw Held.unconditionally(Held.Reason.ALREADY_EXISTS, Gate.TAKEN);
    }
    pass.host.begins(step.change());
    ResourceRecord before = pass.record();
    Instance storable =
        type.absent()
            .withState(NestedObjects.without(type.schema(), step.config(), Attribute::isWriteOnly));
    ResourceRecord.Intent intent =
        new ResourceRecord.Intent(
            pass.newKey(),
            pass.now(),
            StoredObject.of(type, storable).withApplied(Optional.of(step.applied().get())),
            looksFirst(),
            depose,
            0,
            false);
    // The gate has allowed the destruction of what is deposed, so it is not asked about again.
    List<StoredObject> deposed =
        depose
            ? Stream.concat(
                    before.deposed().stream(),
                    before.current().stream()
                        .map(old -> old.marked(StoredObject.Mark.UNCONFIRMED, false)))
                .toList()
            : before.deposed();
    pass.claim(
        pass.here(
            before.holding(Optional.empty(), Optional.of(intent), deposed),
            step.planned().state(),
            before.origin().configDigest()),
        depose || step.change().action() == Change.Action.RECREATE
            ? permit.audit(step.change(), "creating")
            : "creating");
    Applied applied = send(permit, intent, step.config(), step.planned(), settled);
    if (!applied.instance().exists() && applied.failure().isPresent()) {
      switch (applied.failure().get().effect()) {
        case UNCERTAIN -> {}
        case NO_OBJECT_RETURNED ->
            pass.save(
                pass.record().withIntent(intent.asFailed(pass.failedCreates + 1)), "create failed");
        default ->
            pass.save(
                depose ? before : before.withCurrent(Optional.empty()), "create was rejected");
      }
    }
    return orThrow(applied);
  }

  private boolean looksFirst() {
    return type.can(ResourceType.Ability.FIND) && !type.can(ResourceType.Ability.IDEMPOTENT_CREATE);
  }

  /**
   * Returns whether another object has the name that a replacement needs, which must be known
   * before anything is deleted for it.
   */
  boolean isInTheWayOf(ChangePlanner.Step step, boolean oldObjectStays) {
    return step.change().action() == Change.Action.REPLACE
        && looksFirst()
        && pass.provider.hasKnownSettings()
        && step.config().isWhollyKnown()
        && lifecycle
            .find(step.planned(), pass.call)
            .filter(found -> oldObjectStays || ObjectIds.haveOtherIds(type, found, step.prior()))
            .isPresent();
  }

  private boolean canRecover(ResourceRecord.Intent intent) {
    return type.can(ResourceType.Ability.IDEMPOTENT_CREATE)
        || (intent.absentBefore() && type.can(ResourceType.Ability.FIND));
  }

  /**
   * Holds the resource if only a person can settle an interrupted create, and none has. Someone who
   * has seen a plugin's error, and then edits or removes the resource, has settled it.
   *
   * @param latest the present configuration, or a null
   */
  void checkSettled(ResourceRecord.Intent intent, Value latest) {
    if (!intent.failed()) {
      if (!canRecover(intent)) {
        requireVerdict(intent, "");
      }
    } else if (latest.isPresent()
        && intent
            .config()
            .applied()
            .map(CauseFinder::ofArguments)
            .equals(Optional.of(SentSecrets.withArguments(pass, planner.versioned(latest))))) {
      if (intent.failures() < pass.host.createTries()) {
        pass.failedCreates = intent.failures();
      } else {
        requireVerdict(intent, ": it failed, and its provider cannot say how far it got");
      }
    }
  }

  private void requireVerdict(ResourceRecord.Intent intent, String why) {
    String token = pass.record().outcomeToken().orElseThrow();
    if (!pass.host.isApproved(token)) {
      throw Held.untilApproved(
          Held.Reason.OUTCOME_UNKNOWN,
          "A create that began at "
              + intent.startedAt().truncatedTo(ChronoUnit.SECONDS)
              + " may or may not have made an object"
              + Redactor.redact(why, pass.call.secrets())
              + ". Look for it, and then import it or confirm that it is not there.",
          token);
    }
  }

  /**
   * Returns the configuration that a create was sent. Write-only values are not stored, so they
   * come from {@code latest}, which may be null.
   */
  Value configOf(ResourceRecord.Intent intent, Value latest) {
    return NestedObjects.without(
        type.schema(),
        WriteOnlyValues.restore(type.schema(), pass.open(intent.config()).state(), latest),
        Attribute::isResult);
  }

  /**
   * Settles a create whose outcome was never recorded, and returns whether its object now exists.
   *
   * @param latest the present configuration, or a null
   */
  boolean recover(Permit permit, ResourceRecord.Intent intent, Value latest) {
    if (!canRecover(intent)) {
      pass.save(
          pass.record().withNothingMade(),
          intent.failed()
              ? "the failed create is taken to have made nothing"
              : "approved: an interrupted create made nothing");
      return false;
    }
    Value config = configOf(intent, latest);
    Instance planned = lifecycle.plan(type.absent(), config, pass.call).planned();
    if (type.can(ResourceType.Ability.IDEMPOTENT_CREATE)) {
      return repeat(permit, intent, config, planned);
    }
    Instance found = lifecycle.find(planned, pass.call).orElse(null);

    if (found == null) {
      pass.provider.gracePeriods.await(pass, intent.key());
      if (intent.accepted()) {
        requireVerdict(intent, ": the API accepted it, but the object has not appeared");
      } else if (pass.host.mayStillBeRunning(type.createTimeout().apply(config))) {
        requireVerdict(intent, ", and the process that began it may only be slow");
      }
      pass.save(pass.record().withNothingMade(), "an interrupted create made nothing");
      return false;
    }
    // The create may have stopped before it sent a write-only value, so that is sent again.
    Value unsent =
        WriteOnlyValues.withTriggers(
            type.schema(), found.state(), (version, secret) -> Value.nullOf(Type.NUMBER));
    pass.save(
        made(intent, found.withState(unsent), false, true),
        "found the object of an interrupted create");
    return true;
  }

  private boolean repeat(
      Permit permit, ResourceRecord.Intent intent, Value config, Instance planned) {
    pass.claim(pass.record(), "repeating an interrupted create");
    Applied applied = send(permit, intent, config, planned, UnaryOperator.identity());
    Optional<Failure> refusal =
        applied
            .failure()
            .filter(
                failure ->
                    !applied.instance().exists() && failure.effect() == Failure.Effect.REJECTED);
    if (refusal.isPresent() && !pass.call.cancellation().isCancelled()) {
      // The repeat made nothing, but the first try may still have made an object.
      requireVerdict(intent, ", and repeating it failed (" + refusal.get().getMessage() + ")");
      pass.save(pass.record().withNothingMade(), "approved: an interrupted create made nothing");
      return false;
    }
    return orThrow(applied).instance().exists();
  }

  private Applied send(
      Permit permit,
      ResourceRecord.Intent intent,
      Value config,
      Instance planned,
      UnaryOperator<ResourceRecord> settled) {
    ApplyRequest.Checkpoints checkpoints =
        new ApplyRequest.Checkpoints() {
          @Override
          public void reached(Instance instance, boolean complete) {
            pass.save(made(intent, instance, !complete, false), "");
          }

          @Override
          public void accepted() {
            // Without a look-up, any interrupted create waits for a person anyway.
            if (intent.absentBefore()) {
              pass.save(pass.record().withIntent(intent.asAccepted()), "");
            }
          }

          @Override
          public boolean recordsCreates() {
            return true;
          }
        };
    Applied applied =
        permit.apply(new ApplyRequest(type.absent(), planned, config, intent.key(), checkpoints));
    if (applied.instance().exists()) {
      boolean failed = applied.failure().isPresent();
      ResourceRecord record = made(intent, applied.instance(), failed, applied.seen());
      pass.save(
          failed ? record : settled.apply(record), failed ? "create failed half way" : "created");
    }
    return applied;
  }

  private ResourceRecord made(
      ResourceRecord.Intent intent, Instance instance, boolean tainted, boolean seen) {
    return pass.record()
        .withCurrent(
            Optional.of(
                StoredObject.of(type, instance)
                    .marked(
                        StoredObject.Mark.TAINTED,
                        tainted && !type.can(ResourceType.Ability.RESUME_CREATE))
                    .unseenSince(seen ? Optional.empty() : Optional.of(pass.now()))
                    .withApplied(intent.config().applied())));
  }

  static Applied orThrow(Applied applied) {
    if (applied.failure().isPresent()) {
      throw applied.failure().get();
    }
    return applied;
  }
}
