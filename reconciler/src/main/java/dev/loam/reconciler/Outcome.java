package dev.loam.reconciler;

import dev.loam.engine.lifecycle.Instance;
import dev.loam.schema.Diagnostic;
import java.util.List;

/**
 * How a pass that worked left a resource.
 *
 * @param change what the pass did
 * @param unsettled errors about arguments that the API accepted but stored differently, or that
 *     could not be sent
 */
public record Outcome(Change change, Instance instance, List<Diagnostic> unsettled) {}
