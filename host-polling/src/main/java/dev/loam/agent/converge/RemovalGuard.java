package dev.loam.agent.converge;

import dev.loam.agent.state.State;
import dev.loam.agent.state.Status;
import dev.loam.engine.value.Durations;
import dev.loam.reconciler.Change;
import dev.loam.reconciler.Held;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Under {@code run}, makes each removal and replacement wait, since a half-saved file can still
 * parse.
 */
final class RemovalGuard {
  private static final class Announcement {
    final String token;
    final String what;
    Instant since = Instant.now();
    int objects;
    boolean needsApproval;

    Announcement(String token, String what) {
      this.token = token;
      this.what = what;
    }
  }

  private final Settings settings;
  private final State state;
  private final Listener listener;
  private final Map<String, Announcement> announced = new HashMap<>();

  private boolean suspended;

  RemovalGuard(Settings settings, State state, Listener listener) {
    this.settings = settings;
    this.state = state;
    this.listener = listener;
  }

  /** Returns what users are told that a removal does to an object. */
  static String fate(Change.Action removal) {
    return removal == Change.Action.DELETE ? "destroyed" : "let go";
  }

  /** Starts the wait for a change to so many objects, unless it has started. */
  synchronized void announce(String address, String token, String what, int objects) {
    Announcement announcement = announced.get(address);
    if (announcement == null || !announcement.token.equals(token)) {
      announcement = new Announcement(token, what);
      // What was held for approval stays so across a restart, however few are left.
      Status last = state.statuses().get(address);
      announcement.needsApproval =
          last != null && last.isHeld(Held.Reason.NEEDS_APPROVAL) && last.token().equals(token);
      announced.put(address, announcement);
      listener.notice(
          address
              + " is due to be "
              + what
              + " in "
              + Durations.print(settings.removalDelay())
              + ".");
    }
    announcement.objects = objects;
  }

  /**
   * Makes all that are waiting need approval if they are too many, and returns those for which that
   * is new.
   */
  synchronized List<String> holdIfTooMany() {
    if (announced.values().stream()
            .filter(each -> state.approval(each.token).isEmpty())
            .mapToInt(each -> each.objects)
            .sum()
        <= settings.maxRemovals()) {
      return List.of();
    }
    List<String> newlyHeld =
        announced.entrySet().stream()
            .filter(entry -> !entry.getValue().needsApproval)
            .map(Map.Entry::getKey)
            .toList();
    announced.values().forEach(each -> each.needsApproval = true);
    return newlyHeld;
  }

  /** Returns why an announced change cannot be made yet. */
  synchronized Optional<Held> hold(String address) {
    Announcement announcement = announced.get(address);
    if (announcement == null || state.approval(announcement.token).isPresent()) {
      return Optional.empty();
    }
    if (announcement.needsApproval) {
      return Optional.of(
          Held.untilApproved(
              Held.Reason.NEEDS_APPROVAL,
              "It would be "
                  + announcement.what
                  + ", as one of more than "
                  + settings.maxRemovals()
                  + " at once. Approve that, or put the configuration back.",
              announcement.token));
    }
    if (suspended) {
      return Optional.of(
          Held.waiting(
              "It is not " + announcement.what + " while the configuration on disk is broken.",
              Duration.ofSeconds(1)));
    }
    Instant due = announcement.since.plus(settings.removalDelay());
    Duration left = Duration.between(Instant.now(), due);
    return left.isNegative()
        ? Optional.empty()
        : Optional.of(
            Held.waiting(
                "It will be "
                    + announcement.what
                    + " at "
                    + due.truncatedTo(ChronoUnit.SECONDS)
                    + " unless the configuration is put back.",
                left.plusMillis(5)));
  }

  /**
   * Stops the clock while the files are broken, since the last good version may have been half of
   * them.
   */
  synchronized void suspend(boolean broken) {
    if (suspended && !broken) {
      announced.values().forEach(each -> each.since = Instant.now());
    }
    suspended = broken;
  }

  synchronized void withdraw(String address) {
    announced.remove(address);
  }
}
