package dev.loam.engine.reconcile;

import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.Meaning;
import dev.loam.schema.Value;
import dev.loam.schema.internal.Schemas;
import java.util.Optional;

/** Tells objects apart by their identities, however those are spelt. */
public final class Identities {
  private Identities() {}

  /** Returns what an identity means, given it or a state that has its parts. */
  public static Value meaning(ResourceType type, Value parts) {
    return Schemas.object(
        type.identity(),
        part ->
            Meaning.of(type.schema().attribute(part.name()).orElse(part), parts.get(part.name())));
  }

  /** Returns whether two objects are one, if both have an identity to tell by. */
  static Optional<Boolean> same(ResourceType type, Instance one, Instance other) {
    return one.identity().isPresent() && other.identity().isPresent()
        ? Optional.of(meaning(type, one.identity()).equals(meaning(type, other.identity())))
        : Optional.empty();
  }
}
