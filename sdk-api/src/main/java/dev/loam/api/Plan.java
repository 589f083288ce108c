package dev.loam.api;

import dev.loam.schema.Diagnostic;
import dev.loam.schema.Value;
import java.util.Map;
import java.util.Optional;

/**
 * A change that is being planned, in which values may be unknown. Loam implements this interface,
 * and may add methods. Attributes are named as in the schema. The build tries each rule on a
 * create, an update and a destroy, and fails on a name that it finds misspelt; one in a branch that
 * those do not reach fails the plan.
 *
 * @param <S> the arguments
 * @param <R> the results
 * @param <C> the client
 */
public interface Plan<S, R, C> {
  /** Returns the object as it is now; empty when it is to be created. */
  Optional<State<S, R>> prior();

  /** Returns the planned arguments; empty while any is unknown, and when destroying. */
  Optional<S> spec();

  /**
   * Returns one attribute as the user wrote it, which may be unknown. It is null if it was left
   * out, even where it has a default, and when destroying. A write-only value is here, though never
   * in the plan.
   */
  Value configured(String attribute);

  /** Returns the planned value of one attribute, which may be unknown. */
  Value planned(String attribute);

  /**
   * Returns the planned value at a place, such as {@code config.zone}, in one of the two attributes
   * of a {@link Document}. It is null if that attribute does not set the place, and may be unknown.
   */
  Value planned(String attribute, String place);

  /** Returns whether an attribute will change, or might because it is unknown. */
  boolean changes(String attribute);

  /** Returns whether the object is to be destroyed. Such a plan can be refused but not adjusted. */
  boolean isDestroy();

  /**
   * Returns whether the object is to be replaced, by its annotations and by what the rules have
   * said so far. The new object is then planned as any create is, with no {@link #prior}. A
   * replacement that the user forces, or that of a tainted object, is seen only as that create.
   */
  boolean isReplacement();

  /**
   * Returns the object's {@link Context#privateState private state}, which is empty for a create.
   * Changes to the map reach the create or the update, and are dropped if the plan changes nothing.
   */
  Map<String, String> privateState();

  /** Connects, and returns the client; empty while the provider's settings are unknown. */
  Optional<C> client() throws Exception;

  /** Shows a warning with the plan. */
  void warn(String message);

  /** Shows a warning with its own summary, which can point at an attribute. */
  void warn(Diagnostic warning);

  /** Replaces the object instead of updating it, if {@code attribute} changes. */
  void replaceOn(String attribute);

  /**
   * Replaces the object if a place in a {@link Document} changes or might, whichever of its two
   * attributes sets it.
   */
  void replaceOn(String document, String place);

  /**
   * Says that the update loses data, if {@code attribute} changes. Terraform shows {@code loss} as
   * a warning. The agent and the controller treat the update as they do a replacement: unless the
   * user's edit brought it about, it waits for approval.
   *
   * @param loss what is lost, as a sentence, such as "Messages older than that are deleted."
   */
  void destructiveOn(String attribute, String loss);

  /**
   * Plans a result's value, which apply must then return. A new value causes an update, or a
   * replacement if the type is not {@link Updatable}. For an argument with a server default, this
   * gives the value only where the plan would leave it unknown because the user has set none.
   */
  void set(String result, Value value);

  /**
   * Plans a result as known only after apply, even a stable one. This causes an update, or a
   * replacement if the type is not {@link Updatable}.
   */
  void recompute(String result);
}
