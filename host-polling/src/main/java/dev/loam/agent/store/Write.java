package dev.loam.agent.store;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A change to a table.
 *
 * @param values by column. Those of a delete say which rows go.
 */
public record Write(Kind kind, Table table, Map<String, String> values) {
  /** What a write does. */
  public enum Kind {
    INSERT,
    /** Inserts a row, or overwrites the one with its key. */
    PUT,
    /** Sets some columns of the row with a key. */
    UPDATE,
    DELETE
  }

  /** Adds a row that has these values in its first columns. */
  public static Write insert(Table table, String... values) {
    return new Write(Kind.INSERT, table, row(table, values));
  }

  /** Does the same, in the place of any row with that key. */
  public static Write put(Table table, String... values) {
    return new Write(Kind.PUT, table, row(table, values));
  }

  public static Write update(Table table, String key, String column, String value) {
    return new Write(Kind.UPDATE, table, row(table, key)).and(column, value);
  }

  public static Write delete(Table table, String key) {
    return new Write(Kind.DELETE, table, row(table, key));
  }

  /** Empties a table. It must come before the commit's other writes to that table. */
  public static Write clear(Table table) {
    return new Write(Kind.DELETE, table, Map.of());
  }

  /** Returns this with one more column. */
  public Write and(String column, String value) {
    Map<String, String> more = new LinkedHashMap<>(values);
    more.put(column, value);
    return new Write(kind, table, more);
  }

  private static Map<String, String> row(Table table, String... values) {
    Map<String, String> row = new LinkedHashMap<>();
    for (int i = 0; i < values.length; i++) {
      row.put(table.columns().get(i), values[i]);
    }
    return row;
  }

  @Override
  public String toString() {
    return kind + " " + table;
  }
}
