package dev.loam.engine.lifecycle;

import dev.loam.schema.AttributePath;
import java.util.List;

/**
 * The answer to a plan.
 *
 * @param replacedBy the places whose change needs a new object
 */
public record PlannedChange(Instance planned, List<AttributePath> replacedBy) {}
