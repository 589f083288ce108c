package dev.loam.reconciler.change;

/** Why a change is planned. The causes that count as the user's request are listed first. */
public enum Cause {
  /** An argument differs from what was last applied, by an edit or through a reference. */
  EDIT("an edit to the configuration", true),
  /** Something in its {@code replace_triggered_by} has changed. */
  TRIGGER("replace_triggered_by", true),
  /** The resource left the configuration, or its Kubernetes object was deleted. */
  REMOVAL("its removal from the configuration", true),
  /** A person ran the replace command. */
  REQUEST("the replace command", true),
  /** Loam's own create failed half way, and left the object tainted. */
  FAILED_CREATE("a create that failed half way", true),
  /**
   * A step of a change that was allowed is still to do: a deposed object, or a create to repeat.
   */
  UNFINISHED_CHANGE("an earlier change that it completes", true),
  /** The object was changed or deleted outside Loam. */
  DRIFT("drift", false),
  /** The provider has a new version. */
  UPGRADE("a new version of its provider", false),
  /** The provider plans the change although neither side has changed, as for an expiry. */
  PROVIDER("its provider's own plan", false),
  /** An imported object has yet to match its configuration. */
  IMPORT("a difference between the object as it was found and its configuration", false),
  /** The object goes back to how it was found. */
  RESTORE("on_remove: restore", false);

  private final String description;
  private final boolean askedFor;

  Cause(String description, boolean askedFor) {
    this.description = description;
    this.askedFor = askedFor;
  }

  /** Returns the words that follow "caused by". */
  public String description() {
    return description;
  }

  /** Returns whether a destructive change with this cause is one that the user asked for. */
  public boolean isAskedFor() {
    return askedFor;
  }
}
