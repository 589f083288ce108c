package dev.loam.agent.state;

import static java.util.Objects.requireNonNull;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Json;
import dev.loam.reconciler.record.RecordJson;
import dev.loam.reconciler.record.RecordStore;
import dev.loam.reconciler.record.ResourceRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of one agent, held in memory and written through. One that is only for planning writes
 * nothing.
 */
public final class State implements AutoCloseable {
  private static final int AUDIT_ENTRIES_KEPT = 100_000;

  private final Map<String, ResourceRecord> records = new ConcurrentSkipListMap<>();
  private final Statuses statuses;
  private final Approvals approvals;
  private final Writer writer;
  private final @Nullable StateView view;
  private final @Nullable Journal journal;
  private final @Nullable StateLock lock;

  private Map<String, StateView.OutputValue> outputs = Map.of();

  private volatile Consumer<String> onWrite = address -> {};

  private State(@Nullable StateView view, @Nullable StateLock lock) {
    this.view = view;
    this.lock = lock;
    journal = view == null || lock == null ? null : new Journal(view.database);
    writer = new Writer(journal);
    try {
      if (view != null) {
        records.putAll(view.records());
        outputs = view.outputs();
      }
      statuses = new Statuses(view == null ? Map.of() : view.statuses(), writer);
      approvals = new Approvals(view, writer);
    } catch (Failure e) {
      requireNonNull(view).close();
      throw e;
    }
  }

  /** Reads a state file for planning. If there is none, the state is empty. */
  public static State forPlanning(Path file) {
    return new State(Files.exists(file) ? new StateView(file) : null, null);
  }

  /** Locks and opens a state file, and runs {@code onNew} before it starts a new one. */
  public static State open(Path file, Runnable onNew) {
    SqliteLibrary.load();
    if (Files.isRegularFile(file)) {
      Database.checkIsState(file);
    }
    return StateLock.locking(
        file,
        (real, lock) -> {
          if (!Files.exists(real)) {
            onNew.run();
            Database.create(real);
          }
          StateView view = new StateView(real);
          State state = new State(view, lock);
          try {
            view.database.migrate();
            state.approvals.migrated(view);
            view.database.commit(List.of(Inbox.CREATE, Database.Write.of("DELETE FROM inbox")));
            view.database.pragma("journal_mode = WAL");
            LogStamp.checkpoint(view.database, true);
            lock.guard(real);
            lock.guard(Database.log(real));
          } catch (IOException | Failure e) {
            view.close();
            throw e;
          }
          return state;
        });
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

  /** Returns where one resource's record is kept. */
  public RecordStore store(String address) {
    return new RecordStore() {
      @Override
      public Optional<ResourceRecord> load() {
        return Optional.ofNullable(records.get(address));
      }

      @Override
      public void claim(ResourceRecord record, String event) {
        checkLock();
        writer.write(address, event, false, List.of(put(address, record)));
        remember(address, record);
      }

      @Override
      public void save(ResourceRecord record, String event) {
        remember(address, record);
        writer.write(address, event, true, List.of(put(address, record)));
      }

      @Override
      public void delete(String event) {
        remember(address, null);
        writer.write(address, event, true, List.of(remove(address)));
        Optional.ofNullable(journal).ifPresent(Journal::eraseSoon);
      }
    };
  }

  /**
   * Gives records the new addresses that {@code moves} has for them, and mends the edges that lead
   * to them, all at once.
   */
  public void move(Map<String, String> moves) {
    Map<String, ResourceRecord> changed = new HashMap<>();
    records.forEach(
        (address, record) -> {
          Set<String> edges = record.policy().dependsOn();
          if (moves.containsKey(address) || edges.stream().anyMatch(moves::containsKey)) {
            Set<String> mended =
                edges.stream()
                    .map(edge -> moves.getOrDefault(edge, edge))
                    .collect(Collectors.toSet());
            String to = moves.getOrDefault(address, address);
            // What has moved in takes the place of a record that holds nothing.
            changed.merge(
                to,
                record.withPolicy(record.policy().dependingOn(mended)),
                (first, second) -> to.equals(address) ? first : second);
          }
        });
    List<Database.Write> writes = new ArrayList<>();
    changed.forEach((address, record) -> writes.add(put(address, record)));
    moves.forEach(
        (from, to) ->
            writes.addAll(List.of(remove(from), StateView.audit(to, "moved from " + from))));
    writer.write(writes);
    changed.forEach(this::remember);
    moves.keySet().forEach(from -> remember(from, null));
  }

  /** Adds records, all or none. */
  public void addAll(Map<String, ResourceRecord> added, String event) {
    writer.write(
        added.entrySet().stream()
            .flatMap(
                each ->
                    Stream.of(
                        put(each.getKey(), each.getValue()), StateView.audit(each.getKey(), event)))
            .toList());
    added.forEach(this::remember);
  }

  /** Drops all but the newest entries of the audit log, with the next write. */
  public void pruneAuditLog() {
    writer.later(
        Database.Write.of(
            "DELETE FROM audit WHERE id <= (SELECT max(id) FROM audit) - ?", AUDIT_ENTRIES_KEPT));
  }

  /** Has {@code listener} told the address of each record that is written or removed. */
  public void onWrite(Consumer<String> listener) {
    onWrite = listener;
  }

  private void remember(String address, @Nullable ResourceRecord record) {
    records.compute(address, (same, before) -> record);
    onWrite.accept(address);
  }

  /** Returns whether an agent is using a state file. */
  public static boolean isLocked(Path file) {
    return StateLock.isHeld(file);
  }

  /** Returns the commands that have come since the last call. */
  public List<Instruction> takeInstructions() {
    return view == null || journal == null ? List.of() : Inbox.take(view.database);
  }

  /** Answers a command, with the next write. */
  public void answer(Instruction instruction, Optional<String> refusal) {
    writer.later(Inbox.answer(instruction, refusal));
  }

  /** Returns the outputs by name. */
  public synchronized Map<String, StateView.OutputValue> outputs() {
    return outputs;
  }

  /** Replaces the outputs. */
  public synchronized void setOutputs(Map<String, StateView.OutputValue> latest) {
    if (!latest.equals(outputs)) {
      List<Database.Write> writes =
          new ArrayList<>(List.of(Database.Write.of("DELETE FROM outputs")));
      latest.forEach(
          (name, output) ->
              writes.add(
                  Database.Write.of(
                      "INSERT INTO outputs VALUES (?, ?, ?)",
                      name,
                      Json.print(output.value()),
                      output.sensitive())));
      writer.write(writes);
      outputs = latest;
    }
  }

  /** Fails if the state file or its lock has been removed or replaced. */
  public void checkLock() {
    if (lock != null) {
      lock.check();
    }
  }

  /** Writes what has been waiting, and returns whether the file can be written. */
  public boolean flush() {
    if (journal != null && journal.hasFailedSinceLastAsked()) {
      statuses.writeAll();
    }
    return journal == null || (journal.flush().isEmpty() && journal.isHealthy());
  }

  static Database.Write put(String address, ResourceRecord record) {
    String json = RecordJson.print(record);
    return Database.Write.of(
        "INSERT OR REPLACE INTO records VALUES (?, ?, ?)",
        address,
        json,
        StateView.checksum(address, json));
  }

  private static Database.Write remove(String address) {
    return Database.Write.of("DELETE FROM records WHERE address = ?", address);
  }

  @Override
  public void close() {
    try (lock;
        view) {
      Optional<Failure> unsaved = journal == null ? Optional.empty() : journal.flush();
      if (unsaved.isPresent()) {
        throw Failure.of(
            "Some outcomes were not saved",
            unsaved.get().getMessage()
                + " Each create was recorded before it began, so the next run recovers it or"
                + " asks.");
      }
      if (journal != null && records.isEmpty()) {
        journal.eraseAll();
      }
    } catch (IOException e) {
      throw Failure.of("Cannot unlock the state", e.toString());
    }
  }
}
