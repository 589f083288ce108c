package dev.loam.engine.reconcile;

import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Failure;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.GeneratedConfig;
import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.engine.value.Elements;
import dev.loam.engine.value.Json;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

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

  /** A change with what the provider needs to make it. */
  private record Step(
      Change change, Instance prior, Value config, Instance planned, String configDigest) {}

  /** Starts a pass, and loads the record. */
  public Reconciler(
      ConfiguredProvider provider, String typeName, RecordSlot slot, Surroundings host, Call call) {
    ledger = new Ledger(provider, typeName, slot, host, call);
    lifecycle = ledger.lifecycle;
    type = ledger.type;
    this.call = call;
    safeguards = new Safeguards(ledger);
    creation = new Creation(ledger);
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
    return step(desired, refresh()).change();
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
    Step step = step(desired, refresh());
    Applied applied = make(step, desired.createBeforeDestroy());
    ledger.save(
        ledger.here(
            ledger.record().withPolicy(desired.settledPolicy(ledger.record().policy())),
            lifecycle.schema().version(),
            step.configDigest()),
        "");
    return new Outcome(step.change(), applied.instance(), applied.unsettled());
  }

  /**
   * Reads the object and records what it finds. The result is absent if it is gone or was never
   * made.
   */
  public Instance observe() {
    safeguards.checkProvider();
    Instance seen = refresh();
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

  /** Treats an object as the current one for the rest of this pass, without recording it. */
  public void assume(Instance found) {
    ledger.note(adopted(found));
  }

  /** Takes over an existing object. This also settles a create whose outcome was unknown. */
  public void adopt(Instance found, Policy policy) {
    ledger.claim(adopted(found).withPolicy(policy), "imported");
  }

  private ResourceRecord adopted(Instance found) {
    ResourceRecord record = ledger.record();
    if (record.current().isPresent()) {
      throw Failure.of(
          "Cannot import " + type.name(),
          "This resource already manages an object. Forget that one first.");
    }
    Optional<StoredObject> object = Optional.of(ledger.store(found, false, Optional.empty()));
    // What our own create made was not found that way, so there is nothing to restore it to.
    return ledger.here(
        record
            .withCurrent(object)
            .withOriginal(record.intent().isPresent() ? record.original() : object),
        lifecycle.schema().version(),
        "");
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
    Change.Action action = removal(record);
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
        ledger.token(action));
  }

  private static Change.Action removal(ResourceRecord record) {
    if (!record.holdsAnything()) {
      return Change.Action.NONE;
    }
    return switch (record.policy().onRemove()) {
      case KEEP -> Change.Action.FORGET;
      case RESTORE -> record.original().isPresent() ? Change.Action.RESTORE : Change.Action.DELETE;
      case DESTROY -> Change.Action.DELETE;
    };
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
      deleteDeposed();
      if (change.action() == Change.Action.DELETE) {
        Instance seen = refresh();
        if (!seen.exists() && ledger.record().current().isPresent()) {
          safeguards.checkDisappearance();
        }
        deleteCurrent(seen);
      } else {
        Step step =
            step(
                new Desired(
                    GeneratedConfig.of(type.schema(), change.after()),
                    ledger.record().policy(),
                    List.of(),
                    false),
                refresh());
        perform(step, false);
      }
    }
    return change;
  }

  /**
   * Deletes the object ahead of its replacement, because something that it depends on is replaced
   * first.
   */
  public void vacate() {
    safeguards.checkUnprotected("replaced");
    safeguards.checkProvider();
    deleteCurrent(refresh());
  }

  /** Deletes the old halves of finished replacements. */
  public void retire() {
    if (ledger.record().canRetire()) {
      safeguards.checkProvider();
      deleteDeposed();
    }
  }

  /** Reads the current object into the record in memory. If it is gone, the record keeps it. */
  private Instance refresh() {
    ResourceRecord record = ledger.record();
    Optional<Instance> seen = record.current().flatMap(this::read);
    seen.ifPresent(
        instance ->
            ledger.note(
                record.withCurrent(
                    Optional.of(
                        ledger.store(
                            instance,
                            record.current().orElseThrow().tainted(),
                            Optional.empty())))));
    return seen.orElse(type.absent());
  }

  private Optional<Instance> read(StoredObject object) {
    Instance last = ledger.open(object);
    try {
      Optional<Instance> seen = lifecycle.read(last, call);
      if (seen.isEmpty()) {
        object.unseenSince().ifPresent(safeguards::checkGrace);
      }
      return seen;
    } catch (Failure e) {
      // Only a plan can have unknown settings, and it goes by what is stored.
      if (e.effect() == Failure.Effect.SETTINGS_UNKNOWN) {
        return Optional.of(last);
      }
      throw e;
    }
  }

  private Step step(Desired desired, Instance seen) {
    Instance prior = seen;
    ResourceRecord record = ledger.record();
    Value config = WriteOnlyValues.withTriggers(type.schema(), desired.config(), this::version);
    String digest = Digests.ofConfig(record.digestKey(), config);
    if (!digest.equals(record.origin().configDigest())
        || !record.origin().providerVersion().equals(lifecycle.schema().version())) {
      lifecycle.validate(Category.RESOURCE, new Request(type.name(), config), call);
    }
    List<AttributePath> replacedBy = List.of();
    if (prior.exists() && !record.current().orElseThrow().tainted()) {
      Value forUpdate = desired.ignoring(type.schema(), config, prior.state());
      PlannedChange update = lifecycle.plan(prior, forUpdate, call);
      if (!update.replacedBy().isEmpty()
          && record.origin().configDigest().isEmpty()
          && type.schema().contains(Attribute::isWriteOnly)) {
        // An adopted object's write-only values cannot be known, which is no reason to destroy it.
        prior =
            prior.withState(
                Elements.without(
                    type.schema(),
                    WriteOnlyValues.withTriggers(
                        type.schema(),
                        WriteOnlyValues.restore(type.schema(), prior.state(), forUpdate),
                        this::version),
                    Attribute::isWriteOnly));
        ledger.note(record.withCurrent(Optional.of(ledger.store(prior, false, Optional.empty()))));
        update = lifecycle.plan(prior, forUpdate, call);
      }
      replacedBy = update.replacedBy();
      if (replacedBy.isEmpty()) {
        Change.Action action =
            update.planned().state().equals(prior.state())
                ? Change.Action.NONE
                : Change.Action.UPDATE;
        return new Step(
            change(action, prior, update.planned(), replacedBy),
            prior,
            forUpdate,
            update.planned(),
            digest);
      }
    }
    Instance planned = lifecycle.plan(type.absent(), config, call).planned();
    Change change =
        change(
            prior.exists()
                ? Change.Action.REPLACE
                : record.current().isPresent() ? Change.Action.RECREATE : Change.Action.CREATE,
            prior,
            planned,
            replacedBy);
    if (change.action() == Change.Action.REPLACE) {
      safeguards.checkReplacement(change, digest);
    } else if (change.action() == Change.Action.RECREATE) {
      safeguards.checkDisappearance();
    }
    return new Step(change, prior, config, planned, digest);
  }

  /**
   * Returns the version of a write-only value: the user's, or else a keyed digest that fits any
   * provider's integer.
   */
  private Value version(Value configured, Value secret) {
    if (!configured.isNull() || secret.isNull()) {
      return configured;
    }
    return secret.isWhollyKnown()
        ? Value.of(Long.parseLong(ledger.token(secret), 16) % Integer.MAX_VALUE)
        : Value.unknown(Type.NUMBER);
  }

  private Change change(
      Change.Action action, Instance prior, Instance planned, List<AttributePath> replacedBy) {
    // Results are left out, so that a counter or a timestamp does not void an approval.
    String token =
        action == Change.Action.NONE
            ? ""
            : ledger.token(
                action,
                Elements.without(type.schema(), prior.state(), Attribute::isResult),
                Elements.without(type.schema(), planned.state(), Attribute::isResult));
    return new Change(
        action,
        type.schema(),
        prior.state(),
        planned.state(),
        replacedBy,
        ledger.record().policy().sensitive(),
        token);
  }

  private Applied make(Step step, boolean createBeforeDestroy) {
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
    return perform(step, createBeforeDestroy);
  }

  private Applied perform(Step step, boolean createBeforeDestroy) {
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
    return creation.create(step.config(), step.planned(), depose);
  }

  private void deleteCurrent(Instance current) {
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

  private void deleteDeposed() {
    for (StoredObject old : ledger.record().deposed()) {
      // A create that took over the old object's name has made them one, and it must stay.
      boolean same =
          !Json.parse(old.identity()).isNull()
              && ledger
                  .record()
                  .current()
                  .filter(current -> current.identity().equals(old.identity()))
                  .isPresent();
      Optional<Instance> seen = same ? Optional.empty() : read(old);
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
