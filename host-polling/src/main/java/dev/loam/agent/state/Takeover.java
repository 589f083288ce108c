package dev.loam.agent.state;

import dev.loam.agent.store.Lock;
import dev.loam.agent.store.Table;
import dev.loam.agent.store.Write;
import dev.loam.reconciler.record.LateOutcome;
import dev.loam.reconciler.record.RecordJson;
import dev.loam.reconciler.record.ResourceRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Deals with an earlier agent that lost its lease, and may only have been frozen. That agent can
 * write no record, so it leaves the outcome of each change that it had begun in a table. Whoever
 * leads then records it, by the rules of {@link LateOutcome}.
 */
public final class Takeover {
  /** An outcome that an earlier agent has left. */
  public record Late(String id, long term, String address, LateOutcome outcome, String event) {}

  private final State state;
  private final @Nullable Lock lock;

  /** The addresses at which this agent has begun a change, if there is an earlier one to mind. */
  private final Set<String> claimed = ConcurrentHashMap.newKeySet();

  private final AtomicLong saves = new AtomicLong();

  Takeover(State state, @Nullable Lock lock) {
    this.state = state;
    this.lock = lock;
  }

  void claimed(String address) {
    if (lock != null && lock.sinceTakeover().isPresent()) {
      claimed.add(address);
    }
  }

  void removed(String address) {
    claimed.remove(address);
  }

  /** Returns a number that is another for each agent that leads. */
  public long term() {
    return lock == null ? 0 : lock.term();
  }

  /**
   * Returns whether an earlier agent could still be at a change of an address that has this
   * timeout.
   */
  public boolean mayStillBeRunning(String address, Duration timeout) {
    return lock != null
        && !claimed.contains(address)
        && lock.sinceTakeover().filter(since -> since.compareTo(timeout) < 0).isPresent();
  }

  /** Returns what this agent writes in the place of an outcome, should it have been overtaken. */
  Supplier<Write> handingOver(String address, LateOutcome outcome, String event) {
    long term = term();
    long number = saves.incrementAndGet();
    return () ->
        Write.put(
            Table.LATE_OUTCOMES,
            String.format(Locale.ROOT, "%012d-%012d", term, number),
            String.valueOf(term),
            address,
            outcome.base().map(RecordJson::print).orElse(""),
            RecordJson.print(outcome.ours()),
            event);
  }

  /** Returns the outcomes that have yet to be recorded, oldest first. */
  public List<Late> waiting() {
    List<Late> found = new ArrayList<>();
    if (lock != null) {
      lock.database()
          .read(
              Table.LATE_OUTCOMES,
              row -> {
                if (!row.containsKey("unmatched")) {
                  found.add(parse(row));
                }
              });
    }
    found.sort(Comparator.comparing(Late::id));
    return found;
  }

  private static Late parse(Map<String, String> row) {
    String address = StateView.text(row, "address");
    return new Late(
        StateView.text(row, "id"),
        Long.parseLong(StateView.text(row, "term")),
        address,
        new LateOutcome(
            Optional.of(StateView.text(row, "base"))
                .filter(json -> !json.isEmpty())
                .map(json -> RecordJson.parse(json, address)),
            RecordJson.parse(StateView.text(row, "record"), address)),
        StateView.text(row, "event"));
  }

  /**
   * Records an outcome, whose record no task may be using, and returns a warning if there may be a
   * duplicate.
   */
  public Optional<String> settle(Late late) {
    String address = late.address();
    Optional<ResourceRecord> present = state.record(address);
    boolean claimedSince = claimed.contains(address) || late.term() + 1 != term();
    Write done = Write.delete(Table.LATE_OUTCOMES, late.id());
    switch (late.outcome().fate(present, claimedSince)) {
      case RECORD -> {
        ResourceRecord theirs = late.outcome().ours();
        ResourceRecord record =
            present
                .map(own -> theirs.withPolicy(own.policy().after(theirs.policy())))
                .orElse(theirs);
        String event =
            (late.event().isEmpty() ? "saved its progress" : late.event())
                + ", reported late by an earlier agent";
        state.journal.write(
            List.of(state.put(address, record), done, AuditEntry.write(address, event)));
        state.remember(address, record);
      }
      case KEEP_APART -> {
        String warning =
            "an earlier agent created it after its create had been settled otherwise, so check for"
                + " a duplicate. What it made is in the table late_outcomes, with the id "
                + late.id();
        state.journal.write(
            List.of(
                Write.update(Table.LATE_OUTCOMES, late.id(), "unmatched", "1"),
                AuditEntry.write(address, warning)));
        return Optional.of(address + ": " + warning + ".");
      }
      case DROP -> state.journal.write(List.of(done));
    }
    return Optional.empty();
  }
}
