package dev.loam.agent.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.agent.store.Database;
import dev.loam.agent.store.Table;
import dev.loam.agent.store.Write;
import dev.loam.engine.value.Json;
import dev.loam.reconciler.record.RecordJson;
import dev.loam.reconciler.record.ResourceRecord;
import java.util.function.BiConsumer;
import java.util.zip.CRC32;

/** The rows of records and outputs. In a shared store, each also has a column without secrets. */
final class Rows {
  private Rows() {}

  static Write record(String address, ResourceRecord record, boolean shared) {
    return record(address, RecordJson.print(record), record, shared);
  }

  static Write record(String address, String json, ResourceRecord record, boolean shared) {
    Write put = Write.put(Table.RECORDS, address, json, checksum(address, json));
    return shared ? put.and("summary", Summary.of(record).print()) : put;
  }

  /** Passes on each address, and its record as it is stored. */
  static void readRecords(Database database, BiConsumer<String, String> reader) {
    database.read(
        Table.RECORDS,
        row -> {
          String address = row.getOrDefault("address", "");
          String json = row.getOrDefault("record", "");
          // SQLite checks the structure of its pages, but not the bytes inside a row.
          if (!checksum(address, json).equals(row.get("checksum"))) {
            throw database.damaged("the record of " + address + " does not match its checksum");
          }
          reader.accept(address, json);
        });
  }

  private static String checksum(String address, String record) {
    CRC32 sum = new CRC32();
    sum.update((address + record).getBytes(UTF_8));
    return String.valueOf(sum.getValue());
  }

  static Write output(String name, StateView.OutputValue output, boolean shared) {
    String json = Json.print(output.value());
    Write put = Write.put(Table.OUTPUTS, name, json, output.sensitive() ? "1" : "0");
    return shared ? put.and("shown", output.sensitive() ? "null" : json) : put;
  }
}
