package dev.loam.agent.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.reference.Address;
import dev.loam.agent.store.Lock;
import dev.loam.agent.store.Store;
import dev.loam.agent.store.Table;
import dev.loam.agent.store.Write;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.tfstate.TerraformState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The state of one agent, held in memory and written through. One that is only for planning writes
 * nothing.
 */
public final class State implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(State.class);
  private static final int AUDIT_ENTRIES_KEPT = 100_000;

  /** PostgreSQL cannot index a key that is much longer. */
  private static final int LONGEST_SHARED_ADDRESS = 2000;

  final Journal journal;
  final Takeover takeover;
  private final Map<String, ResourceRecord> records = new ConcurrentSkipListMap<>();
  private final Statuses statuses;
  private final Approvals approvals;
  private final Pauses pauses;
  private final @Nullable StateView view;
  private final @Nullable Lock lock;
  private Map<String, StateView.OutputValue> outputs = Map.of();
  private volatile Consumer<String> onWrite = address -> {};

  private State(@Nullable StateView view, @Nullable Lock lock) {
    this.view = view;
    this.lock = lock;
    journal = new Journal(lock);
    takeover = new Takeover(this, lock);
    if (view != null) {
      records.putAll(view.records());
      outputs = view.outputs();
    }
    statuses = new Statuses(view == null ? Map.of() : view.statuses(), journal);
    approvals = new Approvals(view, journal);
    pauses = new Pauses(view == null ? Map.of() : view.pauses());
  }

  /** Reads a state for planning. If there is none, the state is empty. */
  public static State forPlanning(Store store) {
    StateView view = store.exists() ? new StateView(store) : null;
    try {
      return new State(view, null);
    } catch (Failure e) {
      requireNonNull(view).close();
      throw e;
    }
  }

  /** Reads a state that this agent has locked, and takes over the lock. */
  public static State open(Lock lock) {
    try {
      StateView view = new StateView(lock.database());
      State state = new State(view, lock);
      lock.prepare();
      lock.onLostCommits(state::everything);
      state.approvals.migrated(view);
      state.journal.write(Inbox.reset(view.database));
      lock.tookOverFrom()
          .ifPresent(
              holder -> state.journal.later(AuditEntry.write("", "took over from " + holder)));
      state.takeover.waiting().forEach(late -> state.takeover.settle(late).ifPresent(LOG::warn));
      return state;
    } catch (Failure e) {
      lock.close();
      throw e;
    }
  }

  private List<Write> everything() {
    List<Write> writes = new ArrayList<>(List.of(Write.clear(Table.RECORDS)));
    records.forEach((address, record) -> writes.add(put(address, record)));
    statuses.writeAll();
    return writes;
  }

  /** Returns whether the state is on a server, where another agent can take over. */
  public boolean isShared() {
    return view != null && view.isShared();
  }

  /** Returns whether another agent has taken over, so that this one can change nothing more. */
  public boolean isOvertaken() {
    return lock != null && lock.isLost();
  }

  /** Refuses an address that the store cannot hold. */
  public void checkFits(String address) {
    if (isShared() && address.getBytes(UTF_8).length > LONGEST_SHARED_ADDRESS) {
      throw Failure.of(
          address.substring(0, 80) + "...",
          "In PostgreSQL, an address may have "
              + LONGEST_SHARED_ADDRESS
              + " bytes. Use a shorter key.");
    }
  }

  /** Returns a live view of the records by address. */
  public Map<String, ResourceRecord> records() {
    return Collections.unmodifiableMap(records);
  }

  /** Returns the record at an address. */
  public Optional<ResourceRecord> record(String address) {
    return Optional.ofNullable(records.get(address));
  }

  /** Returns how each resource stands. */
  public Statuses statuses() {
    return statuses;
  }

  /** Returns what people have approved. */
  public Approvals approvals() {
    return approvals;
  }

  /** Returns what people have paused. */
  public Pauses pauses() {
    return pauses;
  }

  /** Reads the pauses again, and returns whether they have changed. */
  public boolean refreshPauses() {
    return view != null && pauses.update(view.pauses());
  }

  /** Returns what there is to know of an earlier agent that lost its lease. */
  public Takeover takeover() {
    return takeover;
  }

  /** Returns where one resource's record is kept. */
  public RecordSlot store(String address) {
    return new RecordSlot(this, address);
  }

  /**
   * Gives records the new addresses that {@code moves} has for them, and mends the edges that lead
   * to them, all at once.
   */
  public void move(Map<String, String> moves) {
    Map<String, Set<String>> mends = new HashMap<>();
    moves.forEach(
        (from, to) -> {
          mends.put(from, Set.of(to));
          // What used all instances of a resource still uses one that has moved out of it.
          mends
              .computeIfAbsent(Address.all(from), all -> new HashSet<>(Set.of(all)))
              .add(Address.isKeyed(to) ? Address.all(to) : to);
        });
    Map<String, ResourceRecord> changed = new HashMap<>();
    records.forEach(
        (address, record) -> {
          Set<String> edges = record.policy().dependsOn();
          if (moves.containsKey(address) || edges.stream().anyMatch(mends::containsKey)) {
            Set<String> mended =
                edges.stream()
                    .flatMap(edge -> mends.getOrDefault(edge, Set.of(edge)).stream())
                    .collect(Collectors.toSet());
            String to = moves.getOrDefault(address, address);
            // What has moved in takes the place of a record that holds nothing.
            changed.merge(
                to,
                record.withPolicy(record.policy().dependingOn(mended)),
                (first, second) -> to.equals(address) ? first : second);
          }
        });
    List<Write> writes = new ArrayList<>();
    changed.forEach((address, record) -> writes.add(put(address, record)));
    List<StateView.Pause> added = new ArrayList<>();
    moves.forEach(
        (from, to) -> {
          writes.add(Write.delete(Table.RECORDS, from));
          writes.add(AuditEntry.write(to, "moved from " + from));
          pauses
              .of(from)
              .filter(any -> pauses.of(to).isEmpty())
              .ifPresent(
                  pause ->
                      added.add(
                          new StateView.Pause(
                              pause.address().equals(from) ? to : Pauses.resource(to),
                              pause.who(),
                              pause.at())));
        });
    added.forEach(
        pause -> writes.add(Write.put(Table.PAUSES, pause.address(), pause.who(), pause.at())));
    journal.write(writes);
    changed.forEach(this::remember);
    moves.keySet().forEach(from -> remember(from, null));
    pauses.add(added);
  }

  /** Adds records, all or none. */
  public void addAll(Map<String, ResourceRecord> added, String event) {
    journal.write(
        added.entrySet().stream()
            .flatMap(
                each ->
                    Stream.of(
                        put(each.getKey(), each.getValue()),
                        AuditEntry.write(each.getKey(), event)))
            .toList());
    added.forEach(this::remember);
  }

  /** Replaces records that no task is using, all or none, with no entry in the audit log. */
  public void replaceAll(Map<String, ResourceRecord> changed) {
    if (!changed.isEmpty()) {
      checkLock();
      journal.write(
          changed.entrySet().stream().map(each -> put(each.getKey(), each.getValue())).toList());
      changed.forEach(this::remember);
    }
  }

  /** Notes which Terraform state has been imported, so that its backend takes an export. */
  public void importedFrom(TerraformState origin) {
    if (!origin.lineage().isEmpty()) {
      journal.write(
          List.of(
              Write.put(Table.FACTS, "lineage", origin.lineage()),
              Write.put(Table.FACTS, "serial", String.valueOf(origin.serial()))));
    }
  }

  /** Drops all but the newest entries of the audit log. */
  public void pruneAuditLog() {
    if (lock != null) {
      lock.database().pruneAuditLog(AUDIT_ENTRIES_KEPT);
    }
  }

  /** Has {@code listener} told the address of each record that is written or removed. */
  public void onWrite(Consumer<String> listener) {
    onWrite = listener;
  }

  void remember(String address, @Nullable ResourceRecord record) {
    records.compute(address, (same, before) -> record);
    onWrite.accept(address);
  }

  /** Returns the commands with some verbs that have come since the last call. */
  public List<Instruction> takeInstructions(Set<Instruction.Verb> verbs) {
    return lock == null ? List.of() : Inbox.take(lock.database(), journal, verbs);
  }

  /** Answers a command, with the next write. */
  public void answer(Instruction instruction, Optional<String> refusal) {
    journal.later(Inbox.answer(instruction, refusal));
  }

  /** Returns the outputs by name. */
  public synchronized Map<String, StateView.OutputValue> outputs() {
    return outputs;
  }

  /** Replaces the outputs. */
  public synchronized void setOutputs(Map<String, StateView.OutputValue> latest) {
    if (!latest.equals(outputs)) {
      List<Write> writes = new ArrayList<>(List.of(Write.clear(Table.OUTPUTS)));
      latest.forEach((name, output) -> writes.add(Rows.output(name, output, isShared())));
      journal.write(writes);
      outputs = latest;
    }
  }

  /** Fails if it is known that the state cannot be written, as when its file has been removed. */
  public void checkLock() {
    if (lock != null) {
      lock.check();
    }
  }

  /** Writes what has been waiting, and returns whether the state can be written. */
  public boolean flush() {
    if (journal.hasFailedSinceLastAsked()) {
      statuses.writeAll();
    }
    return journal.flush().isEmpty() && journal.isHealthy();
  }

  Write put(String address, ResourceRecord record) {
    return Rows.record(address, record, isShared());
  }

  @Override
  public void close() {
    try (view;
        lock) {
      journal
          .finish(records.isEmpty())
          .ifPresent(
              unsaved -> {
                throw Failure.of(
                    "Some outcomes were not saved",
                    unsaved.getMessage()
                        + " Each create was recorded before it began, so the next run recovers it"
                        + " or asks.");
              });
    }
  }
}
