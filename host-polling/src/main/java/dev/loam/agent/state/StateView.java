package dev.loam.agent.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.OwnerOnly;
import dev.loam.reconciler.change.Phase;
import dev.loam.reconciler.record.RecordJson;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.schema.Value;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** What anyone may do with a state file while an agent is using it: look, approve and back up. */
public final class StateView implements AutoCloseable {
  /** A published value. */
  public record OutputValue(Value value, boolean sensitive) {}

  /**
   * A person's answer to a hold.
   *
   * @param importId the object that an interrupted create made, or empty
   */
  public record Approval(String token, String address, String importId) {}

  /** One line of the audit log. */
  public record AuditEntry(String at, String address, String event) {}

  final Database database;

  /** Opens a state file that exists. */
  public StateView(Path file) {
    this(Database.open(file));
  }

  StateView(Database database) {
    this.database = database;
  }

  static long checksum(String address, String record) {
    CRC32 sum = new CRC32();
    sum.update((address + record).getBytes(UTF_8));
    return sum.getValue();
  }

  static Database.Write audit(String address, String event) {
    return Database.Write.of(
        "INSERT INTO audit (at, address, event) VALUES (?, ?, ?)",
        Instant.now().truncatedTo(ChronoUnit.MILLIS).toString(),
        address,
        event);
  }

  /** Returns every record by address. */
  public Map<String, ResourceRecord> records() {
    Map<String, ResourceRecord> records = new TreeMap<>();
    database.query(
        "SELECT address, record, checksum FROM records",
        row -> {
          String address = row.getString(1);
          String record = row.getString(2);
          // SQLite checks the structure of its pages, but not the bytes inside a row.
          if (checksum(address, record) != row.getLong(3)) {
            throw database.damaged("the record of " + address + " does not match its checksum");
          }
          records.put(address, RecordJson.parse(record, address));
        });
    return records;
  }

  /** Returns how each resource stood when an agent last looked. */
  public Map<String, Status> statuses() {
    Map<String, Status> statuses = new TreeMap<>();
    database.query(
        "SELECT address, phase, message, reason, token FROM statuses",
        row ->
            statuses.put(
                row.getString(1),
                new Status(
                    phase(row.getString(2)),
                    row.getString(3).intern(),
                    row.getString(4).intern(),
                    row.getString(5).intern())));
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
    Map<String, OutputValue> outputs = new TreeMap<>();
    database.query(
        "SELECT name, value, sensitive FROM outputs",
        row ->
            outputs.put(
                row.getString(1),
                new OutputValue(Json.parse(row.getString(2)), row.getBoolean(3))));
    return outputs;
  }

  /** Returns the approvals that have not been acted on, by token. */
  public Map<String, Approval> approvals() {
    Map<String, Approval> approvals = new HashMap<>();
    database.query(
        "SELECT token, address, import_id FROM approvals",
        row ->
            approvals.put(
                row.getString(1),
                new Approval(row.getString(1), row.getString(2), row.getString(3))));
    return approvals;
  }

  /** Returns what holds for the state as a whole, by name. */
  Map<String, String> facts() {
    Map<String, String> facts = new HashMap<>();
    if (database.format() >= 3) {
      database.query(
          "SELECT name, value FROM facts", row -> facts.put(row.getString(1), row.getString(2)));
    }
    return facts;
  }

  /** Passes on each address and its record as it is stored, in order. */
  public void storedRecords(BiConsumer<String, String> reader) {
    Map<String, String> texts = new TreeMap<>();
    database.query(
        "SELECT address, record FROM records",
        row -> texts.put(row.getString(1), row.getString(2)));
    texts.forEach(reader);
  }

  /** Passes on the audit log, oldest first. */
  public void auditLog(Consumer<AuditEntry> reader) {
    database.query(
        "SELECT at, address, event FROM audit ORDER BY id",
        row -> reader.accept(new AuditEntry(row.getString(1), row.getString(2), row.getString(3))));
  }

  /** Records approvals, for a running agent or the next to act on. */
  public void approve(List<Approval> approvals) {
    database.commit(
        approvals.stream()
            .flatMap(
                approval ->
                    Stream.of(
                        Database.Write.of(
                            "INSERT OR REPLACE INTO approvals VALUES (?, ?, ?)",
                            approval.token(),
                            approval.address(),
                            approval.importId()),
                        audit(
                            approval.address(), "approved by " + System.getProperty("user.name"))))
            .toList());
  }

  /** Writes a consistent copy to a file that does not exist yet. */
  public void backUp(Path backup) {
    try {
      OwnerOnly.create(backup);
      try {
        database.copyTo(backup);
      } catch (Failure e) {
        Files.delete(backup);
        throw e;
      }
    } catch (IOException e) {
      throw Failure.of(
          "Cannot back up the state",
          backup
              + (e instanceof FileAlreadyExistsException
                  ? " exists already; name a new file."
                  : " cannot be made: " + e));
    }
  }

  @Override
  public void close() {
    database.close();
  }
}
