package dev.loam.reconciler.record;

import dev.loam.engine.diagnostic.Failure;
import java.util.Optional;

/**
 * Where a host keeps one resource's record. A write is durable when it returns, must work on an
 * interrupted thread, and throws {@link Failure} if it cannot be made. An event is a few words for
 * an audit log, or empty.
 */
public interface RecordStore {
  /** Returns the record, if there is one. */
  Optional<ResourceRecord> load();

  /**
   * Writes the record before a change is sent. It must fail if anyone else has written since {@link
   * #load}.
   */
  void claim(ResourceRecord record, String event);

  /** Writes the record. After a claim it holds the only copy of an outcome, so it must try hard. */
  void save(ResourceRecord record, String event);

  /** Removes the record. */
  void delete(String event);
}
