package dev.loam.reconciler;

import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.ResourcePlan;
import dev.loam.reconciler.gate.Evidence;
import dev.loam.reconciler.gate.Rules;
import dev.loam.reconciler.gate.Wording;
import dev.loam.reconciler.record.ResourceRecord;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** What a host tells the {@link Reconciler} beyond one resource's own record and configuration. */
public interface ReconcileHost extends Wording {
  /** What becomes of a plan. */
  enum Decision {
    /** Nothing is changed, and the pass returns the plan. */
    NOT_NOW,
    /** The steps are made, unless the gate objects to them. Then the resource is held. */
    GO_AHEAD,
    /** A person has approved the steps, so only a refusal holds them. */
    APPROVED
  }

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

  /** Returns the other resources that hold the object with this {@code ObjectIds.key key}. */
  List<Owner> owners(ConfiguredProvider provider, String key);

  /** Returns the imports of this resource's type that may be from a provider's system. */
  List<PendingImport> pendingImports(ConfiguredProvider provider);

  /**
   * Returns whether objects are read before they are planned. If not, what is stored is taken to be
   * true.
   */
  default boolean refreshes() {
    return true;
  }

  /** Returns the policy that is in force. */
  default Rules rules() {
    return Rules.NONE;
  }

  /** Returns the resource's address, as a policy sees it. */
  default String address() {
    return "";
  }

  /** Returns its namespace, which is empty outside Kubernetes. */
  default String namespace() {
    return "";
  }

  /** Returns what the host knows of every step of this resource. */
  default Set<Evidence.Fact> facts() {
    return Set.of();
  }

  /**
   * Returns how often the same create may be sent, if each try fails without saying how far it got.
   */
  default int createTries() {
    return 1;
  }

  /** Returns whether an argument that the provider no longer has vanishes from a configuration. */
  default boolean dropsUnknownArguments() {
    return false;
  }

  /**
   * Is shown each plan before any of its steps is made. It may also throw {@code Held}.
   *
   * @param token gives the token that approves this plan by itself
   */
  Decision decide(ResourcePlan plan, Supplier<String> token);

  /**
   * Returns whether a step belongs to a plan that has just been judged with a sample of the
   * provider's objects. That plan's own deletes would distort a second sample.
   */
  default boolean wasSampledFor(Change step) {
    return false;
  }

  /** Is told that the provider is about to be asked for a change, or for a part of it. */
  default void begins(Change change) {}

  /**
   * Returns a text that identifies the last change begun. It is needed only by a host on which
   * another process may still be making that change.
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
