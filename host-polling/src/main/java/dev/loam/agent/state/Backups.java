package dev.loam.agent.state;

import dev.loam.agent.store.Database;
import dev.loam.agent.store.Store;
import dev.loam.agent.store.Table;
import dev.loam.agent.store.Write;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.reconciler.record.RecordJson;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Copies a state to a file, and back into either kind of store. */
public final class Backups {
  private Backups() {}

  /** Writes a consistent copy to a file that does not exist yet. */
  public static void backUp(Store store, Path copy) {
    try (Database source = store.open()) {
      Store.writeFile(copy, contents(source, false, Set.of()));
    }
  }

  /**
   * Restores a state, which may be damaged or missing, and returns where the old one is kept. The
   * world has moved on since the copy was made, so its approvals are dropped, and its next plan
   * needs one.
   */
  public static Optional<Path> restore(Path copy, Store store) {
    if (!Files.isRegularFile(copy)) {
      throw Failure.of("Nothing restored", "There is no backup at " + copy + ".");
    }
    return store.restore(
        copy,
        new Store.Copier() {
          @Override
          public List<Write> backup(Database source) {
            return contents(source, false, Set.of());
          }

          @Override
          public List<Write> restored(Database backup, boolean toShared) {
            List<Write> writes =
                contents(
                    backup,
                    toShared,
                    Set.of(Table.APPROVALS, Table.APPROVED_STEPS, Table.STATUSES));
            writes.add(Write.put(Table.FACTS, "restored", ""));
            writes.add(AuditEntry.write("", "restored from " + copy));
            return writes;
          }
        });
  }

  private static List<Write> contents(Database source, boolean toShared, Set<Table> leftOut) {
    // A state of an early format has no key, and any other overwrites this one.
    List<Write> writes =
        new ArrayList<>(List.of(Write.put(Table.FACTS, "key", UUID.randomUUID().toString())));
    source.inSnapshot(
        () -> {
          Rows.readRecords(
              source,
              (address, json) ->
                  writes.add(
                      Rows.record(address, json, RecordJson.parse(json, address), toShared)));
          new StateView(source)
              .outputs()
              .forEach((name, output) -> writes.add(Rows.output(name, output, toShared)));
          for (Table table :
              EnumSet.complementOf(EnumSet.of(Table.RECORDS, Table.OUTPUTS, Table.INBOX))) {
            if (!leftOut.contains(table)) {
              source.read(table, row -> writes.add(copy(table, row)));
            }
          }
        });
    return writes;
  }

  private static Write copy(Table table, Map<String, String> row) {
    if (table != Table.AUDIT) {
      return new Write(Write.Kind.PUT, table, row);
    }
    // With every column, the entries stay in order, and none gets the name of whoever copies it.
    return Write.insert(
        table,
        table.columns().stream().map(column -> StateView.text(row, column)).toArray(String[]::new));
  }
}
