package dev.loam.engine.plan;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.PathText;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.Optional;
import java.util.Set;

/**
 * The arguments that an import left null because the API cannot report them. They are told from
 * those that really are unset by a read: given a value, it keeps the former and clears the latter.
 */
public final class UnseenArguments {
  private UnseenArguments() {}

  /**
   * Returns an imported object with the planned value for each unseen argument that would replace
   * it, or empty if there is none.
   */
  public static Optional<Instance> assume(
      Lifecycle lifecycle, Instance imported, PlannedChange plan, Call call) {
    Schema schema = lifecycle.schema().resource(imported.type()).schema();
    Value assumed =
        fill(
            schema,
            imported.state(),
            plan.planned().state(),
            PathText.attributes(plan.replacedBy()));
    if (assumed.equals(imported.state())) {
      return Optional.empty();
    }
    Instance candidate = imported.withState(assumed);
    try {
      return lifecycle
          .read(candidate, call.aside().inBatch(null))
          .filter(seen -> Planner.changedArguments(schema, assumed, seen.state()).isEmpty())
          .map(seen -> candidate);
    } catch (Failure e) {
      if (e.effect() == Failure.Effect.SETTINGS_UNKNOWN) {
        return Optional.of(candidate);
      }
      throw e;
    }
  }

  /** Returns {@code state} with each null in the named arguments taken from {@code planned}. */
  public static Value fill(Schema schema, Value state, Value planned, Set<String> names) {
    return schema.objectOf(
        attribute ->
            names.contains(attribute.name())
                ? fill(attribute, state.get(attribute.name()), planned.get(attribute.name()))
                : state.get(attribute.name()));
  }

  private static Value fill(Attribute attribute, Value has, Value planned) {
    if (!SemanticEquality.isStoredArgument(attribute)) {
      return has;
    }
    if (SemanticEquality.isNothing(attribute, has)) {
      return planned.isWhollyKnown() ? planned : has;
    }
    if (!attribute.isNested()) {
      return has;
    }
    Schema members = attribute.nested();
    NestedObjects present = NestedObjects.of(attribute, has);
    NestedObjects wanted = NestedObjects.of(attribute, planned);
    return present.map(
        i ->
            fill(
                members,
                present.get(i),
                present.counterpart(i, wanted),
                members.type().attributes().keySet()));
  }
}
