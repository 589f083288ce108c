package dev.loam.engine.reconcile;

import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Sensitivity;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One resource's record during one pass, with the conversions and writes that keep it true. */
final class Ledger {
  final ConfiguredProvider provider;
  final Lifecycle lifecycle;
  final ResourceType type;
  final Call call;
  final Surroundings host;
  private final RecordSlot slot;
  private ResourceRecord record;
  private @Nullable ResourceRecord stored;

  Ledger(
      ConfiguredProvider provider, String typeName, RecordSlot slot, Surroundings host, Call call) {
    this.provider = provider;
    this.slot = slot;
    this.host = host;
    this.call = call;
    lifecycle = provider.lifecycle();
    type = lifecycle.schema().resource(typeName);
    stored = slot.load().orElse(null);
    record =
        stored != null
            ? stored
            : new ResourceRecord(
                typeName,
                new ResourceRecord.Origin(provider.name(), "", Map.of(), ""),
                Policy.DEFAULT,
                Optional.empty(),
                Optional.empty(),
                List.of(),
                Optional.empty(),
                Digests.newKey());
  }

  synchronized ResourceRecord record() {
    return record;
  }

  synchronized boolean isStored() {
    return stored != null;
  }

  Instance open(StoredObject object) {
    Instance instance = object.open(lifecycle, type.name(), call);
    record()
        .policy()
        .sensitive()
        .forEach(attribute -> call.hiding(Sensitivity.texts(instance.state().get(attribute))));
    return instance;
  }

  StoredObject store(Instance instance, boolean tainted, Optional<Instant> unseenSince) {
    return StoredObject.of(type, instance, tainted, unseenSince);
  }

  /** Returns the record as made by this provider configuration, in its present target. */
  ResourceRecord here(ResourceRecord changed, String providerVersion, String configDigest) {
    return changed.withOrigin(
        new ResourceRecord.Origin(
            provider.name(),
            providerVersion,
            provider.target.recorded(changed.digestKey(), call.secrets()),
            configDigest));
  }

  /** Changes the record in memory, to be written with whatever is written next. */
  synchronized void note(ResourceRecord changed) {
    record = changed;
  }

  synchronized void claim(ResourceRecord changed, String event) {
    slot.claim(changed, event);
    record = changed;
    stored = changed;
  }

  /** Writes the record, unless there is nothing new to say. */
  synchronized void save(ResourceRecord changed, String event) {
    record = changed;
    if (!changed.equals(stored) || !event.isEmpty()) {
      slot.save(changed, event);
      stored = changed;
    }
  }

  synchronized void delete(String event) {
    if (stored != null) {
      slot.delete(event);
      stored = null;
    }
  }

  String token(Object... facts) {
    return record().token(facts);
  }

  /** Throws a hold unless it has been approved. */
  void requireApproval(Held.Reason reason, String message, Object fact) {
    String token = token(reason, fact);
    if (!host.isApproved(token)) {
      throw Held.untilApproved(reason, message, token);
    }
  }
}
