package dev.loam.engine.reconcile;

import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Failure;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.GeneratedConfig;
import dev.loam.schema.Attribute;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One pass over one resource: read, plan, apply, record. Each method throws {@link Failure} when
 * the provider or the store fails and {@link Held} when it is not safe to go on, and in both cases
 * has recorded all that is known.
 */
public final class Reconciler {
  private static final String RETIRED = "rid of the old half of its replacement";
  private final Ledger ledger;
  private final Lifecycle lifecycle;
  private final ResourceType type;
  private final Safeguards safeguards;
  private final Creation creation;
  private final Proposal proposal;
  private final Enactment enactment;

  /** Starts a pass, and loads the record. */
  public Reconciler(
      ConfiguredProvider provider, String typeName, RecordSlot slot, Surroundings host, Call call) {
    ledger = new Ledger(provider, typeName, slot, host, call);
    lifecycle = ledger.lifecycle;
    type = ledger.type;
    safeguards = new Safeguards(ledger);
    creation = new Creation(ledger);
    proposal = new Proposal(ledger);
    enactment = new Enactment(ledger);
  }

  /**
   * Returns what {@link #converge} would do, and changes nothing. The configuration may hold
   * unknowns.
   */
  public Change plan(Desired desired) {
    safeguards.checkProvider();
    ledger
        .record()
        .intent()
        .filter(intent -> !creation.canRecover(intent))
        .ifPresent(intent -> creation.requireVerdict(intent, ""));
    ledger.note(ledger.record().withPolicy(desired.policy().after(ledger.record().policy())));
    return proposal.step(desired, proposal.look()).change();
  }

  /** Brings the object to what is wanted. */
  public Outcome converge(Desired desired) {
    boolean stored = ledger.isStored();
    // Protection counts from the moment it is asked for, whatever becomes of this pass.
    ledger.note(ledger.record().withPolicy(desired.policy().after(ledger.record().policy())));
    if (stored) {
      ledger.save(ledger.record(), "");
    }
    safeguards.checkProvider();
    boolean recovered =
        ledger
            .record()
            .intent()
            .map(intent -> creation.recover(intent, desired.config()))
            .orElse(false);
    Proposal.Step step = proposal.step(desired, proposal.refresh());
    UnaryOperator<ResourceRecord> settled =
        record ->
            ledger.here(
                record.withPolicy(desired.settledPolicy(record)),
                lifecycle.schema().version(),
                step.configDigest());
    Applied applied = enactment.make(step, desired.createBeforeDestroy(), settled);
    ledger.save(settled.apply(ledger.record()), "");
    Change made =
        recovered && step.change().action() == Change.Action.NONE
            ? whole(Change.Action.CREATE, type.absent().state(), applied.instance().state(), "")
            : step.change();
    return new Outcome(made, applied.instance(), applied.unsettled());
  }

  private Change whole(Change.Action action, Value before, Value after, String token) {
    return new Change(
        action,
        type.schema(),
        before,
        after,
        List.of(),
        ledger.record().policy().sensitive(),
        token);
  }

  /** Returns the way to take over an existing object. */
  public Adoption adoption() {
    return new Adoption(ledger);
  }

  /**
   * Reads the object and records what it finds. The result is absent if it is gone or was never
   * made.
   */
  public Instance observe() {
    safeguards.checkProvider();
    Instance seen = proposal.refresh();
    if (seen.exists()) {
      ledger.save(ledger.record(), "");
    }
    return seen;
  }

  /**
   * Puts a policy in place of the recorded one, for a host whose resources can be edited while they
   * are removed.
   */
  public void follow(Policy policy) {
    ledger.note(ledger.record().withPolicy(policy));
  }

  /** Returns what {@link #remove} would do, and changes nothing. */
  public Change planRemoval() {
    ResourceRecord record = ledger.record();
    Change.Action action = record.removal();
    Instance last =
        record
            .current()
            .or(() -> record.intent().map(ResourceRecord.Intent::config))
            .or(() -> record.deposed().stream().findFirst())
            .map(ledger::open)
            .orElse(type.absent());
    if (action == Change.Action.DELETE) {
      safeguards.checkUnprotected("destroyed");
    } else if (action == Change.Action.RESTORE && !record.deposed().isEmpty()) {
      safeguards.checkUnprotected(RETIRED);
    }
    Value after =
        action == Change.Action.RESTORE
            ? ledger.open(record.original().orElseThrow()).state()
            : type.absent().state();
    return whole(action, last.state(), after, record.removalToken());
  }

  /** Does {@link #undo}, and removes the record. */
  public Change remove() {
    Change change = undo();
    ledger.delete(change.action() == Change.Action.NONE ? "" : "no longer managed");
    return change;
  }

  /** Deals with the objects as the recorded policy says, from the record alone. */
  public Change undo() {
    Change change = planRemoval();
    if (change.action() != Change.Action.NONE) {
      ledger.host.permit(change);
    }
    if (change.action() == Change.Action.DELETE || change.action() == Change.Action.RESTORE) {
      safeguards.checkProvider();
      ledger.record().intent().ifPresent(intent -> creation.recover(intent, type.absent().state()));
      enactment.deleteDeposed();
      if (change.action() == Change.Action.DELETE) {
        Instance seen = proposal.refresh();
        if (!seen.exists() && ledger.record().current().isPresent()) {
          safeguards.checkDisappearance();
        }
        enactment.deleteCurrent(seen);
      } else {
        restore(change.after());
      }
    }
    return change;
  }

  private void restore(Value original) {
    // How a write-only value was found cannot be known, so each stays as it is.
    List<List<String>> ignored =
        type.schema().attributes().stream()
            .filter(Attribute::isWriteOnly)
            .map(attribute -> List.of(attribute.name()))
            .toList();
    Proposal.Step step =
        proposal.step(
            new Desired(
                GeneratedConfig.of(type.schema(), original),
                ledger.record().policy(),
                ignored,
                false),
            proposal.refresh());
    if (step.change().action() == Change.Action.REPLACE) {
      ledger.requireApproval(
          Held.Reason.NEEDS_APPROVAL,
          "Restoring it would destroy it and make another. Approve that, or forget it to leave it"
              + " as it is.",
          step.change().token());
    }
    enactment.checkVacant(step);
    enactment.perform(step, false, UnaryOperator.identity());
  }

  /**
   * Deletes the object ahead of its replacement, because something that it depends on is replaced
   * first.
   */
  public void vacate() {
    safeguards.checkUnprotected("replaced");
    safeguards.checkProvider();
    enactment.deleteCurrent(proposal.refresh());
  }

  /** Returns what {@link #retire} would do, if anything. It holds a resource that is protected. */
  public Optional<Change> planRetirement() {
    checkRetirement();
    return ledger.record().canRetire()
        ? Optional.of(whole(Change.Action.RETIRE, type.absent().state(), type.absent().state(), ""))
        : Optional.empty();
  }

  /** Holds a resource whose protection keeps the old half of a replacement from going. */
  public void checkRetirement() {
    if (ledger.record().canRetire()) {
      safeguards.checkUnprotected(RETIRED);
    }
  }

  /** Deletes the old halves of finished replacements, if there are any. */
  public Optional<Change> retire() {
    Optional<Change> change = planRetirement();
    if (change.isPresent()) {
      safeguards.checkProvider();
      enactment.deleteDeposed();
    }
    return change;
  }
}
