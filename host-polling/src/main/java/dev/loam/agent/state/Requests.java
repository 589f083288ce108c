package dev.loam.agent.state;

import dev.loam.agent.store.Database;
import dev.loam.agent.store.Table;
import dev.loam.agent.store.Write;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** What people write to a state, for a running agent or the next to act on. It needs no lock. */
public final class Requests {
  private final Database database;

  Requests(Database database) {
    this.database = database;
  }

  /** Records approvals, and returns when they expire. */
  public Instant approve(List<Approval> approvals, Duration life) {
    Instant expires = database.now().plus(life).truncatedTo(ChronoUnit.MILLIS);
    List<Write> writes = new ArrayList<>();
    for (Approval approval : approvals) {
      // An operator may not update a row, which would keep the name of whoever approved before.
      writes.add(Write.delete(Table.APPROVALS, approval.token()));
      writes.add(
          Write.insert(
              Table.APPROVALS,
              approval.token(),
              approval.address(),
              approval.importId(),
              Database.TIME.format(expires)));
      writes.add(AuditEntry.write(approval.address(), "approved " + approval.token()));
    }
    database.commit(writes);
    return expires;
  }

  /** Takes back an approval, or what is left of it. */
  public void withdraw(Approval approval) {
    database.commit(
        List.of(
            Write.delete(Table.APPROVALS, approval.token()),
            AuditEntry.write(approval.address(), "withdrew the approval " + approval.token())));
  }

  /** Pauses or resumes some addresses. */
  public void setPaused(Collection<String> addresses, boolean paused) {
    List<Write> writes = new ArrayList<>();
    for (String address : addresses) {
      writes.add(Write.delete(Table.PAUSES, address));
      if (paused) {
        writes.add(Write.insert(Table.PAUSES, address));
      }
      writes.add(AuditEntry.write(address, paused ? "paused" : "resumed"));
    }
    database.commit(writes);
  }
}
