package dev.loam.reconciler.change;

/**
 * One reason why a step may not go ahead unattended.
 *
 * @param cause is the same for objections that one approval answers. It is never shown.
 */
public record Objection(Held.Reason reason, Kind kind, String cause, String message) {
  /** How an objection is answered. */
  public enum Kind {
    /** No approval lifts it. */
    REFUSAL,
    /** A person approves it for this resource. */
    OWN,
    /** A person approves it once for all the resources that have the same cause. */
    SHARED
  }

  @Override
  public String toString() {
    return reason.name();
  }
}
