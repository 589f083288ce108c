package dev.loam.agent.store;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Writes that differ only in their values, and so need one statement between them. */
record BulkWrite(Write.Kind kind, Table table, List<String> columns, List<List<String>> rows) {
  /**
   * Groups the writes of a commit, in the order of each group's first. A put or a delete makes any
   * earlier one of that row needless.
   */
  static Collection<BulkWrite> of(List<Write> writes) {
    Map<Object, Write> needed = new LinkedHashMap<>();
    for (Write write : writes) {
      boolean settlesRow =
          write.kind() == Write.Kind.PUT
              || (write.kind() == Write.Kind.DELETE && write.values().size() == 1);
      Object row =
          settlesRow
              ? List.of(write.table(), requireNonNull(write.values().get(write.table().key())))
              : new Object();
      needed.remove(row);
      needed.put(row, write);
    }
    Map<List<Object>, BulkWrite> groups = new LinkedHashMap<>();
    for (Write write : needed.values()) {
      List<String> columns = List.copyOf(write.values().keySet());
      groups
          .computeIfAbsent(
              List.of(write.kind(), write.table(), columns),
              any -> new BulkWrite(write.kind(), write.table(), columns, new ArrayList<>()))
          .rows
          .add(List.copyOf(write.values().values()));
    }
    return groups.values();
  }

  /**
   * Returns the statement, which SQLite and PostgreSQL read alike.
   *
   * @param name the table's name
   * @param source a query for the rows, whose columns are {@code column1} and so on
   */
  String sql(String name, String source) {
    String names = String.join(", ", columns);
    String insert = "INSERT INTO " + name + " (" + names + ") " + source;
    return switch (kind) {
      case INSERT -> insert;
      case PUT ->
          insert
              + " ON CONFLICT ("
              + table.key()
              + ") DO UPDATE SET "
              + assignments(i -> "excluded." + columns.get(i));
      case UPDATE ->
          "UPDATE "
              + name
              + " SET "
              + assignments(i -> "given.column" + (i + 1))
              + " FROM ("
              + source
              + ") AS given WHERE "
              + table.key()
              + " = given.column1";
      case DELETE ->
          "DELETE FROM "
              + name
              + (columns.isEmpty() ? "" : " WHERE (" + names + ") IN (" + source + ")");
    };
  }

  private String assignments(IntFunction<String> value) {
    return IntStream.range(1, columns.size())
        .mapToObj(i -> columns.get(i) + " = " + value.apply(i))
        .collect(joining(", "));
  }

  @Override
  public String toString() {
    return kind + " " + table;
  }
}
