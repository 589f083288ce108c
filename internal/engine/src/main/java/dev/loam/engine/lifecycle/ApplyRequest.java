package dev.loam.engine.lifecycle;

import dev.loam.schema.Value;

/**
 * A planned change to make.
 *
 * @param config the configuration, which alone holds write-only values
 */
public record ApplyRequest(
    Instance prior,
    Instance planned,
    Value config,
    String idempotencyKey,
    Checkpoints checkpoints) {
  /** Is told what exists while a change still runs. */
  public interface Checkpoints {
    /**
     * Takes an object that is half made or half changed, or else {@code complete} but not yet read
     * back.
     */
    void reached(Instance instance, boolean complete);

    /** Hears that the API has accepted a create whose object is not known yet. */
    default void accepted() {}

    /**
     * Returns whether the host remembers a create that failed with no object, as Terraform does
     * not.
     */
    default boolean recordsCreates() {
      return false;
    }
  }
}
