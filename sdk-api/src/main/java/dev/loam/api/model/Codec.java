package dev.loam.api.model;

/**
 * Converts between a type of the author's and one that Loam can store. Strings that decode to the
 * same thing are equivalent, and the user's spelling stays in state.
 *
 * @param <T> the author's type
 * @param <M> any type that a model's member may have
 */
public interface Codec<T, M> {
  /** Returns the stored form. */
  M encode(T value);

  /** Returns the value, or throws with a message that tells the user what is expected. */
  T decode(M stored) throws Exception;
}
