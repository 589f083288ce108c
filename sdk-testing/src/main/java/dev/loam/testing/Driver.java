package dev.loam.testing;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.schema.Value;
import java.util.Locale;

/**
 * Takes one resource through a host. What the host reports as an error is thrown as a {@link
 * Failure}.
 */
interface Driver {
  record Plan(Planned planned, String text) {
    /** Reads a verb that the agent or the controller reports. */
    static Plan of(String action, Value diff) {
      return new Plan(
          action.endsWith("create")
              ? Planned.CREATE
              : Planned.valueOf(action.toUpperCase(Locale.ROOT)),
          diff.toString());
    }

    void expect(String name, Planned expected, String advice) {
      if (planned != expected) {
        throw new AssertionError(
            "The plan for %s should do %s, but would do %s:\n%s%s"
                .formatted(name, expected, planned, text, advice));
      }
    }
  }

  Plan NOTHING = new Plan(Planned.NOTHING, "");

  Value apply(Value arguments);

  Plan plan(Value arguments);

  /** Imports into this driver's empty state, and leaves the object alone afterwards. */
  Value load(String id, Value arguments);

  void destroy();
}
