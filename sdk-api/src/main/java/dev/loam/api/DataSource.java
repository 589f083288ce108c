package dev.loam.api;

/**
 * Something that can be looked up but is not managed.
 *
 * @param <S> the model of the arguments
 * @param <R> the model of the results
 */
public interface DataSource<S, R> {
  /** Looks it up, changing nothing. Throw if it does not exist. */
  R read(S spec, Context context) throws Exception;
}
