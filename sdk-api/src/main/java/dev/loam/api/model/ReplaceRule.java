package dev.loam.api.model;

/**
 * Decides whether a change to an argument needs a new object. When a required member's enclosing
 * object is added or removed, the resource is replaced without asking.
 *
 * @param <T> the type of the member, with its {@code Optional} if it has one
 */
public interface ReplaceRule<T> {
  /** Returns whether going from one value to another, different one replaces the object. */
  boolean replaces(T before, T after);

  /**
   * Returns whether to replace when the new value is unknown while planning. If this is false and
   * the value turns out to need a replacement, Terraform stops with an error before it changes the
   * object, and the next plan shows the replacement.
   */
  default boolean replacesWhenUnknown() {
    return true;
  }
}
