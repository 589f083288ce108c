package dev.loam.api;

import java.util.Optional;

/**
 * A kind of object that can be created, read and deleted.
 *
 * <p>Without {@link Updatable}, every change replaces the object. One instance serves every object
 * of its type, from many threads. No method ever sees an unknown value.
 *
 * @param <S> the model of the arguments, which users set
 * @param <R> the model of the results, which the provider sets; {@link None} if there are none
 */
public interface Resource<S, R> {
  /**
   * Makes the object and returns its results.
   *
   * <p>If this takes several calls, {@link Context#checkpoint(Object) checkpoint} as soon as the
   * object exists. Throw {@link RejectedException} when nothing was made: after any other failure,
   * the agent and the controller do not create again until they know what happened.
   */
  R create(S spec, Context context) throws Exception;

  /**
   * Returns the object as it is now, or empty if it is gone for certain. If in doubt, throw. Copy
   * from {@code last} whatever the API does not return, and change nothing.
   */
  Optional<State<S, R>> read(State<S, R> last, Context context) throws Exception;

  /** Removes the object. It must succeed if the object is already gone. */
  void delete(State<S, R> last, Context context) throws Exception;
}
