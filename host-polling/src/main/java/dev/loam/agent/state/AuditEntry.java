package dev.loam.agent.state;

import dev.loam.agent.store.Table;
import dev.loam.agent.store.Write;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * One entry of the audit log. What is not known is empty.
 *
 * @param who the database role or the user
 */
public record AuditEntry(String at, String address, String event, String who, Why why) {
  /**
   * What led to a change.
   *
   * @param cause such as "edit" or "drift"
   * @param commit the Git commit of an edit
   * @param diff the values before and after, as a plan shows them
   */
  public record Why(String cause, String commit, String approvedBy, List<String> diff) {
    public Why withoutDiff() {
      return new Why(cause, commit, approvedBy, List.of());
    }

    Write addTo(Write entry) {
      return entry
          .and("cause", cause)
          .and("git_commit", commit)
          .and("approved_by", approvedBy)
          .and("diff", String.join("\n", diff));
    }
  }

  static AuditEntry of(Map<String, String> row) {
    UnaryOperator<String> column = name -> row.getOrDefault(name, "");
    return new AuditEntry(
        column.apply("at"),
        column.apply("address"),
        column.apply("event"),
        column.apply("who"),
        new Why(
            column.apply("cause"),
            column.apply("git_commit"),
            column.apply("approved_by"),
            column.apply("diff").lines().toList()));
  }

  /** Returns the write of an entry, to which the store adds who makes it and when. */
  static Write write(String address, String event) {
    return Write.insert(Table.AUDIT, address, event);
  }
}
