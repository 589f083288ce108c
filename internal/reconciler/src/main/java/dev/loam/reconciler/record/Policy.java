package dev.loam.reconciler.record;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a resource's configuration says that must still hold once that configuration is gone.
 *
 * @param dependsOn the resources that must outlive this one
 * @param protect whether it may never be destroyed
 * @param replaceOnDrift whether its user says that it is safe to make again
 * @param createBeforeDestroy whether it is deleted only once those that used it have moved on
 * @param sensitive the {@link dev.loam.engine.value.SecretPaths} that are secret only because of
 *     where their values came from
 * @param file the name of the file that declares it, or empty
 */
public record Policy(
    Set<String> dependsOn,
    boolean protect,
    boolean replaceOnDrift,
    boolean createBeforeDestroy,
    OnRemove onRemove,
    Set<String> sensitive,
    String file) {
  /** The policy of a resource that says nothing. */
  public static final Policy DEFAULT =
      new Policy(Set.of(), false, false, false, OnRemove.DESTROY, Set.of(), "");

  /** What becomes of an object whose resource is removed. */
  public enum OnRemove {
    DESTROY,
    KEEP,
    RESTORE
  }

  /** Returns this with other edges. */
  public Policy dependingOn(Set<String> others) {
    return new Policy(
        others, protect, replaceOnDrift, createBeforeDestroy, onRemove, sensitive, file);
  }

  /** Returns this with another fate for a removed object. */
  public Policy onRemove(OnRemove fate) {
    return new Policy(
        dependsOn, protect, replaceOnDrift, createBeforeDestroy, fate, sensitive, file);
  }

  /** Returns this with other secret attributes. */
  public Policy hiding(Set<String> attributes) {
    return new Policy(
        dependsOn, protect, replaceOnDrift, createBeforeDestroy, onRemove, attributes, file);
  }

  /**
   * Returns this with the edges and secrets of {@code earlier} too, which hold until a change has
   * been made.
   */
  public Policy after(Policy earlier) {
    return dependingOn(union(dependsOn, earlier.dependsOn))
        .hiding(union(sensitive, earlier.sensitive));
  }

  private static Set<String> union(Set<String> a, Set<String> b) {
    return a.containsAll(b)
        ? a
        : Stream.concat(a.stream(), b.stream()).collect(Collectors.toUnmodifiableSet());
  }
}
