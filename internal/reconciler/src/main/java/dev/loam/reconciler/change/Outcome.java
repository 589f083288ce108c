package dev.loam.reconciler.change;

import dev.loam.engine.lifecycle.Instance;
import dev.loam.schema.Diagnostic;
import java.util.List;
import java.util.Optional;

/**
 * How a pass ended that neither failed nor was held.
 *
 * @param result the object once the steps were made; empty if the host did not let them start
 * @param unsettled errors about arguments that the API accepted but stored differently, or that
 *     could not be sent
 */
public record Outcome(ResourcePlan plan, Optional<Instance> result, List<Diagnostic> unsettled) {
  public static Outcome planned(ResourcePlan plan) {
    return new Outcome(plan, Optional.empty(), List.of());
  }

  public static Outcome made(ResourcePlan plan, Instance result) {
    return new Outcome(plan, Optional.of(result), List.of());
  }

  /** Returns the step that says what became of the resource. */
  public Change change() {
    return plan.last();
  }
}
