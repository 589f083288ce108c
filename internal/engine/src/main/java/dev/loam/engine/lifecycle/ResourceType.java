package dev.loam.engine.lifecycle;

import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * What a host needs to know about one managed resource type.
 *
 * @param identity the attributes that identify an object; none if the type has no identity
 * @param visibleWithin how long a new object may be invisible to reads
 * @param createTimeout gives how long the create of an object with some arguments may take
 */
public record ResourceType(
    String name,
    Schema schema,
    long version,
    Schema identity,
    long identityVersion,
    Duration visibleWithin,
    Function<Value, Duration> createTimeout,
    Set<Ability> abilities,
    List<Link> provides,
    List<Link> needs) {

  /**
   * A way in which objects offer or want something by name, from which a host infers their order.
   *
   * @param names gives the names that one of the attribute's strings stands for
   */
  public record Link(String kind, String attribute, Function<String, List<String>> names) {}

  /** What a type can do besides create, read and delete. */
  public enum Ability {
    UPDATE,
    IMPORT,
    EXPORT,
    IDEMPOTENT_CREATE,
    REPLACE_ON_DRIFT,
    RESUME_CREATE,
    FIND,
    WATCH,
    BATCH
  }

  /** Returns whether the type has an ability. */
  public boolean can(Ability ability) {
    return abilities.contains(ability);
  }

  /** Returns whether objects of this type have an identity. */
  public boolean hasIdentity() {
    return !identity.attributes().isEmpty();
  }

  /** Returns the instance that stands for no object. */
  public Instance absent() {
    return new Instance(
        name, Value.nullOf(schema.type()), Bytes.EMPTY, Value.nullOf(identity.type()));
  }
}
