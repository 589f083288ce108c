package dev.loam.reconciler;

import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.GeneratedConfig;
import dev.loam.schema.Attribute;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One pass over one resource: read, plan, apply, record. Every change passes the {@link Gate}. Each
 * method throws {@link Failure} when the provider or the store fails and {@link Held} when it is
 * not safe to go on, and in both cases has recorded all that is known.
 */
public final class Reconciler {
  private final Ledger ledger;
  private final ResourceType type;
  private final Value nothing;
  private final Gate gate;
  private final Creation creation;
  private final Proposal proposal;
  private final Enactment enactment;
  private final Retirement retirement;

  /** Starts a pass, and loads the record. */
  public Reconciler(
      ConfiguredProvider provider, String typeName, RecordSlot slot, Surroundings host, Call call) {
    ledger = new Ledger(provider, typeName, slot, host, call);
    type = ledger.type;
    nothing = type.absent().state();
    gate = new Gate(ledger);
    creation = new Creation(ledger);
    proposal = new Proposal(ledger);
    enactment = new Enactment(ledger);
    retirement = new Retirement(ledger);
  }

  /**
   * Returns what {@link #converge} would do or throws its hold, and changes nothing. The
   * configuration may hold unknowns.
   */
  public Change plan(Desired desired) {
    Proposal.Step step = look(desired);
    gate.check(step.change(), step.sighting(), step.config());
    return step.change();
  }

  /** Returns how the object differs from what is wanted, for a resource that is never changed. */
  public Change compare(Desired desired) {
    return look(desired).change();
  }

  private Proposal.Step look(Desired desired) {
    gate.checkProvider();
    ledger.record().intent().ifPresent(intent -> creation.checkSettled(intent, desired.config()));
    follow(desired.policy().after(ledger.record().policy()));
    return proposal.step(desired, proposal.look());
  }

  /** Brings the object to what is wanted. */
  public Outcome converge(Desired desired) {
    // Protection counts from the moment it is asked for, whatever becomes of this pass.
    follow(desired.policy().after(ledger.record().policy()));
    if (ledger.isStored()) {
      ledger.save(ledger.record(), "");
    }
    gate.checkProvider();
    boolean recovered =
        ledger
            .record()
            .intent()
            .map(intent -> creation.recover(intent, desired.config()))
            .orElse(false);
    Proposal.Step step = proposal.step(desired, proposal.refresh());
    UnaryOperator<ResourceRecord> settled =
        record -> ledger.settled(record.withPolicy(desired.settledPolicy(record)), step);
    Applied applied = enactment.make(step, desired.createBeforeDestroy(), settled);
    ledger.save(settled.apply(ledger.record()), "");
    Change made =
        recovered && step.change().action() == Change.Action.NONE
            ? proposal.whole(
                Change.Action.CREATE,
                Cause.UNFINISHED_CHANGE,
                nothing,
                applied.instance().state(),
                "")
            : step.change();
    return new Outcome(made, applied.instance(), applied.unsettled());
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
    gate.checkProvider();
    Instance seen = proposal.refresh().seen();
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

  /** Returns what {@link #remove} would do or throws its hold, and changes nothing. */
  public Change planRemoval() {
    Change change = removal();
    if (change.action() == Change.Action.DELETE) {
      gate.checkProvider();
      gate.check(change, proposal.look(), nothing);
    }
    return change;
  }

  private Change removal() {
    ResourceRecord record = ledger.record();
    Change.Action action = record.removal();
    Change change =
        proposal.whole(
            action,
            Cause.REMOVAL,
            record.objects().findFirst().map(object -> ledger.open(object).state()).orElse(nothing),
            action == Change.Action.RESTORE
                ? ledger.open(record.original().orElseThrow()).state()
                : nothing,
            record.removalToken());
    gate.checkUnprotected(
        action == Change.Action.RESTORE && !record.deposed().isEmpty()
            ? retirement.change(nothing)
            : change);
    return change;
  }

  /** Does {@link #undo}, and removes the record. */
  public Change remove() {
    Change change = undo();
    ledger.delete(change.action() == Change.Action.NONE ? "" : "no longer managed");
    return change;
  }

  /** Deals with the objects as the recorded policy says, from the record alone. */
  public Change undo() {
    Change change = removal();
    if (change.action() == Change.Action.FORGET) {
      gate.admit(change, Sighting.none(type), nothing);
    } else if (change.action() != Change.Action.NONE) {
      gate.checkProvider();
      ledger.record().intent().ifPresent(intent -> creation.recover(intent, nothing));
      Sighting sighting = proposal.refresh();
      Gate.Permit permit = gate.admit(change, sighting, nothing);
      if (change.action() == Change.Action.DELETE) {
        retirement.deleteAll(type.absent());
        enactment.deleteCurrent(permit, sighting.seen());
      } else {
        retirement.deleteAll(sighting.seen());
        restore(change.after(), sighting);
      }
    }
    return change;
  }

  private void restore(Value original, Sighting sighting) {
    // How a write-only value was found cannot be known, so each stays as it is.
    List<List<String>> ignored =
        type.schema().attributes().stream()
            .filter(Attribute::isWriteOnly)
            .map(attribute -> List.of(attribute.name()))
            .toList();
    Desired asFound =
        new Desired(
            GeneratedConfig.of(type.schema(), original), ledger.record().policy(), ignored, false);
    enactment.make(
        proposal.step(asFound, sighting).causedBy(Cause.RESTORE), false, UnaryOperator.identity());
  }

  /**
   * Deletes the object ahead of its replacement, because something that it depends on is replaced
   * first. Returns whether it still needed replacing.
   */
  public boolean vacate(Desired desired) {
    Proposal.Step step = look(desired);
    if (step.change().action() != Change.Action.REPLACE) {
      return false;
    }
    enactment.deleteCurrent(
        gate.admit(step.change(), step.sighting(), step.config()), step.prior());
    return true;
  }

  /** Returns what {@link #retire} would do, if anything. It holds a resource that is protected. */
  public Optional<Change> planRetirement() {
    Optional<Change> change =
        Optional.of(retirement.change(nothing)).filter(any -> ledger.record().canRetire());
    change.ifPresent(gate::checkUnprotected);
    return change;
  }

  /**
   * Deletes the old halves of finished replacements, if there are any and the new half is there.
   */
  public Optional<Change> retire() {
    Optional<Change> change = planRetirement();
    if (change.isEmpty()) {
      return change;
    }
    gate.checkProvider();
    Instance current = proposal.look().seen();
    if (!current.exists()) {
      return Optional.empty();
    }
    retirement.deleteAll(current);
    return change;
  }
}
