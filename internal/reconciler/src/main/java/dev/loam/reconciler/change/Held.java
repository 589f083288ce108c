package dev.loam.reconciler.change;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stops one resource, because going on could lose, duplicate or wrongly destroy something. */
public final class Held extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Why a resource is held. The agent stores these names, and Kubernetes shows them. */
  public enum Reason {
    /** A create may or may not have made an object. Approval says that it did not. */
    OUTCOME_UNKNOWN,
    /** What would be created is there already. */
    ALREADY_EXISTS,
    TARGET_CHANGED,
    PROVIDER_DOWNGRADED,
    CHANGED_BY_UPGRADE,
    /** Drift would have it destroyed. */
    DRIFTED,
    /** The resource's provider would destroy it, although nothing has changed on either side. */
    CHANGED_BY_PROVIDER,
    /** The resource was imported, and has not matched its configuration since. */
    UNCONFIRMED,
    /** The object that is to be imported is not the one that the configuration describes. */
    IMPORT_REFUSED,
    MASS_DISAPPEARANCE,
    PROTECTED,
    /** Another resource of the same host manages the object. */
    OWNED_BY_ANOTHER,
    /** The resource had a record, which is gone. */
    STATE_LOST,
    /** The resource needs a replacement, which its own settings forbid. */
    REPLACEMENT_REFUSED,
    /** The resource is only looked at and does not exist, and others depend on it. */
    ABSENT,
    /** A rule of the policy forbids it. */
    DENIED_BY_POLICY,
    /** A rule of the policy wants a person to agree. */
    HELD_BY_POLICY,
    /** A person has to agree. */
    NEEDS_APPROVAL,
    /** The resource only needs time. */
    WAITING
  }

  private final Reason reason;
  private final String token;
  private final Duration recheck;
  private transient @Nullable Change change;

  private Held(Reason reason, String message, String token, Duration recheck) {
    super(message, null, false, false);
    this.reason = reason;
    this.token = token;
    this.recheck = recheck;
  }

  /** Returns a hold that approving {@code token} lifts. */
  public static Held untilApproved(Reason reason, String message, String token) {
    return new Held(reason, message, token, Duration.ZERO);
  }

  /** Returns a hold that no approval lifts. */
  public static Held unconditionally(Reason reason, String message) {
    return new Held(reason, message, "", Duration.ZERO);
  }

  /** Returns a hold that should be looked at again after {@code recheck}. */
  public static Held waiting(String message, Duration recheck) {
    return new Held(Reason.WAITING, message, "", recheck);
  }

  /** Notes the change that is held. */
  Held of(Change stopped) {
    change = stopped;
    return this;
  }

  /** Returns the change that is held, if the pass got as far as planning one. */
  public Optional<Change> change() {
    return Optional.ofNullable(change);
  }

  /** Returns why it is held. */
  public Reason reason() {
    return reason;
  }

  /** Returns how that leaves the resource. */
  public Phase phase() {
    return reason == Reason.WAITING ? Phase.WAITING : Phase.HELD;
  }

  /** Returns what to approve, if approval lifts this hold. */
  public Optional<String> token() {
    return token.isEmpty() ? Optional.empty() : Optional.of(token);
  }

  /** Returns when a hold that only needs time should be looked at again. */
  public Duration recheck() {
    return recheck;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
