package dev.loam.engine.reconcile;

import java.time.Duration;
import java.util.List;

/** What a host tells the {@link Reconciler} beyond one resource's own record and configuration. */
public interface Surroundings {
  /** Returns whether a person has approved the hold with this token. */
  boolean isApproved(String token);

  /** Returns the records that a provider configuration last wrote, or a sample of them. */
  List<ResourceRecord> records(String provider);

  /** Returns whether it is known that nobody has edited the resource since its last pass. */
  default boolean isUnedited() {
    return false;
  }

  /** Returns whether it is known that the resource's last pass was held for this reason. */
  default boolean wasHeld(Held.Reason reason) {
    return false;
  }

  /** Is shown each change before it is made, and throws {@link Held} to stop it. */
  void permit(Change change);

  /**
   * Returns whether whoever began the last create, which had this timeout, could still be at it. A
   * lock rules that out; a lease does not.
   */
  default boolean mayStillBeRunning(Duration timeout) {
    return false;
  }
}
