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
import java.util.stream.Stream;

/**
 * One pass over one resource: read, plan, apply, record. Every change passes the {@link Gate}. Each
 * method throws {@link dev.loam.engine.diagnostic.Failure} when the provider or the store fails and
 * {@link Held} when it is not safe to go on, and in both cases has recorded all that is known.
 */
public final class Reconciler {
  private final PassContext pass;
  private final ResourceType type;
  private final Value nothing;
  private final Gate gate;
  private final Creation creation;
  private final ChangePlanner planner;
  private final ChangeApplier applier;
  private final DeposedObjects deposed;

  /** Starts a pass, and loads the record. */
  public Reconciler(
      ConfiguredProvider provider,
      String typeName,
      RecordStore store,
      ReconcileHost host,
      Call call) {
    pass = new PassContext(provider, typeName, store, host, call);
    type = pass.type;
    nothing = type.absent().state();
    gate = new Gate(pass);
    creation = new Creation(pass);
    planner = new ChangePlanner(pass);
    applier = new ChangeApplier(pass);
    deposed = new DeposedObjects(pass);
  }

  /**
   * Returns what {@link #converge} would do or throws its hold, and changes nothing. The
   * configuration may hold unknowns.
   */
  public Change plan(DesiredState desired) {
    ChangePlanner.Step step = look(desired);
    pass.host.check(step.change());
    gate.check(step.change(), step.read(), step.config());
    return step.change();
  }

  /** Returns how the object differs from what is wanted, for a resource that is never changed. */
  public Change compare(DesiredState desired) {
    return look(desired).change();
  }

  private ChangePlanner.Step look(DesiredState desired) {
    gate.checkProvider();
    pass.record().intent().ifPresent(intent -> creation.checkSettled(intent, desired.config()));
    follow(desired.policy().after(pass.record().policy()));
    return planner.step(desired, planner.look());
  }

  /** Brings the object to what is wanted. */
  public Outcome converge(DesiredState desired) {
    // Protection counts from the moment it is asked for, whatever becomes of this pass.
    follow(desired.policy().after(pass.record().policy()));
    if (pass.isStored()) {
      pass.save(pass.record(), "");
    }
    gate.checkProvider();
    boolean recovered =
        pass.record()
            .intent()
            .map(intent -> creation.recover(intent, desired.config()))
            .orElse(false);
    ChangePlanner.Step step = planner.step(desired, planner.refresh());
    UnaryOperator<ResourceRecord> settled =
        record -> pass.settled(record.withPolicy(desired.settledPolicy(record)), step);
    Applied applied = applier.make(step, desired.createBeforeDestroy(), settled);
    pass.save(settled.apply(pass.record()), "");
    Change made =
        recovered && step.change().action() == Change.Action.NONE
            ? planner.whole(
                Change.Action.CREATE,
                Cause.UNFINISHED_CHANGE,
                nothing,
                applied.instance().state(),
                "")
            : step.change();
    return new Outcome(
        made,
        applied.instance(),
        Stream.concat(applied.unsettled().stream(), step.unsent().stream()).toList());
  }

  /** Returns the way to take over an existing object. */
  public Adoption adoption() {
    return new Adoption(pass);
  }

  /**
   * Reads the object and records what it finds. The result is absent if it is gone or was never
   * made.
   */
  public Instance observe() {
    gate.checkProvider();
    ReadResult read = planner.refresh();
    Instance seen = read.seen();
    if (seen.exists()) {
      if (pass.provider.mayHaveMovedSince(pass.record())) {
        gate.checkRightSystem(read, false);
      }
      pass.save(pass.record(), "");
    }
    return seen;
  }

  /**
   * Puts a policy in place of the recorded one, for a host whose resources can be edited while they
   * are removed.
   */
  public void follow(Policy policy) {
    pass.note(pass.record().withPolicy(policy));
  }

  /** Returns what {@link #remove} would do or throws its hold, and changes nothing. */
  public Change planRemoval() {
    Change change = removal();
    if (change.action() == Change.Action.DELETE) {
      gate.checkProvider();
      ReadResult read = planner.look();
      gate.check(change, read, nothing);
      if (read.seen().exists()) {
        // A person must see what will be destroyed as it is now.
        return planner.whole(
            change.action(), change.cause(), read.seen().state(), nothing, change.token());
      }
    }
    return change;
  }

  private Change removal() {
    ResourceRecord record = pass.record();
    Change.Action action = record.removal();
    Change change =
        planner.whole(
            action,
            Cause.REMOVAL,
            record.objects().findFirst().map(object -> pass.open(object).state()).orElse(nothing),
            action == Change.Action.RESTORE
                ? pass.open(record.original().orElseThrow()).state()
                : nothing,
            record.removalToken());
    gate.checkUnprotected(
        action == Change.Action.RESTORE && !record.deposed().isEmpty()
            ? deposed.change(nothing)
            : change);
    return change;
  }

  /** Does {@link #undo}, and removes the record. */
  public Change remove() {
    Change change = undo();
    pass.delete(change.action() == Change.Action.NONE ? "" : "no longer managed");
    return change;
  }

  /** Deals with the objects as the recorded policy says, from the record alone. */
  public Change undo() {
    Change change = removal();
    if (change.action() == Change.Action.FORGET) {
      gate.admit(change, ReadResult.none(type), nothing);
    } else if (change.action() != Change.Action.NONE) {
      gate.checkProvider();
      pass.record().intent().ifPresent(intent -> creation.recover(intent, nothing));
      ReadResult read = planner.refresh();
      Gate.Permit permit = gate.admit(change, read, nothing);
      if (change.action() == Change.Action.DELETE) {
        deposed.deleteAll(type.absent());
        applier.deleteCurrent(permit, read.seen());
      } else {
        deposed.deleteAll(read.seen());
        restore(change.after(), read);
      }
    }
    return change;
  }

  private void restore(Value original, ReadResult read) {
    // How a write-only value was found cannot be known, so each stays as it is.
    List<List<String>> ignored =
        type.schema().attributes().stream()
            .filter(Attribute::isWriteOnly)
            .map(attribute -> List.of(attribute.name()))
            .toList();
    DesiredState asFound =
        new DesiredState(
            GeneratedConfig.of(type.schema(), original), pass.record().policy(), ignored, false);
    applier.make(
        planner.step(asFound, read).causedBy(Cause.RESTORE), false, UnaryOperator.identity());
  }

  /**
   * Deletes the object ahead of its replacement, because something that it depends on is replaced
   * first. Returns whether it still needed replacing.
   */
  public boolean deleteBeforeReplacement(DesiredState desired) {
    ChangePlanner.Step step = look(desired);
    if (step.change().action() != Change.Action.REPLACE) {
      return false;
    }
    applier.deleteCurrent(gate.admit(step.change(), step.read(), step.config()), step.prior());
    return true;
  }

  /**
   * Returns what {@link #deleteDeposed} would do, if anything. It holds a resource that is
   * protected.
   */
  public Optional<Change> planDeposed() {
    Optional<Change> change =
        Optional.of(deposed.change(nothing)).filter(any -> pass.record().canDeleteDeposed());
    change.ifPresent(gate::checkUnprotected);
    return change;
  }

  /**
   * Deletes the deposed objects of finished replacements, if there are any and the new object is
   * there.
   */
  public Optional<Change> deleteDeposed() {
    Optional<Change> change = planDeposed();
    if (change.isEmpty()) {
      return change;
    }
    gate.checkProvider();
    Instance current = planner.look().seen();
    if (!current.exists()) {
      return Optional.empty();
    }
    deposed.deleteAll(current);
    return change;
  }
}
