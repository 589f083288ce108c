package dev.loam.api;

/**
 * An operation that Terraform runs on request or on a resource's event, and that leaves no state.
 *
 * @param <S> the model of the arguments
 */
public interface Action<S> {
  /** Does the work. Users see what it passes to {@link Context#progress}. */
  void run(S spec, Context context) throws Exception;
}
