package dev.loam.reconciler;

import dev.loam.schema.AttributePath;
import java.time.Duration;
import java.util.List;

/** What a host tells the {@link Reconciler} beyond one resource's own record and configuration. */
public interface ReconcileHost {
  /**
   * Another resource whose record holds the same object.
   *
   * @param name what a message may call it
   * @param imported whether it came by an object through an import
   * @param leaving whether it is about to delete the object too
   */
  record Owner(String name, boolean imported, boolean leaving) {}

  /** Another resource that has yet to import the object with an id. */
  record PendingImport(String name, String id) {}

  /** Returns whether a person has approved the hold with this token. */
  boolean isApproved(String token);

  /** Returns the records that a provider configuration last wrote, or a sample of them. */
  List<ResourceRecord> records(String provider);

  /** Returns the other resources that hold the object with this {@link ObjectIds#key key}. */
  List<Owner> owners(ConfiguredProvider provider, String key);

  /** Returns the imports of this resource's type that may be from a provider's system. */
  List<PendingImport> pendingImports(ConfiguredProvider provider);

  /** Returns the sentence that tells a user how to stop managing this resource's object. */
  String howToRelease();

  /** Returns an argument's path as this host's users write it. */
  default String nameOf(AttributePath path) {
    return path.toString();
  }

  /**
   * Returns whether objects are read before they are planned. If not, what is stored is taken to be
   * true.
   */
  default boolean refreshes() {
    return true;
  }

  /**
   * Returns whether a person reads each change before it is made, and so asks for it, as with a
   * saved plan.
   */
  default boolean isReviewed() {
    return false;
  }

  /**
   * Returns how often the same create may be sent, if each try fails without saying how far it got.
   */
  default int createTries() {
    return 1;
  }

  /** Returns whether it is known that nobody has edited the resource since its last pass. */
  default boolean isUnedited() {
    return false;
  }

  /** Returns whether it is known that the resource's last pass was held for this reason. */
  default boolean wasHeld(Held.Reason reason) {
    return false;
  }

  /**
   * Throws if the resource's own settings forbid a change, so that no approval is asked in vain.
   */
  default void check(Change change) {}

  /**
   * Is shown each change just before it is made, and throws {@link Held} to stop it.
   *
   * @param approved whether a person has already approved this very change
   */
  void permit(Change change, boolean approved);

  /**
   * Runs once a replacement has passed the gate, just before it deletes the object, so that
   * dependants can go first.
   */
  default void beforeReplacing(Change change) {}

  /**
   * Returns a text that differs each time that a change is begun, for a host where that may still
   * be running.
   */
  default String lastClaim() {
    return "";
  }

  /**
   * Returns whether whoever began the last change, which had this timeout, could still be at it. A
   * lock rules that out; a lease does not.
   */
  default boolean mayStillBeRunning(Duration timeout) {
    return false;
  }
}
