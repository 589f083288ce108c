package dev.loam.engine.reconcile;

import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Failure;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.GeneratedConfig;
import dev.loam.engine.plan.Planner;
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
  private final Ledger ledger;
  private final Lifecycle lifecycle;
  private final ResourceType type;
  private final Call call;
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
    this.call = call;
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
    ledger.record().intent().ifPresent(intent -> creation.recover(intent, desired.config()));
    Proposal.Step step = proposal.step(desired, proposal.refresh());
    UnaryOperator<ResourceRecord> settled =
        record ->
            ledger.here(
                record.withPolicy(desired.settledPolicy(record.policy())),
                lifecycle.schema().version(),
                step.configDigest());
    Applied applied = enactment.make(step, desired.createBeforeDestroy(), settled);
    ledger.save(settled.apply(ledger.record()), "");
    return new Outcome(step.change(), applied.instance(), applied.unsettled());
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

  /** Returns the existing object with an import id, and changes nothing. */
  public Instance lookUp(String id) {
    Instance loaded = lifecycle.load(new Request(type.name(), Value.of(id)), call);
    return lifecycle
        .read(loaded, call)
        .orElseThrow(
            () ->
                Failure.of(
                    "Cannot import " + type.name(), "There is no object with the id " + id + "."));
  }

  /** Returns whether an object is the current one. */
  public boolean manages(Instance found) {
    return ledger
        .record()
        .current()
        .map(ledger::open)
        .filter(
            current ->
                current.identity().isPresent() && found.identity().isPresent()
                    ? current.identity().equals(found.identity())
                    : found.state().get("id").isPresent()
                        && found.state().get("id").equals(current.state().get("id")))
        .isPresent();
  }

  /** Returns whether there is a current object that a read still finds. */
  public boolean isStillThere() {
    if (ledger.record().current().isEmpty()) {
      return false;
    }
    safeguards.checkProvider();
    return proposal.look().exists();
  }

  /** Treats an object as the current one for the rest of this pass, without recording it. */
  public void assume(Instance found) {
    ledger.note(adopted(found));
  }

  /** Takes over an existing object. This also settles a create whose outcome was unknown. */
  public void adopt(Instance found, Policy policy, boolean tainted) {
    ResourceRecord record = adopted(found).withPolicy(policy);
    ledger.claim(tainted ? record.tainted() : record, "imported");
  }

  private ResourceRecord adopted(Instance found) {
    ResourceRecord record = ledger.record();
    if (isStillThere()) {
      throw Failure.of(
          "Cannot import " + type.name(),
          "This resource already manages an object. Forget that one first.");
    }
    Optional<StoredObject> object = Optional.of(ledger.store(found, false, Optional.empty()));
    // The old half of an unfinished replacement may be what is adopted, and must then not be
    // deleted as old.
    List<StoredObject> deposed =
        record.deposed().stream().filter(old -> type.hasIdentity() || !isSame(old, found)).toList();
    // What our own create made was not found that way, so there is nothing to restore it to.
    return ledger.here(
        record
            .holding(object, Optional.empty(), deposed)
            .withOriginal(record.intent().isPresent() ? record.original() : object),
        lifecycle.schema().version(),
        "");
  }

  /**
   * An id may be unique only within a region, and an import may guess the arguments that it cannot
   * read. So where the ids agree and the arguments do not, only a person can tell.
   */
  private boolean isSame(StoredObject old, Instance found) {
    Optional<Value> seen = proposal.read(old).map(Instance::state);
    if (seen.isEmpty() || !seen.get().get("id").equals(found.state().get("id"))) {
      return false;
    }
    List<String> differences =
        Planner.changedArguments(type.schema(), seen.get(), found.state()).stream()
            .map(Attribute::name)
            .toList();
    if (!differences.isEmpty()) {
      throw Failure.of(
          "Cannot import " + type.name(),
          "This may be the very object that was to be replaced: their ids agree, and they differ in"
              + " "
              + String.join(", ", differences)
              + ". If it is, say instead that the create made nothing. If not, delete the old one"
              + " by hand first.");
    }
    return true;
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
    }
    Value after =
        action == Change.Action.RESTORE
            ? ledger.open(record.original().orElseThrow()).state()
            : type.absent().state();
    return new Change(
        action,
        type.schema(),
        last.state(),
        after,
        List.of(),
        record.policy().sensitive(),
        record.removalToken());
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

  /** Holds a resource that is protected while the old half of a replacement waits to be deleted. */
  public void checkRetirable() {
    if (ledger.record().canRetire()) {
      safeguards.checkUnprotected("rid of the old half of its replacement");
    }
  }

  /** Deletes the old halves of finished replacements. */
  public void retire() {
    checkRetirable();
    if (ledger.record().canRetire()) {
      safeguards.checkProvider();
      enactment.deleteDeposed();
    }
  }
}
