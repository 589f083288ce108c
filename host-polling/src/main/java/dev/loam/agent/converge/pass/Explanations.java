package dev.loam.agent.converge.pass;

import dev.loam.agent.converge.work.Novelty;
import dev.loam.agent.converge.work.Task;
import dev.loam.agent.state.AuditEntry;
import dev.loam.engine.redaction.Redactor;
import dev.loam.reconciler.change.Cause;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.ChangeText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Says, for the audit log, what has led to a change. */
final class Explanations {
  /** The log keeps 100,000 entries, so one has only so many characters of values. */
  private static final int LONGEST_DIFF = 8000;

  private Explanations() {}

  static AuditEntry.Why of(
      Change change, Task.Converge task, Novelty novelty, String approver, Set<String> secrets) {
    String cause =
        change.cause() == Cause.DRIFT
                && novelty.source() == Novelty.Source.ITSELF
                && !approver.isEmpty()
            ? "edit"
            : cause(change, task);
    List<String> diff = new ArrayList<>();
    int room = LONGEST_DIFF;
    for (String line :
        change.action() == Change.Action.FORGET
            ? List.<String>of()
            : ChangeText.lines(change.withoutResults())) {
      room -= line.length();
      diff.add(room < 0 ? "..." : Redactor.redact(line, secrets));
      if (room < 0) {
        break;
      }
    }
    return new AuditEntry.Why(
        cause, cause.equals("edit") ? task.revision().commit().get() : "", approver, diff);
  }

  private static String cause(Change change, Task.Converge task) {
    return switch (change.cause()) {
      // An argument also changes when a repair gives what it refers to another value.
      case EDIT, TRIGGER ->
          task.clearance().filter(cleared -> !cleared.inEdit()).isPresent() ? "drift" : "edit";
      case REMOVAL, RESTORE -> "edit";
      default -> change.cause().name().toLowerCase(Locale.ROOT);
    };
  }
}
