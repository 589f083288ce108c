package dev.loam.agent.store;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The lease as the database has it, timed by the database's clock.
 *
 * @param holder a random id, or empty if the lease was given up
 * @param commits grows while the holder is alive
 * @param expired whether the holder has failed to renew it while the server was up
 */
record LeaseRow(String holder, String description, long commits, boolean expired) {
  static LeaseRow read(PostgresDatabase database, Duration lease) {
    List<LeaseRow> rows = new ArrayList<>();
    database.query(
        "SELECT holder, description, commits, greatest(expires, pg_postmaster_start_time() +"
            + " interval '"
            + lease.toMillis()
            + " ms') < clock_timestamp() FROM "
            + database.qualified("lease"),
        row ->
            rows.add(
                new LeaseRow(
                    row.getString(1), row.getString(2), row.getLong(3), row.getBoolean(4))));
    if (rows.size() != 1) {
      throw database.damaged("its table lease must have one row");
    }
    return rows.get(0);
  }

  /**
   * Returns the file that a holder keeps locked for as long as its process lives. A successor on
   * the same machine then need not wait for the lease, nor allow for a holder that is only frozen.
   */
  static Path signOfLife(String holder) {
    return Path.of(System.getProperty("java.io.tmpdir"), "loam-agent-" + holder + ".lock");
  }

  /** Returns whether it is certain that the last holder does nothing more. */
  boolean hasEnded() {
    try {
      return holder.isEmpty() || !StateLock.isTaken(signOfLife(holder));
    } catch (IOException onAnotherMachine) {
      return false;
    }
  }

  boolean isLive() {
    return !expired && !hasEnded();
  }
}
