package dev.loam.agent.state;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends writes to the journal. A state that is only for planning has none, and writes nothing. */
record Writer(@Nullable Journal journal) {
  /** Makes some writes now, all or none, or throws. */
  void write(List<Database.Write> writes) {
    write("", "", false, writes);
  }

  /** Does the same, with an entry in the audit log if {@code event} is not empty. */
  void write(String address, String event, boolean keepOnFailure, List<Database.Write> writes) {
    if (journal != null) {
      journal.write(
          event.isEmpty()
              ? writes
              : Stream.concat(writes.stream(), Stream.of(StateView.audit(address, event))).toList(),
          keepOnFailure);
    }
  }

  void later(Database.Write write) {
    if (journal != null) {
      journal.later(write);
    }
  }
}
