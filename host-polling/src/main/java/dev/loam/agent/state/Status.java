package dev.loam.agent.state;

import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.change.Phase;

/**
 * How a resource stands.
 *
 * @param reason why it is held, or empty
 * @param token what to approve to lift the hold, or empty
 */
public record Status(Phase phase, String message, String reason, String token) {
  /** The address under which a running agent says that it has refused its configuration. */
  public static final String CONFIGURATION = "(configuration)";

  /** The same for its policy. */
  public static final String POLICY = "(policy)";

  /** Returns a status that is no hold. */
  public static Status of(Phase phase, String message) {
    return new Status(phase, message, "", "");
  }

  /** Returns the status of a held resource. */
  public static Status of(Held held) {
    return new Status(
        held.phase(), held.getMessage(), held.reason().name(), held.token().orElse(""));
  }

  /**
   * Returns whether the approve command lifts its hold. An unknown outcome needs an answer instead.
   */
  public boolean canBeApproved() {
    return !token.isEmpty() && !isHeld(Held.Reason.OUTCOME_UNKNOWN);
  }

  /** Returns whether it is held for this reason. */
  public boolean isHeld(Held.Reason why) {
    return reason.equals(why.name());
  }
}
