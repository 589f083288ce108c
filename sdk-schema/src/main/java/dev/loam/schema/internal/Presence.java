package dev.loam.schema.internal;

import dev.loam.schema.Attribute;

/** Whether users can leave an attribute out. */
public final class Presence {
  private Presence() {}

  /** Returns whether it is required, and no environment variable can stand in for it. */
  public static boolean mustBeWritten(Attribute attribute) {
    return attribute.isRequired() && attribute.environmentVariable().isEmpty();
  }
}
