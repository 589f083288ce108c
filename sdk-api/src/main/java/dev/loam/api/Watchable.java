package dev.loam.api;

/**
 * A resource that can tell when an object may have changed, so that the agent and the controller
 * repair it at once instead of at the next poll.
 *
 * @param <S> the arguments
 * @param <R> the results
 */
public interface Watchable<S, R> extends Resource<S, R> {
  /**
   * Starts watching and returns at once. Run {@code changed} from any thread, and when in doubt: it
   * only causes a read. Loam closes the result when the object changes or is no longer managed.
   */
  AutoCloseable watch(State<S, R> state, Runnable changed) throws Exception;
}
