package dev.loam.api;

/** The model with no members: for no results, no arguments, no settings or no client. */
public final class None {
  /** The only instance. */
  public static final None NONE = new None();

  private None() {}

  @Override
  public String toString() {
    return "none";
  }
}
