package dev.loam.api;

import java.util.List;
import java.util.Optional;

/**
 * A resource that can serve many objects in one call, which the agent uses for objects that are due
 * together and do not depend on each other. Other hosts call the single methods.
 *
 * <p>Answer each item. If a method throws, that is the answer of each item that has none yet.
 *
 * @param <S> the arguments
 * @param <R> the results
 */
public interface Batchable<S, R> extends Resource<S, R> {
  /** Does the work of {@code read} for each item. */
  void readAll(List<Lookup<S, R>> lookups) throws Exception;

  /**
   * Does the work of {@code create}, {@code update} or {@code delete} for each item, in any order.
   */
  void applyAll(List<Change<S, R>> changes) throws Exception;

  /**
   * One object to read. Loam implements this interface, and may add methods.
   *
   * @param <S> the arguments
   * @param <R> the results
   */
  interface Lookup<S, R> {
    /** Returns the object as it was last known. */
    State<S, R> last();

    /** Returns this object's own context. */
    Context context();

    /** Answers with what {@code read} would return. */
    void found(Optional<State<S, R>> state);

    /** Answers with what {@code read} would throw. */
    void failed(Exception failure);
  }

  /**
   * One object to change. Loam implements this interface, and may add methods.
   *
   * @param <S> the arguments
   * @param <R> the results
   */
  interface Change<S, R> {
    /** Returns the object as it is; empty for a create. */
    Optional<State<S, R>> prior();

    /** Returns the arguments that it should have; empty for a delete. */
    Optional<S> spec();

    /** Returns this object's own context. */
    Context context();

    /** Answers a create or an update with its results. */
    void written(R status);

    /** Answers a delete. */
    void deleted();

    /** Answers with what the single method would throw. */
    void failed(Exception failure);
  }
}
