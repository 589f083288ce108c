package dev.loam.agent.state;

import dev.loam.agent.store.Table;
import dev.loam.agent.store.Write;
import dev.loam.reconciler.record.LateOutcome;
import dev.loam.reconciler.record.Policy;
import dev.loam.reconciler.record.RecordStore;
import dev.loam.reconciler.record.ResourceRecord;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** One resource's record in a {@link State}, for the length of one pass or command. */
public final class RecordSlot implements RecordStore {
  private final State state;
  private final String address;
  private Optional<AuditEntry.Why> why = Optional.empty();
  private String who = "";
  private UnaryOperator<Policy> allowed = UnaryOperator.identity();
  private boolean claimed;

  RecordSlot(State state, String address) {
    this.state = state;
    this.address = address;
  }

  /** Has the audit log name the person whose command this carries out, if that is not empty. */
  public RecordSlot onBehalfOf(String person) {
    who = person;
    return this;
  }

  /** Has the audit log say what led to the changes that follow. */
  public void explain(AuditEntry.Why reason) {
    why = Optional.of(reason);
  }

  /** Has each record be written with only as much of its policy as is allowed. */
  public void limitPolicy(UnaryOperator<Policy> limit) {
    allowed = limit;
  }

  @Override
  public Optional<ResourceRecord> load() {
    return state.record(address);
  }

  @Override
  public void claim(ResourceRecord given, String event) {
    ResourceRecord record = given.withPolicy(allowed.apply(given.policy()));
    state.checkLock();
    state.journal.write(audited(state.put(address, record), event, why));
    state.remember(address, record);
    if (!event.isEmpty()) {
      claimed = true;
      state.takeover.claimed(address);
    }
  }

  @Override
  public void save(ResourceRecord given, String event) {
    ResourceRecord record = given.withPolicy(allowed.apply(given.policy()));
    LateOutcome outcome = new LateOutcome(load(), record);
    state.remember(address, record);
    state.journal.keep(
        audited(state.put(address, record), event, why.map(AuditEntry.Why::withoutDiff)),
        claimed
            ? Optional.of(state.takeover.handingOver(address, outcome, event))
            : Optional.empty());
  }

  @Override
  public void delete(String event) {
    state.remember(address, null);
    state.takeover.removed(address);
    state.journal.keep(
        audited(Write.delete(Table.RECORDS, address), event, why.map(AuditEntry.Why::withoutDiff)),
        Optional.empty());
    state.journal.eraseSoon();
  }

  private List<Write> audited(Write write, String event, Optional<AuditEntry.Why> reason) {
    if (event.isEmpty()) {
      return List.of(write);
    }
    Write plain = AuditEntry.write(address, event);
    Write entry = reason.map(known -> known.addTo(plain)).orElse(plain);
    return List.of(write, who.isEmpty() ? entry : entry.and("who", who));
  }
}
