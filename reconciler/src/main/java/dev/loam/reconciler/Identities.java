package dev.loam.reconciler;

import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.SemanticEquality;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells objects apart by their identities, however those are spelt. */
public final class Identities {
  private Identities() {}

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
      List<Value> parts =
          Stream.concat(
                  Stream.of(state.get("id")),
                  type.schema().attributes().stream()
                      .filter(
                          attribute ->
                              attribute.isRequired()
                                  && attribute.type().equals(Type.STRING)
                                  && !Sensitivity.isSecret(attribute))
                      .map(
                          attribute -> SemanticEquality.of(attribute, state.get(attribute.name()))))
              .collect(Collectors.toCollection(ArrayList::new));
      if (parts.size() == 1) {
        // A generated secret, such as a random_password, has a constant id so as to give nothing
        // away.
        type.schema().attributes().stream()
            .filter(attribute -> attribute.isResult() && Sensitivity.isSecret(attribute))
            .forEach(attribute -> parts.add(state.get(attribute.name())));
      }
      return Optional.of(Value.tuple(parts))
          .filter(all -> all.isWhollyKnown() && parts.get(0).isPresent())
          .map(all -> type.name() + all.canonicalText());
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
    return whole ? Optional.of(type.name() + parts.canonicalText()) : Optional.empty();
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

  /** Returns whether two objects are one, if both have an identity to tell by. */
  static Optional<Boolean> same(ResourceType type, Instance one, Instance other) {
    return one.identity().isPresent() && other.identity().isPresent()
        ? Optional.of(meaning(type, one.identity()).equals(meaning(type, other.identity())))
        : Optional.empty();
  }

  /** Returns whether two objects have the same {@code id}, if the first has one. */
  static Optional<Boolean> sameId(Instance one, Instance other) {
    return Optional.of(one.state().get("id"))
        .filter(Value::isPresent)
        .map(other.state().get("id")::equals);
  }
}
