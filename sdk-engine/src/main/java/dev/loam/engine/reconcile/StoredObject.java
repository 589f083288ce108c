package dev.loam.engine.reconcile;

import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.lifecycle.StoredState;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.StateJson;
import dev.loam.schema.Value;
import java.time.Instant;
import java.util.Optional;

/**
 * One object as it is stored.
 *
 * @param state its {@link dev.loam.engine.value.StateJson}
 * @param identity the same for its identity
 * @param tainted whether it must be replaced, as after a create that failed half way
 * @param unseenSince when it was created, until a read has found it; for an intent, when its object
 *     was first looked for in vain
 */
public record StoredObject(
    long version,
    String state,
    Bytes privateData,
    long identityVersion,
    String identity,
    boolean tainted,
    Optional<Instant> unseenSince) {

  static StoredObject of(
      ResourceType type, Instance instance, boolean tainted, Optional<Instant> unseenSince) {
    return new StoredObject(
        type.version(),
        Json.print(StateJson.encode(instance.state(), type.schema().type())),
        instance.privateData(),
        type.identityVersion(),
        Json.print(StateJson.encode(instance.identity(), type.identity().type())),
        tainted,
        unseenSince);
  }

  StoredObject marked(boolean isTainted, Optional<Instant> unseen) {
    return new StoredObject(
        version, state, privateData, identityVersion, identity, isTainted, unseen);
  }

  /** Returns the object in the shape of its type's current schema. */
  public Instance open(Lifecycle lifecycle, String typeName, Call call) {
    ResourceType type = lifecycle.schema().resource(typeName);
    Value stored = Json.parse(identity);
    Value current =
        stored.isNull() || identityVersion == type.identityVersion()
            ? StateJson.decode(stored, type.identity().type())
            : lifecycle.upgradeIdentity(new StoredState(typeName, identityVersion, identity), call);
    return new Instance(
        typeName,
        lifecycle.upgrade(new StoredState(typeName, version, state), call),
        privateData,
        current);
  }

  @Override
  public String toString() {
    return "StoredObject[version " + version + "]";
  }
}
