package dev.loam.agent.state;

import dev.loam.engine.reconcile.Held;
import java.util.Locale;

/**
 * How a resource stands.
 *
 * @param reason why it is held, or empty
 * @param token what to approve to lift the hold, or empty
 */
public record Status(Phase phase, String message, String reason, String token) {
  /** The ways in which a resource can stand. */
  public enum Phase {
    /** It has a pass to come. */
    PENDING,
    CHANGING,
    /** It waits out a delay, or a pause before a retry. */
    WAITING,
    OK,
    /** It was changed, but the change does not last. */
    UNSETTLED,
    FAILED,
    HELD,
    /** Something that it depends on has failed or is held. */
    BLOCKED;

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
      return this == FAILED || this == HELD || this == BLOCKED;
    }
  }

  /** Returns a status that is no hold. */
  public static Status of(Phase phase, String message) {
    return new Status(phase, message, "", "");
  }

  /** Returns the status of a held resource. */
  public static Status of(Held held) {
    return new Status(
        held.reason() == Held.Reason.WAITING ? Phase.WAITING : Phase.HELD,
        held.getMessage(),
        held.reason().name(),
        held.token().orElse(""));
  }

  /** Returns whether it is held for this reason. */
  public boolean isHeld(Held.Reason why) {
    return reason.equals(why.name());
  }
}
