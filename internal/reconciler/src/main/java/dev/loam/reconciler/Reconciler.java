package dev.loam.reconciler;

import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.GeneratedConfig;
import dev.loam.engine.value.PathText;
import dev.loam.reconciler.change.Cause;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Digests;
import dev.loam.reconciler.change.Outcome;
import dev.loam.reconciler.change.ResourcePlan;
import dev.loam.reconciler.gate.Evidence;
import dev.loam.reconciler.record.DesiredState;
import dev.loam.reconciler.record.Policy;
import dev.loam.reconciler.record.RecordStore;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One pass over one resource: read, plan, judge, apply, record. Each method shows its plan to the
 * host, which {@linkplain ReconcileHost#decide decides} whether the steps are made now. It throws
 * {@code Failure} when the provider or the store fails and {@code Held} when it is not safe to go
 * on, and in both cases has recorded all that is known.
 */
public final class Reconciler {
  private final PassContext pass;
  private final ResourceType type;
  private final Creation creation;
  private final ChangePlanner planner;

  /** Starts a pass, and loads the record. */
  public Reconciler(
      ConfiguredProvider provider,
      String typeName,
      RecordStore store,
      ReconcileHost host,
      Call call) {
    pass = new PassContext(provider, typeName, store, host, call);
    type = pass.type;
    creation = new Creation(pass);
    planner = new ChangePlanner(pass);
  }

  /**
   * Returns whether a configuration asks for anything beyond what was last applied to a record. No
   * provider is called.
   */
  public static boolean isEdited(ResourceRecord record, Schema schema, DesiredState desired) {
    return CauseFinder.isTriggered(record, desired)
        || CauseFinder.ignoresLess(record, desired)
        || !Digests.ofConfig(
                record.digestKey(), ChangePlanner.versioned(record, schema, desired.config()))
            .equals(record.origin().configDigest());
  }

  /**
   * Returns whether a configuration differs from the last apply in something that a plan's harms
   * are blamed on. No provider is called.
   */
  public static boolean isEditedWhereHarmed(
      ResourceRecord record, ResourcePlan plan, DesiredState desired) {
    Map<String, String> now =
        Digests.ofArguments(
            record.digestKey(),
            ChangePlanner.versioned(record, plan.last().schema(), desired.config()));
    Optional<Map<String, String>> applied = record.current().flatMap(StoredObject::applied);
    return applied.isEmpty()
        || CauseFinder.isTriggered(record, desired)
        || plan.steps().stream()
            .flatMap(step -> step.harms().stream())
            .filter(harm -> harm.cause() != Cause.TRIGGER)
            .anyMatch(
                harm ->
                    harm.paths().isEmpty()
                        || PathText.attributes(harm.paths()).stream()
                            .anyMatch(
                                name -> !Objects.equals(now.get(name), applied.get().get(name))));
  }

  /** Returns how the object differs from what is wanted, for a resource that is never changed. */
  public Change compare(DesiredState desired) {
    pass.record().intent().ifPresent(intent -> creation.checkSettled(intent, desired.config()));
    follow(desired.policy().after(pass.record().policy()));
    return planner.step(desired, planner.lookInRightSystem()).change();
  }

  /**
   * Brings the object to what is wanted. The configuration may hold unknowns if the host only
   * plans.
   */
  public Outcome converge(DesiredState desired) {
    // Protection counts from the moment it is asked for, whatever becomes of this pass.
    // The stored dependencies stay until the change is made, since the existing objects still have
    // them.
    Policy stored = pass.record().policy();
    Policy during = desired.policy().after(stored);
    follow(during.dependingOn(stored.dependsOn()));
    if (pass.isStored()) {
      pass.save(pass.record(), "");
    }
    Optional<ResourcePlan> recovered = Optional.empty();
    ResourceRecord.Intent intent = pass.record().intent().orElse(null);
    if (intent != null) {
      creation.checkSettled(intent, desired.config());
      ReadResult none = ReadResult.none(type);
      Change create = planner.step(desired, none).change().causedBy(Cause.UNFINISHED_CHANGE);
      ResourcePlan plan = new EvidenceCollector(pass, create, none).judge(desired.config());
      Optional<Permit> permit = Permit.ask(pass, plan);
      if (permit.isEmpty()) {
        return Outcome.planned(plan);
      }
      if (creation.recover(permit.get(), intent, desired.config())) {
        recovered = Optional.of(plan);
      }
    }
    ChangePlanner.Step step = planner.step(desired, planner.refresh());
    ResourcePlan plan = judge(step, desired.policy().createBeforeDestroy());
    Optional<Permit> permit = Permit.ask(pass, plan);
    if (permit.isEmpty()) {
      return Outcome.planned(plan);
    }
    follow(
        pass.record().holdsAnything() ? during : during.dependingOn(desired.policy().dependsOn()));
    UnaryOperator<ResourceRecord> settled =
        record -> pass.settled(record.withPolicy(desired.settledPolicy(record)), step);
    Applied applied =
        new ChangeApplier(pass, permit.get())
            .make(step, desired.policy().createBeforeDestroy(), settled);
    pass.save(settled.apply(pass.record()), "");
    return new Outcome(
        recovered.filter(any -> plan.changes().isEmpty()).orElse(plan),
        Optional.of(applied.instance()),
        Stream.concat(applied.unsettled().stream(), step.unsent().stream()).toList());
  }

  private ResourcePlan judge(ChangePlanner.Step step, boolean createsFirst) {
    return new EvidenceCollector(pass, step.change(), step.read())
        .addIf(creation.isInTheWayOf(step, createsFirst), Evidence.Fact.NAME_TAKEN)
        .addIf(createsFirst, Evidence.Fact.CREATES_FIRST)
        .judge(step.config());
  }

  /**
   * Deletes the object as the first half of its replacement, so that what it depends on can be
   * replaced in between. It does nothing if the object no longer needs replacing.
   */
  public Outcome deleteBeforeReplacement(DesiredState desired) {
    Policy stored = pass.record().policy();
    follow(desired.policy().after(stored).dependingOn(stored.dependsOn()));
    ChangePlanner.Step step = planner.step(desired, planner.look());
    if (step.change().action() != Change.Action.REPLACE) {
      return Outcome.made(ResourcePlan.EMPTY, step.prior());
    }
    return make(
        new EvidenceCollector(pass, step.change(), step.read()).judge(step.config()),
        permit -> new ChangeApplier(pass, permit).deleteCurrent(step.change(), step.prior()));
  }

  /**
   * Deletes the deposed objects of finished replacements, if there are any and the new object is
   * there.
   */
  public Outcome deleteDeposed() {
    Instance current = pass.record().canDeleteDeposed() ? planner.look().seen() : type.absent();
    if (!current.exists()) {
      return Outcome.made(ResourcePlan.EMPTY, current);
    }
    DeposedObjects deposed = new DeposedObjects(pass, current);
    return make(deposed.plan(), deposed::delete);
  }

  private Outcome make(ResourcePlan plan, Consumer<Permit> steps) {
    Optional<Permit> permit = Permit.ask(pass, plan);
    permit.ifPresent(steps);
    return permit.isEmpty() ? Outcome.planned(plan) : Outcome.made(plan, type.absent());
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
    ReadResult read = planner.lookInRightSystem();
    if (read.seen().exists()) {
      planner.note(read);
      pass.save(pass.record(), "");
    }
    return read.seen();
  }

  /**
   * Puts a policy in place of the recorded one, for a host whose resources can be edited while they
   * are removed.
   */
  public void follow(Policy policy) {
    pass.note(pass.record().withPolicy(policy));
  }

  /** Does {@link #undo}, and then removes the record. */
  public Outcome remove() {
    Outcome outcome = undo();
    if (outcome.result().isPresent()) {
      pass.delete(outcome.plan().isEmpty() ? "" : "no longer managed");
    }
    return outcome;
  }

  /** Deals with the objects as the recorded policy says, from the record alone. */
  public Outcome undo() {
    Change.Action action = pass.record().removal();
    if (action == Change.Action.NONE) {
      return Outcome.made(ResourcePlan.EMPTY, type.absent());
    }
    if (action == Change.Action.FORGET) {
      return make(unread(action), permit -> {});
    }
    ResourceRecord.Intent intent = pass.record().intent().orElse(null);
    if (intent != null) {
      Value nothing = type.absent().state();
      creation.checkSettled(intent, nothing);
      Outcome recovery = make(unread(action), permit -> creation.recover(permit, intent, nothing));
      if (recovery.result().isEmpty()) {
        return recovery;
      }
    }
    ReadResult read = planner.refresh();
    return action == Change.Action.DELETE ? delete(read) : restore(read);
  }

  /** Plans a removal from what is stored. */
  private ResourcePlan unread(Change.Action action) {
    Instance stored = pass.record().objects().findFirst().map(pass::open).orElse(type.absent());
    Change removal = planner.removal(action, stored, action == Change.Action.DELETE);
    return new EvidenceCollector(pass, removal, ReadResult.none(type)).judge();
  }

  private Outcome delete(ReadResult read) {
    DeposedObjects deposed = new DeposedObjects(pass, type.absent());
    Change deletion =
        planner.removal(
            Change.Action.DELETE, read.seen().exists() ? read.seen() : read.last(), true);
    return make(
        deposed.plan().and(new EvidenceCollector(pass, deletion, read).judge()),
        permit -> {
          deposed.delete(permit);
          new ChangeApplier(pass, permit).deleteCurrent(deletion, read.seen());
        });
  }

  private Outcome restore(ReadResult read) {
    // How a write-only value was found cannot be known, so each stays as it is.
    List<List<String>> ignored =
        type.schema().attributes().stream()
            .filter(Attribute::isWriteOnly)
            .map(attribute -> List.of(attribute.name()))
            .toList();
    Value original = pass.open(pass.record().original().orElseThrow()).state();
    DesiredState asFound =
        new DesiredState(
            GeneratedConfig.of(type.schema(), original), pass.record().policy(), ignored);
    ChangePlanner.Step step = planner.step(asFound, read).causedBy(Cause.RESTORE);
    DeposedObjects deposed = new DeposedObjects(pass, read.seen());
    // A plain update is the restore itself. Anything more is a step of its own.
    boolean plain = read.seen().exists() && !step.change().isDestructive();
    Change restore =
        planner.harmless(
            Change.Action.RESTORE,
            Cause.REMOVAL,
            plain ? step.prior() : step.planned(),
            step.planned().state());
    return make(
        deposed
            .plan()
            .and(plain ? ResourcePlan.EMPTY : judge(step, false))
            .and(new EvidenceCollector(pass, restore, read).judge()),
        permit -> {
          deposed.delete(permit);
          new ChangeApplier(pass, permit).make(step, false, UnaryOperator.identity());
        });
  }
}
