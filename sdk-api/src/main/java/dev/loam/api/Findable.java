package dev.loam.api;

import java.util.Optional;

/**
 * A resource whose object can be found from its arguments alone.
 *
 * <p>The agent and the controller call this before a create, and refuse to create what exists. If
 * the outcome of that create is lost, they call it again and adopt what they find.
 *
 * @param <S> the arguments
 * @param <R> the results
 */
public interface Findable<S, R> extends Resource<S, R> {
  /**
   * Returns the results of the object that {@code create} would make, or empty if there is none.
   */
  Optional<R> find(S spec, Context context) throws Exception;
}
