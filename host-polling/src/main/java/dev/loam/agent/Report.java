package dev.loam.agent;

import java.util.Collections;
import java.util.Map;

/** The outcome of one plan, apply or destroy. */
public final class Report {
  private final Map<String, String> changes;
  private final Map<String, String> problems;

  Report(Map<String, String> changes, Map<String, String> problems) {
    this.changes = Collections.unmodifiableMap(changes);
    this.problems = Collections.unmodifiableMap(problems);
  }

  /**
   * Returns what was done or planned, by address, as a verb such as "create", "update" or
   * "replace".
   */
  public Map<String, String> changes() {
    return changes;
  }

  /** Returns why each resource that did not converge did not, by address. */
  public Map<String, String> problems() {
    return problems;
  }

  @Override
  public String toString() {
    return "Report[changes=" + changes + ", problems=" + problems + "]";
  }
}
