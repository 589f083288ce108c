package dev.loam.api;

/**
 * Something that exists for one Terraform run and is never stored, such as a short-lived login.
 *
 * @param <S> the model of the arguments
 * @param <R> the model of the results
 */
public interface Ephemeral<S, R> {
  /** Makes it and returns its results. */
  R open(S spec, Context context) throws Exception;

  /** Ends it. By default there is nothing to end. */
  default void close(State<S, R> opened, Context context) throws Exception {}
}
