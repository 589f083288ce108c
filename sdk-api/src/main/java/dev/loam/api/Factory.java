package dev.loam.api;

/**
 * Makes one thing from another, and may fail. Usually a constructor reference.
 *
 * @param <A> what it is given
 * @param <T> what it makes
 */
@FunctionalInterface
public interface Factory<A, T> {
  /** Makes the thing. */
  T create(A from) throws Exception;
}
