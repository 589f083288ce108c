package dev.loam.testing;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.SemanticEquality;
import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.engine.value.Durations;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What every resource must do. Each check's failure says what to mend. */
final class Contract {
  private final ResourceType type;

  Contract(ResourceType type) {
    this.type = type;
  }

  /** The engine reads a change back until it shows, but may leave a new object to the host. */
  void secondPlanIsEmpty(String name, Supplier<Driver.Plan> planning) {
    Predicate<Driver.Plan> mayLag = plan -> plan.planned() == Planned.CREATE;
    Driver.Plan plan = afterLag(planning, mayLag);
    plan.expect(
        name,
        Planned.NOTHING,
        "\nA second plan must be empty. "
            + (mayLag.test(plan)
                ? "Have read find the object that create made."
                : "Have create and update send each argument, and read return it as it was sent."
                    + " If the API respells or fills in one, mark it @Equivalent or"
                    + " @ServerDefault.")
            + lagAdvice());
  }

  String importId(Value state) {
    Value identity = type.identity().objectOf(member -> state.get(member.name()));
    return identity.entries().size() == 1
        ? JsonValues.bare(identity.entries().values().iterator().next())
        : Json.print(identity);
  }

  void importMatches(String id, Value applied, Value imported, List<String> unreadable) {
    Schema schema = type.schema();
    List<String> different =
        schema.attributes().stream()
            .filter(
                attribute ->
                    !unreadable.contains(attribute.name())
                        && !attribute.name().equals("timeouts")
                        && WriteOnlyValues.triggeredBy(schema, attribute).isEmpty())
            .filter(
                attribute ->
                    !SemanticEquality.same(
                        attribute, applied.get(attribute.name()), imported.get(attribute.name())))
            .map(
                attribute ->
                    attribute.name()
                        + (Sensitivity.holdsSecret(attribute)
                            ? " differs"
                            : " is "
                                + imported.get(attribute.name())
                                + ", not "
                                + applied.get(attribute.name())))
            .toList();
    if (!different.isEmpty()) {
      throw new AssertionError(
          "After importing "
              + id
              + ": "
              + String.join("; ", different)
              + "\nHave load return the whole "
              + type.name()
              + ". If the API cannot report an attribute, name it as unreadable in this call.");
    }
  }

  /** Checks that reads stop finding a deleted object, or find only what {@code excused} accepts. */
  void readsAsGone(Lifecycle lifecycle, Instance deleted, Predicate<Instance> excused) {
    Optional<Instance> found;
    try {
      found =
          afterLag(
              () -> lifecycle.read(deleted, new Call().retrying()).filter(excused.negate()),
              Optional::isPresent);
    } catch (Failure e) {
      throw new AssertionError(
          "read fails for the %s that delete removed:\n%s\nCatch the API's \"not found\" in read, and return Optional.empty()."
              .formatted(type.name(), e.getMessage()),
          e);
    }
    if (found.isPresent()) {
      throw new AssertionError(
          "read still finds the "
              + type.name()
              + " that delete removed.\nHave delete remove the object, and read ask the API and"
              + " return Optional.empty() when it is gone."
              + lagAdvice());
    }
  }

  void deletesTwice(Runnable delete) {
    try {
      delete.run();
    } catch (Failure e) {
      throw new AssertionError(
          "delete fails for a %s that is already gone:\n%s\nHosts repeat a delete whose outcome was lost. Catch the API's \"not found\" in delete, and return."
              .formatted(type.name(), e.getMessage()),
          e);
    }
  }

  /** Repeats a look while it may be stale, for as long as the type lets reads lag behind writes. */
  private <T> T afterLag(Supplier<T> look, Predicate<T> mayBeStale) {
    Instant end = Instant.now().plus(type.visibleWithin());
    return ScenarioFixture.io(
        () -> {
          for (long pause = 10; ; pause = Math.min(2 * pause, 1000)) {
            boolean last = !Instant.now().isBefore(end);
            T seen = look.get();
            if (last || !mayBeStale.test(seen)) {
              return seen;
            }
            Thread.sleep(pause);
          }
        });
  }

  private String lagAdvice() {
    return " Reads may lag behind a write for "
        + Durations.print(type.visibleWithin())
        + ", which visibleWithin(...) sets.";
  }
}
