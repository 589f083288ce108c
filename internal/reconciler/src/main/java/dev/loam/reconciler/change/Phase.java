package dev.loam.reconciler.change;

import java.util.Locale;

/** The phases of a resource. The agent stores these names, and users see them. */
public enum Phase {
  /** The resource has a pass to come. */
  PENDING,
  CHANGING,
  /** The resource waits out a delay, or a pause before a retry. */
  WAITING,
  OK,
  /** The resource was changed, but the change does not last. */
  UNSETTLED,
  FAILED,
  HELD,
  /** Something that it depends on has failed or is held. */
  BLOCKED,
  /** The resource's user has asked that it be left alone. */
  PAUSED;

  /** Returns the name that users see. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns whether what depends on the resource may go ahead. */
  public boolean isDone() {
    return this == OK || this == UNSETTLED;
  }

  /** Returns whether it will not get further by itself. */
  public boolean isStuck() {
    return this == FAILED || this == HELD || this == BLOCKED || this == PAUSED;
  }
}
