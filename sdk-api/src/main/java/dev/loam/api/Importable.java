package dev.loam.api;

import java.util.Optional;

/**
 * A resource whose existing objects can be brought under management.
 *
 * <p>The identity is a record whose members are named after attributes of the resource. As an
 * import id, users write its members in order with {@code /} between them. Several members can also
 * be written as a JSON object.
 *
 * @param <I> the identity
 * @param <S> the arguments
 * @param <R> the results
 */
public interface Importable<I, S, R> extends Resource<S, R> {
  /** Returns the whole object with this identity, or empty if there is none. */
  Optional<State<S, R>> load(I identity, Context context) throws Exception;
}
