package dev.loam.api;

import java.util.stream.Stream;

/**
 * A resource whose objects {@code terraform query} can discover. It must also be {@link
 * Importable}.
 *
 * @param <Q> the model of the query's arguments; {@link None} if there are none
 * @param <S> the arguments
 * @param <R> the results
 */
public interface Listable<Q, S, R> extends Resource<S, R> {
  /**
   * Returns the objects that match. Loam takes as many as the user asked for and closes the stream.
   */
  Stream<State<S, R>> list(Q query, Context context) throws Exception;
}
