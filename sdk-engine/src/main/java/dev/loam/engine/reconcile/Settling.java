package dev.loam.engine.reconcile;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.lifecycle.Diagnostic;
import java.util.Optional;

/**
 * Notices, across the passes of one resource, a change that is made again and again to no effect.
 */
public final class Settling {
  private String lastChange = "";

  /**
   * Returns why the resource will not settle, if so. Its host then leaves it until the next poll.
   */
  public synchronized Optional<String> after(Outcome outcome) {
    Change change = outcome.change();
    boolean repairs =
        change.action() == Change.Action.UPDATE || change.action() == Change.Action.REPLACE;
    boolean repeated = repairs && change.token().equals(lastChange);
    lastChange = change.token();
    if (!outcome.unsettled().isEmpty()) {
      return Optional.of(
          outcome.unsettled().stream().map(Diagnostic::detail).collect(joining(" ")));
    }
    String what = change.attributes().isEmpty() ? "It" : String.join(", ", change.attributes());
    return repeated
        ? Optional.of(
            what
                + " will not settle: the same difference was back after the last "
                + change.action().verb()
                + ".")
        : Optional.empty();
  }
}
