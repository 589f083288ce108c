package dev.loam.reconciler.change;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.concurrent.Backoff;
import dev.loam.schema.Diagnostic;
import java.time.Duration;
import java.util.Optional;

/**
 * Notices, across the passes of one resource, a change that is made again and again to no effect.
 */
public final class PerpetualDiff {
  private static final Duration EVENT_DELAY = Duration.ofMillis(50);

  private String lastChange = "";
  private int changesInARow;

  /**
   * Returns how soon to answer a provider's event. One that each repair sets off again is answered
   * ever more slowly.
   */
  public synchronized Duration eventDelay(Duration poll) {
    return new Backoff(EVENT_DELAY, poll).after(Math.max(1, changesInARow));
  }

  /**
   * Returns why the resource will not settle, if so. Its host then leaves it until the next poll.
   */
  public synchronized Optional<String> after(Outcome outcome) {
    Change change = outcome.change();
    boolean repairs =
        change.action() == Change.Action.UPDATE || change.action() == Change.Action.REPLACE;
    String made = repairs ? change.withoutObject().digest() : "";
    boolean repeated = repairs && made.equals(lastChange);
    lastChange = made;
    changesInARow = change.action() == Change.Action.NONE ? 0 : changesInARow + 1;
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
                + ". Write the value as the API stores it, ignore changes to it, or stop whatever"
                + " else is changing it.")
        : Optional.empty();
  }
}
