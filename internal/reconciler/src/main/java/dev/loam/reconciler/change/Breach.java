package dev.loam.reconciler.change;

/**
 * A rule of the policy that a change, or an object, does not pass.
 *
 * @param action "create", "update" or "delete"
 * @param message a sentence or two that names the rule, and has no secret
 */
public record Breach(String rule, String action, Kind kind, Severity severity, String message) {
  /** How a rule has come out. */
  public enum Kind {
    /** It is false, or it cannot be evaluated. */
    BROKEN,
    /** It needs a value that is not known yet, and will be before the change is made. */
    UNDECIDED
  }

  /** What a rule does when it is broken: its {@code on_fail}. */
  public enum Severity {
    DENY,
    HOLD,
    WARN
  }

  /** Returns whether it may yet stop a change. */
  public boolean isPending() {
    return kind == Kind.UNDECIDED && severity != Severity.WARN;
  }

  /** Returns whether it stops a change. */
  public boolean stops() {
    return kind == Kind.BROKEN && severity != Severity.WARN;
  }
}
