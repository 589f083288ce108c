package dev.loam.engine.reconcile;

import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Failure;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.engine.value.Elements;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.internal.Schemas;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads an object and works out its change. It writes nothing. */
final class Proposal {
  private final Ledger ledger;
  private final Lifecycle lifecycle;
  private final ResourceType type;
  private final Call call;
  private final Safeguards safeguards;

  Proposal(Ledger ledger) {
    this.ledger = ledger;
    lifecycle = ledger.lifecycle;
    type = ledger.type;
    call = ledger.call;
    safeguards = new Safeguards(ledger);
  }

  /** A change with what the provider needs to make it. */
  record Step(Change change, Instance prior, Value config, Instance planned, String configDigest) {}

  /** Reads the current object, which is absent if it is gone. */
  Instance look() {
    return ledger.record().current().flatMap(this::read).orElse(type.absent());
  }

  /** Reads the current object into the record in memory. If it is gone, the record keeps it. */
  Instance refresh() {
    ResourceRecord record = ledger.record();
    Instance seen = look();
    if (seen.exists()) {
      ledger.note(
          record.withCurrent(
              Optional.of(
                  ledger.store(seen, record.current().orElseThrow().tainted(), Optional.empty()))));
    }
    return seen;
  }

  Optional<Instance> read(StoredObject object) {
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

  Step step(Desired desired, Instance seen) {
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
        Instance assumed = prior.withState(asIfSent(prior.state(), forUpdate, update.replacedBy()));
        update = lifecycle.plan(assumed, forUpdate, call);
        if (update.replacedBy().isEmpty()) {
          prior = assumed;
          ledger.note(
              record.withCurrent(Optional.of(ledger.store(prior, false, Optional.empty()))));
        }
      }
      replacedBy = update.replacedBy();
      if (replacedBy.isEmpty()) {
        Change.Action action =
            update.planned().state().equals(prior.state())
                ? Change.Action.NONE
                : Change.Action.UPDATE;
        Change change = change(action, prior, update.planned(), replacedBy);
        if (action == Change.Action.UPDATE) {
          safeguards.checkUpgrade(change, digest);
        }
        return new Step(change, prior, forUpdate, update.planned(), digest);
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
      safeguards.checkUnprotected("replaced");
      safeguards.checkUpgrade(change, digest);
    } else if (change.action() == Change.Action.RECREATE) {
      safeguards.checkDisappearance();
    }
    return new Step(change, prior, config, planned, digest);
  }

  /** Returns a state in which the write-only values that would replace it count as sent. */
  private Value asIfSent(Value state, Value config, List<AttributePath> replacedBy) {
    Schema schema = type.schema();
    Value sent =
        Elements.without(
            schema,
            WriteOnlyValues.withTriggers(
                schema, WriteOnlyValues.restore(schema, state, config), this::version),
            Attribute::isWriteOnly);
    Set<String> replacing =
        replacedBy.stream()
            .flatMap(path -> path.steps().stream().limit(1))
            .flatMap(step -> step.attribute().stream())
            .flatMap(name -> Stream.of(name, name + WriteOnlyValues.TRIGGER_SUFFIX))
            .collect(Collectors.toSet());
    return Schemas.object(
        schema,
        attribute -> (replacing.contains(attribute.name()) ? sent : state).get(attribute.name()));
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
}
