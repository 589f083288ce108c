package dev.loam.reconciler.record;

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
import java.util.stream.Stream;

/**
 * The one place that says whether two objects of one system are the same: by their identity, or
 * else by their {@code id}.
 */
public final class ObjectIds {
  /** Whether two objects are one. Only an identity, or equal states, can prove that they are. */
  public enum Match {
    SAME,
    DIFFERENT,
    /** Nothing that names them differs, but something else does. This never justifies a delete. */
    UNKNOWN
  }

  private static final Set<String> UNIQUE =
      Set.of("uid", "uuid", "guid", "oid", "arn", "unique_id", "self_link");

  private ObjectIds() {}

  /**
   * Returns the request for an import id. A JSON object with only the names of the type's identity
   * is that identity.
   */
  public static Request importRequest(ResourceType type, String id) {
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

  public static Match compare(ResourceType type, Instance one, Instance other) {
    if (haveOtherIds(type, one, other)) {
      return Match.DIFFERENT;
    }
    if (one.identity().isPresent() && other.identity().isPresent()) {
      return Match.SAME;
    }
    boolean hasId = one.state().get("id").isPresent();
    if (differences(type, one, other).isEmpty()) {
      // With no id, equal states may still be two objects that private state tells apart.
      return hasId || one.privateData().equals(other.privateData()) ? Match.SAME : Match.DIFFERENT;
    }
    // An id may be only a checksum, so the names count too, unless an import could not read them.
    boolean named =
        Stream.of(one, other)
            .allMatch(object -> names(type, object.state()).stream().allMatch(Value::isPresent));
    return !hasId || (named && !key(type, one).equals(key(type, other)))
        ? Match.DIFFERENT
        : Match.UNKNOWN;
  }

  /** Returns whether two objects have different identities or, failing those, different ids. */
  public static boolean haveOtherIds(ResourceType type, Instance one, Instance other) {
    if (one.identity().isPresent() && other.identity().isPresent()) {
      return !meaning(type, one.identity()).equals(meaning(type, other.identity()));
    }
    Value id = one.state().get("id");
    return id.isPresent() && !id.equals(other.state().get("id"));
  }

  /**
   * Returns whether a read has found another object of the same name, as in another system: its
   * identity, or a result that servers make unique, differs.
   */
  public static boolean isNamesake(ResourceType type, Instance last, Instance seen) {
    return haveOtherIds(type, last, seen)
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
  public static List<String> differences(ResourceType type, Instance one, Instance other) {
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
   * What an object's arguments say of which object it is, before it has an id.
   *
   * @param parts its identity, or else the required strings that cannot change in place
   * @param isIdentity whether no two objects can have the same parts
   */
  public record Name(String type, List<Value> parts, boolean isIdentity) {
    /** Returns whether all of its parts are known. */
    public boolean isKnown() {
      return parts.stream().allMatch(Value::isWhollyKnown);
    }
  }

  /** Returns the name in a state, or in a planned state. */
  public static Name name(ResourceType type, Value state) {
    boolean configured =
        type.identity().attributes().stream()
            .allMatch(
                part ->
                    type.schema().attribute(part.name()).filter(it -> !it.isResult()).isPresent());
    if (type.hasIdentity() && configured) {
      return new Name(type.name(), List.of(meaning(type, state)), true);
    }
    List<Attribute> required =
        type.schema().attributes().stream().filter(ObjectIds::mayBeAName).toList();
    List<Attribute> fixed = required.stream().filter(Attribute::alwaysReplaces).toList();
    return new Name(type.name(), meanings(fixed.isEmpty() ? required : fixed, state), false);
  }

  private static List<Value> names(ResourceType type, Value state) {
    return meanings(
        type.schema().attributes().stream().filter(ObjectIds::mayBeAName).toList(), state);
  }

  private static List<Value> meanings(List<Attribute> attributes, Value state) {
    return attributes.stream()
        .map(attribute -> SemanticEquality.of(attribute, state.get(attribute.name())))
        .toList();
  }

  private static boolean mayBeAName(Attribute attribute) {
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

  public static Optional<String> key(ResourceType type, Instance object) {
    return key(type, object.identity(), object.state());
  }
}
