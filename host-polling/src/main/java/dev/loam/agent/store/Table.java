package dev.loam.agent.store;

import java.util.List;
import java.util.Locale;

/** The tables of a state. The first column is the key, except in the audit log. */
public enum Table {
  RECORDS("address", "record", "checksum"),
  STATUSES("address", "phase", "message", "reason", "token"),
  OUTPUTS("name", "value", "sensitive"),
  /** What holds for the state as a whole. */
  FACTS("name", "value"),
  AUDIT("address", "event", "cause", "git_commit", "approved_by", "diff", "who", "at"),
  APPROVALS("token", "address", "import_id", "expires", "who", "at"),
  /** The approval that was last used at each address, with its steps until they have been made. */
  APPROVED_STEPS("address", "token", "steps"),
  PAUSES("address", "who", "at"),
  /** The commands for a running agent. */
  INBOX("id", "verb", "address", "argument", "taken", "answer", "who", "at"),
  /** What an agent has done after another took over, for that one to record. */
  LATE_OUTCOMES("id", "term", "address", "base", "record", "event", "unmatched");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> columns;

  Table(String... columns) {
    this.columns = List.of(columns);
  }

  /** Returns the columns that both stores have. */
  public List<String> columns() {
    return columns;
  }

  String key() {
    return columns.get(0);
  }

  /** Returns whether the store notes who added each row, and when. */
  boolean isSigned() {
    return columns.contains("who");
  }

  String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
