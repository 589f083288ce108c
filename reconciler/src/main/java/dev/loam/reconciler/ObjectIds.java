package dev.loam.reconciler;

import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.SemanticEquality;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.Canonical;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The one place that says whether two objects of one system are the same: by their identity, or
 * else by their {@code id}.
 */
public final class ObjectIds {
  /** How much shows that two objects are one. Only an identity, or equal states, can prove it. */
  enum Match {
    DIFFERENT,
    /** The type has neither an identity nor an id, and the states differ. */
    CANNOT_TELL,
    /** Only the ids agree. An id may be a checksum, and an import may guess the other arguments. */
    SAME_ID,
    /** The ids and the {@linkplain #names names} agree, and something else differs. */
    SAME_KEY,
    SAME;

    boolean isAtLeast(Match least) {
      return compareTo(least) >= 0;
    }
  }

  private static final Set<String> UNIQUE =
      Set.of("uid", "uuid", "guid", "oid", "arn", "unique_id", "self_link");

  private ObjectIds() {}

  /**
   * Returns the request for an import id. A JSON object with only the names of the type's identity
   * is that identity.
   */
  static Request importRequest(ResourceType type, String id) {
    try {
      Value given = Json.parse(id);
      if (given.hasEntries()
          && !given.entries().isEmpty()
          && type.identity().type().attributes().keySet().containsAll(given.entries().keySet())) {
        return new Request(type.name(), Configs.conform(type.identity(), given));
      }
    } catch (IllegalArgumentException ignored) {
      // Most ids are not JSON.
    }
    return new Request(type.name(), Value.of(id));
  }

  static Match compare(ResourceType type, Instance one, Instance other) {
    if (one.identity().isPresent() && other.identity().isPresent()) {
      return meaning(type, one.identity()).equals(meaning(type, other.identity()))
          ? Match.SAME
          : Match.DIFFERENT;
    }
    Value id = one.state().get("id");
    if (id.isPresent() && !id.equals(other.state().get("id"))) {
      return Match.DIFFERENT;
    }
    if (differences(type, one, other).isEmpty()) {
      return Match.SAME;
    }
    if (key(type, one).isPresent() && key(type, one).equals(key(type, other))) {
      return Match.SAME_KEY;
    }
    return id.isPresent() ? Match.SAME_ID : Match.CANNOT_TELL;
  }

  /**
   * Returns whether a read has found another object of the same name, as in another system: its
   * identity, or a result that servers make unique, differs.
   */
  static boolean isNamesake(ResourceType type, Instance last, Instance seen) {
    return compare(type, last, seen) == Match.DIFFERENT
        || hasOtherUniqueResult(type.schema(), last.state(), seen.state());
  }

  private static boolean hasOtherUniqueResult(Schema schema, Value last, Value seen) {
    return schema.attributes().stream()
        .anyMatch(
            attribute -> {
              Value before = last.get(attribute.name());
              Value now = seen.get(attribute.name());
              if (!attribute.isNested()) {
                return attribute.isResult()
                    && UNIQUE.contains(attribute.name())
                    && before.isPresent()
                    && now.isPresent()
                    && !before.equals(Value.of(""))
                    && !before.equals(now);
              }
              // Kubernetes' metadata is a block of one element.
              NestedObjects was = NestedObjects.of(attribute, before);
              NestedObjects is = NestedObjects.of(attribute, now);
              return attribute.name().equals("metadata")
                  && was.size() == 1
                  && is.size() == 1
                  && hasOtherUniqueResult(attribute.nested(), was.get(0), is.get(0));
            });
  }

  /** Returns the attributes in which two objects differ. */
  static List<String> differences(ResourceType type, Instance one, Instance other) {
    return type.schema().attributes().stream()
        .filter(
            attribute ->
                attribute.isResult()
                    ? !one.state().get(attribute.name()).equals(other.state().get(attribute.name()))
                    : !SemanticEquality.same(
                        attribute,
                        one.state().get(attribute.name()),
                        other.state().get(attribute.name())))
        .map(Attribute::name)
        .toList();
  }

  /**
   * Returns the required strings of a state or a configuration, which are what may name an object
   * before it has an id.
   */
  public static List<Value> names(ResourceType type, Value state) {
    return type.schema().attributes().stream()
        .filter(ObjectIds::mayBeAName)
        .map(attribute -> SemanticEquality.of(attribute, state.get(attribute.name())))
        .toList();
  }

  static boolean mayBeAName(Attribute attribute) {
    return attribute.isRequired()
        && attribute.type().equals(Type.STRING)
        && !Sensitivity.isSecret(attribute);
  }

  /** Returns what an identity means, given it or a state that has its parts. */
  private static Value meaning(ResourceType type, Value parts) {
    return type.identity()
        .objectOf(
            part ->
                SemanticEquality.of(
                    type.schema().attribute(part.name()).orElse(part), parts.get(part.name())));
  }

  /**
   * Returns the text that names one object within its system, if anything does. That is its
   * identity, which before a create comes from its attributes. A type without one goes by its
   * {@code id} and its required arguments, since some ids, such as a file's checksum, name no
   * object.
   */
  public static Optional<String> key(ResourceType type, Value identity, Value state) {
    if (!type.hasIdentity()) {
      List<Value> parts = new ArrayList<>(List.of(state.get("id")));
      parts.addAll(names(type, state));
      if (parts.size() == 1) {
        // A generated secret, such as a random_password, has a constant id so as to give nothing
        // away.
        type.schema().attributes().stream()
            .filter(attribute -> attribute.isResult() && Sensitivity.isSecret(attribute))
            .forEach(attribute -> parts.add(state.get(attribute.name())));
      }
      return Optional.of(Value.tuple(parts))
          .filter(all -> all.isWhollyKnown() && parts.get(0).isPresent())
          .map(all -> type.name() + Canonical.text(all));
    }
    Value parts = meaning(type, identity.isNull() ? state : identity);
    boolean whole =
        parts.isWhollyKnown()
            && parts.entries().values().stream().anyMatch(Value::isPresent)
            && type.identity().attributes().stream()
                .noneMatch(
                    part ->
                        (part.isRequired() && parts.get(part.name()).isNull())
                            || (identity.isNull()
                                && type.schema().attribute(part.name()).isEmpty()));
    return whole ? Optional.of(type.name() + Canonical.text(parts)) : Optional.empty();
  }

  /**
   * Returns the identity by which an object can be imported, if its attributes give all of that.
   */
  public static Optional<Value> identityOf(ResourceType type, Value state) {
    return key(type, type.absent().identity(), state)
        .filter(any -> type.hasIdentity() && type.can(ResourceType.Ability.IMPORT))
        .map(any -> type.identity().objectOf(part -> state.get(part.name())));
  }

  /** Returns the keys of the objects that a record holds. */
  public static Set<String> keys(ResourceType type, ResourceRecord record) {
    return record
        .objects()
        .flatMap(
            object -> key(type, Json.parse(object.identity()), Json.parse(object.state())).stream())
        .collect(Collectors.toSet());
  }

  static Optional<String> key(ResourceType type, Instance object) {
    return key(type, object.identity(), object.state());
  }
}
