package dev.loam.agent.state;

import dev.loam.agent.store.Table;
import dev.loam.agent.store.Write;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** How each resource stands. A status is written soon, but never waited for. */
public final class Statuses {
  private final Map<String, Status> statuses;
  private final Journal journal;

  Statuses(Map<String, Status> stored, Journal journal) {
    statuses = new ConcurrentHashMap<>(stored);
    this.journal = journal;
  }

  /** Returns a live view of the statuses by address. */
  public Map<String, Status> all() {
    return Collections.unmodifiableMap(statuses);
  }

  /** Sets a resource's status, and returns whether it has changed. */
  public boolean set(String address, Status status) {
    boolean changed = !status.equals(statuses.put(address, status));
    if (changed) {
      write(address);
    }
    return changed;
  }

  /**
   * Queues the write under the map's lock for that address, so that the latest status is written
   * last.
   */
  private void write(String address) {
    statuses.computeIfPresent(
        address,
        (same, status) -> {
          journal.later(
              Write.put(
                  Table.STATUSES,
                  address,
                  status.phase().name(),
                  status.message(),
                  status.reason(),
                  status.token()));
          return status;
        });
  }

  /** Drops the status of something that is no longer there. */
  public void clear(String address) {
    statuses.remove(address);
    journal.later(Write.delete(Table.STATUSES, address));
  }

  /** Writes them all again, since a failed write may have lost some. */
  void writeAll() {
    statuses.keySet().forEach(this::write);
  }
}
