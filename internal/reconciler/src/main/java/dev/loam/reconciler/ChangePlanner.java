package dev.loam.reconciler;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.UnseenArguments;
import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.PathText;
import dev.loam.reconciler.change.Cause;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Digests;
import dev.loam.reconciler.gate.Evidence;
import dev.loam.reconciler.record.DesiredState;
import dev.loam.reconciler.record.ObjectIds;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.Canonical;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads an object and works out its change. It writes nothing. */
final class ChangePlanner {

  private final PassContext pass;
  private final Lifecycle lifecycle;
  private final ResourceType type;
  private final Call call;

  ChangePlanner(PassContext pass) {
    this.pass = pass;
    lifecycle = pass.lifecycle;
    type = pass.type;
    call = pass.call;
  }

  /**
   * A change with what the provider needs to make it.
   *
   * @param applied gives the digests that the object has once the change is made
   * @param unsent says which write-only values have changed, and are not sent by it
   */
  record Step(
      Change change,
      ReadResult read,
      Instance prior,
      Value config,
      Instance planned,
      String configDigest,
      Supplier<Map<String, String>> applied,
      List<Diagnostic> unsent) {
    Step causedBy(Cause cause) {
      return new Step(
          change.causedBy(cause), read, prior, config, planned, configDigest, applied, unsent);
    }
  }

  /** Reads the current object. */
  ReadResult look() {
    return pass.record().current().map(this::read).orElseGet(() -> ReadResult.none(type));
  }

  /** Does the same for a pass that changes nothing, and holds it if this may be another system. */
  ReadResult lookInRightSystem() {
    ReadResult read = look();
    Change none = harmless(Change.Action.NONE, Cause.EDIT, read.seen(), read.seen().state());
    var unused = Permit.ask(pass, new EvidenceCollector(pass, none, read, false).judge());
    return read;
  }

  /** Reads the current object into the record in memory. */
  ReadResult refresh() {
    ReadResult read = look();
    note(read);
    return read;
  }

  /**
   * Puts what a read found into the record in memory. If the object is gone, the record keeps it.
   */
  void note(ReadResult read) {
    if (read.seen().exists()) {
      pass.note(
          pass.record()
              .changingCurrent(
                  object ->
                      object
                          .seenAs(type, read.seen())
                          .withApplied(
                              CauseFinder.afterDrift(object, read.drifted(type.schema())))));
    }
  }

  ReadResult read(StoredObject object) {
    try {
      Instance last = pass.open(object);
      return new ReadResult(
          Optional.of(object), last, pass.host.refreshes() ? read(object, last) : last);
    } catch (Failure e) {
      // Another system, or an older provider, is then the likely cause.
      Evidence provider = EvidenceCollector.ofProvider(pass, new Evidence());
      String hint =
          Stream.of(Evidence.Fact.OLDER_PROVIDER, Evidence.Fact.OTHER_TARGET)
              .flatMap(fact -> provider.get(fact).stream())
              .map(found -> " " + found.text() + ".")
              .collect(joining());
      throw hint.isEmpty()
          ? e
          : e.map(error -> new Diagnostic(error.summary(), error.detail() + hint, error.path()));
    }
  }

  private Instance read(StoredObject object, Instance last) {
    Optional<Instance> seen;
    try {
      seen = lifecycle.read(last, call);
    } catch (Failure e) {
      // The provider's settings can be unknown only during a plan, which then trusts the stored
      // state.
      if (e.effect() == Failure.Effect.SETTINGS_UNKNOWN) {
        return last;
      }
      throw e;
    }
    if (object.unseenSince().isPresent() && seen.isPresent()) {
      pass.provider.gracePeriods.end(pass);
    } else if (object.unseenSince().isPresent()) {
      pass.provider.gracePeriods.await(pass, object.unseenSince().get().toString());
    }
    return seen.orElse(type.absent());
  }

  /** Returns a configuration with a version for each write-only value. */
  Value versioned(Value config) {
    return versioned(pass.record(), type.schema(), config);
  }

  static Value versioned(ResourceRecord record, Schema schema, Value config) {
    return WriteOnlyValues.withTriggers(
        schema, config, (configured, secret) -> version(record, configured, secret));
  }

  Step step(DesiredState desired, ReadResult read) {
    Instance prior = read.seen();
    ResourceRecord record = pass.record();
    Value config = versioned(desired.config());
    String digest = Digests.ofConfig(record.digestKey(), config);
    if (!digest.equals(record.origin().configDigest())
        || !record.origin().providerVersion().equals(lifecycle.schema().version())) {
      lifecycle.validate(Category.RESOURCE, new Request(type.name(), config), call);
    }
    CauseFinder causes = new CauseFinder(pass, desired.withConfig(config), digest, read);
    List<AttributePath> replacedBy = List.of();
    Instance nothing = type.absent();
    boolean updatable =
        prior.exists()
            && !read.is(StoredObject.Mark.TAINTED)
            && !CauseFinder.isTriggered(record, desired);
    if (updatable
        && !pass.provider.hasKnownSettings()
        && digest.equals(record.origin().configDigest())) {
      // The provider cannot be asked, and nothing has been edited since the object last matched.
      Change none = harmless(Change.Action.NONE, Cause.EDIT, prior, prior.state());
      return new Step(none, read, prior, config, prior, digest, causes::digests, List.of());
    }
    if (updatable) {
      Value forUpdate = desired.ignoredChanges().inConfig(type.schema(), config, prior.state());
      PlannedChange update = pass.planUpdate(prior, forUpdate, desired.ignoredChanges(), call);
      if (!update.replacedBy().isEmpty()
          && record.origin().configDigest().isEmpty()
          && read.is(StoredObject.Mark.UNCONFIRMED)) {
        // What an import could not see is no reason to destroy the object.
        Instance assumed = withUnseen(prior, forUpdate, update);
        update = pass.planUpdate(assumed, forUpdate, desired.ignoredChanges(), call);
        if (update.replacedBy().isEmpty()) {
          prior = assumed;
          pass.note(record.changingCurrent(object -> object.seenAs(type, assumed)));
        }
      }
      replacedBy = update.replacedBy();
      if (replacedBy.isEmpty()) {
        Change change =
            change(
                update.planned().state().equals(prior.state())
                    ? Change.Action.NONE
                    : Change.Action.UPDATE,
                causes,
                prior,
                update);
        SentSecrets secrets = new SentSecrets(pass, desired.withConfig(config), read, change);
        secrets.unsent().forEach(call::warn);
        return new Step(
            change,
            read,
            prior,
            forUpdate,
            update.planned(),
            digest,
            () -> secrets.keepUnsent(causes.digestsAfter(change)),
            secrets.unsent());
      }
      // As Terraform does, the plan of the new object gets the private data of the first plan.
      nothing =
          new Instance(
              type.name(), nothing.state(), update.planned().privateData(), nothing.identity());
    }
    Instance planned = lifecycle.plan(nothing, config, call).planned();
    Change change =
        change(
            prior.exists()
                ? Change.Action.REPLACE
                : read.stored().isPresent() ? Change.Action.RECREATE : Change.Action.CREATE,
            causes,
            prior,
            new PlannedChange(planned, replacedBy));
    return new Step(change, read, prior, config, planned, digest, causes::digests, List.of());
  }

  /** Returns an imported object with the configured value wherever its own cannot be known. */
  private Instance withUnseen(Instance imported, Value config, PlannedChange plan) {
    Schema schema = type.schema();
    Value state = UnseenArguments.assume(lifecycle, imported, plan, call).orElse(imported).state();
    Value sent =
        NestedObjects.without(
            schema,
            versioned(WriteOnlyValues.restore(schema, state, config)),
            Attribute::isWriteOnly);
    Set<String> replacing =
        PathText.attributes(plan.replacedBy()).stream()
            .flatMap(
                name ->
                    Stream.concat(
                        Stream.of(name),
                        WriteOnlyValues.triggerOf(schema, name).map(Attribute::name).stream()))
            .collect(Collectors.toSet());
    return imported.withState(
        schema.objectOf(
            attribute ->
                (replacing.contains(attribute.name()) ? sent : state).get(attribute.name())));
  }

  /**
   * Returns the version of a write-only value: the user's, or else a keyed digest that fits any
   * provider's integer.
   */
  private static Value version(ResourceRecord record, Value configured, Value secret) {
    if (!configured.isNull() || secret.isNull()) {
      return configured;
    }
    return secret.isWhollyKnown()
        ? Value.of(Long.parseLong(record.token(Canonical.text(secret)), 16) % Integer.MAX_VALUE)
        : Value.unknown(Type.NUMBER);
  }

  /** Returns a change that needs no plan, and destroys nothing. */
  Change harmless(Change.Action action, Cause cause, Instance prior, Value after) {
    return change(action, cause, prior, after, List.of());
  }

  /** Returns the step that does away with an object, or lets go of it. */
  Change removal(Change.Action action, Instance object, boolean destroys) {
    Cause cause = action == Change.Action.RETIRE ? Cause.UNFINISHED_CHANGE : Cause.REMOVAL;
    List<Change.Harm> harms = destroys ? List.of(new Change.Harm(List.of(), cause, "")) : List.of();
    return change(action, cause, object, type.absent().state(), harms);
  }

  private Change change(
      Change.Action action, CauseFinder causes, Instance prior, PlannedChange plan) {
    List<Change.Harm> harms = causes.harms(action, plan);
    Cause cause = harms.stream().map(Change.Harm::cause).findFirst().orElseGet(causes::ofHarmless);
    return change(action, cause, prior, plan.planned().state(), harms);
  }

  private Change change(
      Change.Action action, Cause cause, Instance prior, Value after, List<Change.Harm> harms) {
    boolean named = prior.exists() && action != Change.Action.NONE;
    return new Change(
        action,
        cause,
        type.schema(),
        prior.state(),
        after,
        named ? ObjectIds.key(type, prior).orElse("") : "",
        harms,
        pass.record().policy().sensitive());
  }
}
