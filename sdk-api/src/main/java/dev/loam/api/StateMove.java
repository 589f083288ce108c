package dev.loam.api;

import dev.loam.schema.Value;

/** Rewrites the stored state of another resource type as this one's. */
@FunctionalInterface
public interface StateMove {
  /**
   * Returns the state in this type's current shape, under the same rules as {@link StateUpgrade}.
   *
   * @param version the schema version that the other type's state was stored with
   */
  Value move(Value state, long version) throws Exception;
}
