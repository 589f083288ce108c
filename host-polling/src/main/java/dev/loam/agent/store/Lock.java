package dev.loam.agent.store;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The sole right to write a state's records: the lock on a file, or the lease in a database. */
public sealed interface Lock extends AutoCloseable permits SqliteLock, Lease {
  /** Returns the state, which closes with this. */
  Database database();

  /** Readies the state for commits. Until then, a state that is refused has not been touched. */
  default void prepare() {}

  /** Makes all of the writes durable, or none. It fails if another agent has taken over. */
  void commit(List<Write> writes);

  /** Fails if it is known that a commit would be lost or refused. */
  void check();

  /** Returns whether another agent has taken over. */
  default boolean isLost() {
    return false;
  }

  /** Returns a number that is one more for each agent that takes a lease, or zero for a file. */
  default long term() {
    return 0;
  }

  /** Returns how long ago the lease was last taken from an agent that may only have been frozen. */
  default Optional<Duration> sinceTakeover() {
    return Optional.empty();
  }

  /** Returns a description of the agent before this one, unless that gave up the lease. */
  default Optional<String> tookOverFrom() {
    return Optional.empty();
  }

  /** Says what to write if the database has lost commits, as in a failover to a lagging replica. */
  default void onLostCommits(Supplier<List<Write>> everything) {}

  /**
   * Removes what deleted records have left behind, where the store allows that.
   *
   * @param thoroughly whether to rewrite everything
   * @return false if some is left, so that this must be done again
   */
  default boolean erase(boolean thoroughly) {
    return true;
  }

  @Override
  void close();
}
