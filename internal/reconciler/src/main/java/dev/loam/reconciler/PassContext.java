package dev.loam.reconciler;

import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.IgnoredChanges;
import dev.loam.engine.value.FilePaths;
import dev.loam.engine.value.SecretPaths;
import dev.loam.reconciler.record.Policy;
import dev.loam.reconciler.record.RecordStore;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.reconciler.record.Target;
import dev.loam.schema.Value;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One resource's record during one pass, with the ways to read it, change it and write it. */
final class PassContext {
  final ConfiguredProvider provider;
  final Lifecycle lifecycle;
  final ResourceType type;
  final Call call;
  final ReconcileHost host;

  /** How many samples its provider had begun before this pass. */
  final long samplesBefore;

  /** How many creates had failed in a row, if this pass is trying once more. */
  int failedCreates;

  private final RecordStore store;
  private ResourceRecord record;
  private @Nullable ResourceRecord stored;
  private volatile @Nullable Target target;

  PassContext(
      ConfiguredProvider provider,
      String typeName,
      RecordStore store,
      ReconcileHost host,
      Call call) {
    this.provider = provider;
    this.store = store;
    this.host = host;
    this.call = call;
    lifecycle = provider.lifecycle();
    type = lifecycle.schema().resource(typeName);
    samplesBefore = provider.breaker.samplesBegun();
    stored = store.load().orElse(null);
    record =
        stored != null
            ? stored
            : new ResourceRecord(
                typeName,
                new ResourceRecord.Origin(provider.name(), "", Map.of(), "", ""),
                Policy.DEFAULT,
                Optional.empty(),
                Optional.empty(),
                List.of(),
                Optional.empty(),
                newKey().replace("-", ""));
  }

  synchronized ResourceRecord record() {
    return record;
  }

  synchronized boolean isStored() {
    return stored != null;
  }

  Instance open(StoredObject object) {
    ResourceRecord now = record();
    String release = now.origin().providerVersion();
    // An import from Terraform's state names a release that has not seen the object yet.
    boolean isFromThisRelease =
        !release.isEmpty()
            && release.equals(lifecycle.schema().version())
            && !now.origin().configDigest().isEmpty()
            && now.current().filter(object::equals).isPresent();
    Instance instance = object.open(lifecycle, type.name(), call, isFromThisRelease);
    call.hiding(SecretPaths.texts(record().policy().sensitive(), instance.state()));
    return instance;
  }

  /** Returns the target as this pass has checked it, which is all that it may record. */
  Target target() {
    Target known = target;
    return known != null ? known : askTarget(false);
  }

  /**
   * Asks the provider which system it reaches. The caller must compare that with the record before
   * it writes anything.
   */
  Target askTarget(boolean afresh) {
    Target asked = provider.target(call, afresh);
    target = asked;
    return asked;
  }

  Instant now() {
    return provider.clock.instant();
  }

  String newKey() {
    return provider.uuids.get().toString();
  }

  /** Returns a record as made by this provider configuration, for an object with this state. */
  ResourceRecord here(ResourceRecord changed, Value state, String configDigest) {
    return changed.withOrigin(
        new ResourceRecord.Origin(
            provider.name(),
            lifecycle.schema().version(),
            target()
                .recorded(
                    changed.digestKey(),
                    call.secrets(),
                    FilePaths.hasRelative(type.schema(), state)),
            provider.settingsDigest(changed),
            configDigest));
  }

  /** Returns a record whose current object is known to be as a step wanted it. */
  ResourceRecord settled(ResourceRecord changed, ChangePlanner.Step step) {
    return here(
        changed.changingCurrent(
            object ->
                object
                    .marked(StoredObject.Mark.UNCONFIRMED, false)
                    .marked(StoredObject.Mark.CHANGING, false)
                    .withApplied(Optional.of(step.applied().get()))),
        step.planned().state(),
        step.configDigest());
  }

  /** Changes the record in memory, to be written with whatever is written next. */
  synchronized void note(ResourceRecord changed) {
    record = changed;
  }

  synchronized void claim(ResourceRecord changed, String event) {
    store.claim(changed, event);
    record = changed;
    stored = changed;
  }

  /** Writes the record, unless there is nothing new to say. */
  synchronized void save(ResourceRecord changed, String event) {
    record = changed;
    if (!changed.equals(stored) || !event.isEmpty()) {
      store.save(changed, event);
      stored = changed;
    }
  }

  synchronized void delete(String event) {
    if (stored != null) {
      store.delete(event);
      stored = null;
    }
  }

  String token(String... facts) {
    return record().token(facts);
  }

  /**
   * Plans the update of an object, from a configuration in which the ignored values are the
   * object's already.
   */
  PlannedChange planUpdate(Instance prior, Value config, IgnoredChanges ignored, Call terms) {
    return lifecycle.plan(
        prior, config, planned -> ignored.inPlan(type.schema(), planned, prior.state()), terms);
  }
}
