package dev.loam.api;

/**
 * A resource that can change in place.
 *
 * @param <S> the arguments
 * @param <R> the results
 */
public interface Updatable<S, R> extends Resource<S, R> {
  /**
   * Brings the object from {@code prior} to {@code spec} and returns its results. If this throws,
   * the prior state or the last checkpoint is kept, so the next plan shows the change again.
   */
  R update(S spec, State<S, R> prior, Context context) throws Exception;
}
