package dev.loam.reconciler.record;

import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.lifecycle.StoredState;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.StateJson;
import dev.loam.schema.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One object as it is stored.
 *
 * @param state its {@link dev.loam.engine.value.StateJson}
 * @param identity the same for its identity
 * @param unseenSince when it was created, until a read has found it
 * @param applied a digest of each argument as it was last applied; empty for an imported object
 *     until it has matched its configuration, and in a record of format 1
 */
public record StoredObject(
    long version,
    String state,
    Bytes privateData,
    long identityVersion,
    String identity,
    Set<Mark> marks,
    Optional<Instant> unseenSince,
    Optional<Map<String, String>> applied) {

  /** What Loam knows of an object beyond its state. Records hold these names. */
  public enum Mark {
    /** The object must be replaced. */
    TAINTED,
    /** The object is tainted because a person said so. */
    REPLACE_REQUESTED,
    /** The object was imported, and has not matched its configuration since. */
    UNCONFIRMED,
    /** An update or a delete has been sent, and its outcome is not recorded. */
    CHANGING
  }

  /** Returns an object with no marks, to which nothing has been applied. */
  public static StoredObject of(ResourceType type, Instance instance) {
    return new StoredObject(
        type.version(),
        Json.print(StateJson.encode(instance.state(), type.schema().type())),
        instance.privateData(),
        type.identityVersion(),
        Json.print(StateJson.encode(instance.identity(), type.identity().type())),
        Set.of(),
        Optional.empty(),
        Optional.empty());
  }

  /** Returns whether it must be replaced. */
  public boolean tainted() {
    return is(Mark.TAINTED);
  }

  /** Returns whether it is so new that a read may not find it yet. */
  public boolean mayBeInvisible(ResourceType type, Instant now) {
    return unseenSince
        .filter(since -> Duration.between(since, now).abs().compareTo(type.visibleWithin()) < 0)
        .isPresent();
  }

  public boolean is(Mark mark) {
    return marks.contains(mark);
  }

  public StoredObject marked(Mark mark, boolean present) {
    if (is(mark) == present) {
      return this;
    }
    Set<Mark> changed =
        Stream.of(Mark.values())
            .filter(each -> each == mark ? present : is(each))
            .collect(Collectors.toUnmodifiableSet());
    return new StoredObject(
        version, state, privateData, identityVersion, identity, changed, unseenSince, applied);
  }

  public StoredObject unseenSince(Optional<Instant> since) {
    return new StoredObject(
        version, state, privateData, identityVersion, identity, marks, since, applied);
  }

  public StoredObject withApplied(Optional<Map<String, String>> digests) {
    return new StoredObject(
        version, state, privateData, identityVersion, identity, marks, unseenSince, digests);
  }

  /** Returns this with the state that a read or a change has given. */
  public StoredObject seenAs(ResourceType type, Instance instance) {
    StoredObject now = of(type, instance);
    return new StoredObject(
        now.version,
        // An unchanged value keeps its old instance, so that a poll leaves only short-lived
        // garbage.
        now.state.equals(state) ? state : now.state,
        now.privateData,
        now.identityVersion,
        now.identity.equals(identity) ? identity : now.identity,
        marks,
        Optional.empty(),
        applied);
  }

  /** Returns the object in the shape of its type's current schema. */
  public Instance open(Lifecycle lifecycle, String typeName, Call call) {
    return open(lifecycle, typeName, call, false);
  }

  /** Does the same, with less work if the provider's present release has returned this state. */
  public Instance open(Lifecycle lifecycle, String typeName, Call call, boolean isFromThisRelease) {
    ResourceType type = lifecycle.schema().resource(typeName);
    Value stored = Json.parse(identity);
    Value current =
        stored.isNull() || identityVersion == type.identityVersion()
            ? StateJson.decode(stored, type.identity().type())
            : lifecycle.upgradeIdentity(new StoredState(typeName, identityVersion, identity), call);
    StoredState json = new StoredState(typeName, version, state);
    return new Instance(
        typeName,
        isFromThisRelease ? lifecycle.reopen(json, call) : lifecycle.upgrade(json, call),
        privateData,
        current);
  }

  @Override
  public String toString() {
    return "StoredObject[version " + version + "]";
  }
}
