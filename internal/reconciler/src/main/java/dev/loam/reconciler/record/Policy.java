package dev.loam.reconciler.record;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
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

  /** Returns this, but with whatever in {@code other} guards an object better. */
  public Policy noLooserThan(Policy other) {
    return new Policy(
        dependsOn,
        protect || other.protect,
        replaceOnDrift && other.replaceOnDrift,
        createBeforeDestroy,
        onRemove == OnRemove.KEEP ? onRemove : other.onRemove,
        sensitive,
        file);
  }

  /** Returns how a plan shows the changes from this to another's lifecycle settings. */
  public List<String> changesTo(Policy asked) {
    return Stream.of(
            change("on_remove", onRemove, asked.onRemove),
            change("prevent_destroy", protect, asked.protect),
            change("replace_on_drift", replaceOnDrift, asked.replaceOnDrift))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<String> change(String key, Object from, Object to) {
    return from.equals(to)
        ? Optional.empty()
        : Optional.of((key + " = " + from + " -> " + to).toLowerCase(Locale.ROOT));
  }
}
