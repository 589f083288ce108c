package dev.loam.engine.lifecycle;

import dev.loam.schema.Value;

/**
 * One object of a resource type, actual or planned.
 *
 * @param state null when there is no object
 * @param privateData opaque to hosts, which must hand it back unchanged
 * @param identity null when the type has none
 */
public record Instance(String type, Value state, Bytes privateData, Value identity) {
  /** Returns whether there is an object. */
  public boolean exists() {
    return !state.isNull();
  }

  /** Returns this with another state. */
  public Instance withState(Value other) {
    return new Instance(type, other, privateData, identity);
  }

  @Override
  public String toString() {
    return "Instance[" + type + "]";
  }
}
