package dev.loam.agent.state;

import dev.loam.agent.store.Database;
import dev.loam.agent.store.Store;
import dev.loam.agent.store.Table;
import dev.loam.engine.value.Json;
import dev.loam.reconciler.change.Phase;
import dev.loam.reconciler.record.RecordJson;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.schema.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What anyone may read of a state while an agent is using it. */
public final class StateView implements AutoCloseable {
  /** A published value. */
  public record OutputValue(Value value, boolean sensitive) {}

  /**
   * A person's request that nothing be changed.
   *
   * @param address a resource or an instance, or {@link Pauses#EVERYTHING}
   */
  public record Pause(String address, String who, String at) {}

  final Database database;

  /** Opens a state that exists. */
  public StateView(Store store) {
    this(store.open());
  }

  StateView(Database database) {
    this.database = database;
  }

  /** Returns the ways to answer and steer the agent. */
  public Requests requests() {
    return new Requests(database);
  }

  /** Returns whether the state is on a server. */
  public boolean isShared() {
    return database.isShared();
  }

  /** Returns every record by address. */
  public Map<String, ResourceRecord> records() {
    Map<String, ResourceRecord> records = new TreeMap<>();
    Rows.readRecords(
        database, (address, json) -> records.put(address, RecordJson.parse(json, address)));
    return records;
  }

  /** Passes on each address and its record as it is stored, in order. */
  public void storedRecords(BiConsumer<String, String> reader) {
    Map<String, String> texts = new TreeMap<>();
    Rows.readRecords(database, texts::put);
    texts.forEach(reader);
  }

  /** Returns a summary of every record by address. An operator may read these. */
  public Map<String, Summary> summaries() {
    Map<String, Summary> summaries = new TreeMap<>();
    if (database.isShared()) {
      database.read(
          Table.RECORDS,
          List.of("address", "summary"),
          row -> summaries.put(text(row, "address"), Summary.parse(text(row, "summary"))));
    } else {
      records().forEach((address, record) -> summaries.put(address, Summary.of(record)));
    }
    return summaries;
  }

  /** Returns how each resource stood when an agent last looked. */
  public Map<String, Status> statuses() {
    Map<String, Status> statuses = new TreeMap<>();
    database.read(
        Table.STATUSES,
        row ->
            statuses.put(
                text(row, "address"),
                new Status(
                    phase(text(row, "phase")),
                    text(row, "message").intern(),
                    text(row, "reason").intern(),
                    text(row, "token").intern())));
    return statuses;
  }

  /** A later release may add phases. */
  private static Phase phase(String name) {
    return Stream.of(Phase.values())
        .filter(phase -> phase.name().equals(name))
        .findFirst()
        .orElse(Phase.PENDING);
  }

  /** Returns the outputs by name. */
  public Map<String, OutputValue> outputs() {
    return outputs("value");
  }

  /** Does the same, but may leave a sensitive one null. An operator may read these. */
  public Map<String, OutputValue> plainOutputs() {
    return outputs(database.isShared() ? "shown" : "value");
  }

  private Map<String, OutputValue> outputs(String column) {
    Map<String, OutputValue> outputs = new TreeMap<>();
    database.read(
        Table.OUTPUTS,
        List.of("name", column, "sensitive"),
        row ->
            outputs.put(
                text(row, "name"),
                new OutputValue(
                    Json.parse(text(row, column)), !text(row, "sensitive").equals("0"))));
    return outputs;
  }

  /** Returns the approvals that have not expired or been used up, by token. */
  public Map<String, Approval> approvals() {
    return approvals(expired -> {});
  }

  Map<String, Approval> approvals(Consumer<Approval> expired) {
    List<Approval> all = new ArrayList<>();
    database.read(Table.APPROVALS, row -> all.add(Approval.of(row)));
    Instant now = all.isEmpty() ? Instant.MIN : database.now();
    Map<String, Approval> live = new TreeMap<>();
    for (Approval approval : all) {
      if (approval.expires().isAfter(now)) {
        live.put(approval.token(), approval);
      } else {
        expired.accept(approval);
      }
    }
    return live;
  }

  /** Returns the pauses by address. */
  public Map<String, Pause> pauses() {
    Map<String, Pause> pauses = new TreeMap<>();
    database.read(
        Table.PAUSES,
        row ->
            pauses.put(
                text(row, "address"),
                new Pause(text(row, "address"), text(row, "who"), text(row, "at"))));
    return pauses;
  }

  /** Returns what holds for the state as a whole, by name. */
  Map<String, String> facts() {
    Map<String, String> facts = new HashMap<>();
    database.read(Table.FACTS, row -> facts.put(text(row, "name"), text(row, "value")));
    return facts;
  }

  /** What a Terraform backend knows a state by. */
  public record Lineage(String id, long serial) {}

  /** Returns that of the Terraform state that was last imported. */
  public Optional<Lineage> lineage() {
    Map<String, String> facts = facts();
    return Optional.ofNullable(facts.get("lineage"))
        .map(id -> new Lineage(id, Long.parseLong(facts.getOrDefault("serial", "0"))));
  }

  /** Passes on the audit log, oldest first. */
  public void auditLog(Consumer<AuditEntry> reader) {
    database.read(Table.AUDIT, row -> reader.accept(AuditEntry.of(row)));
  }

  static String text(Map<String, String> row, String column) {
    return row.getOrDefault(column, "");
  }

  @Override
  public void close() {
    database.close();
  }
}
