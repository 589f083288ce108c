package dev.loam.engine.lifecycle;

import dev.loam.schema.AttributePath;
import java.util.List;
import java.util.Map;

/**
 * The answer to a plan.
 *
 * @param replacedBy the paths whose change needs a new object
 * @param losses what an update in place destroys, by the path whose change does that
 */
public record PlannedChange(
    Instance planned, List<AttributePath> replacedBy, Map<AttributePath, String> losses) {
  /** Makes the answer for a change that its provider does not mark as destructive. */
  public PlannedChange(Instance planned, List<AttributePath> replacedBy) {
    this(planned, replacedBy, Map.of());
  }

  /** Returns the paths whose change destroys the object, or something in it. */
  public List<AttributePath> destroyedBy() {
    return replacedBy.isEmpty() ? List.copyOf(losses.keySet()) : replacedBy;
  }
}
