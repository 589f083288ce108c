package dev.loam.engine.lifecycle;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.schema.Diagnostic;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The outcome of an apply.
 *
 * @param instance what is known to exist now, to be saved even after a failure
 * @param unsettled errors about arguments that the API accepted but stored differently
 * @param seen whether a read has found the object since the change
 */
public record Applied(
    Instance instance, Optional<Failure> failure, List<Diagnostic> unsettled, boolean seen) {
  /** Returns the outcome of a change that failed, leaving {@code instance}. */
  public static Applied failed(Instance instance, Failure failure) {
    return new Applied(instance, Optional.of(failure), List.of(), false);
  }

  /** Returns the outcome of a change that worked. */
  public static Applied done(Instance instance) {
    return new Applied(instance, Optional.empty(), List.of(), false);
  }

  /**
   * Returns the error for a host that taints a new object after any error, as Terraform does. An
   * object that was only stored differently is sound, so {@code warn} is told of that instead.
   */
  public Optional<Failure> error(boolean created, Consumer<Diagnostic> warn) {
    if (created) {
      unsettled.forEach(warn);
    }
    return created || unsettled.isEmpty()
        ? failure
        : failure.or(() -> Optional.of(Failure.of(unsettled)));
  }
}
