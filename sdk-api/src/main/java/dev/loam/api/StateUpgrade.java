package dev.loam.api;

import dev.loam.schema.Value;

/** Rewrites stored state from one schema version to the next. */
@FunctionalInterface
public interface StateUpgrade {
  /**
   * Returns the state in the next version's shape. State arrives as it is stored, with JSON's
   * types: objects, tuples, strings, numbers and bools. Attributes that the schema lacks are
   * dropped at the end, and missing ones become null.
   */
  Value upgrade(Value state) throws Exception;
}
