package dev.loam.agent.converge;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.state.State;
import dev.loam.agent.state.Status;
import dev.loam.engine.value.Durations;
import dev.loam.reconciler.Change;
import dev.loam.reconciler.Held;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Under {@code run}, makes each removal and replacement wait, since a half-saved file can still
 * parse.
 */
final class RemovalGuard {
  private final class Announcement {
    final String token;
    final String what;
    Instant since = clock.instant();
    Set<String> dependants = Set.of();
    boolean needsApproval;

    Announcement(String token, String what) {
      this.token = token;
      this.what = what;
    }
  }

  private final Settings settings;
  private final State state;
  private final Listener listener;
  private final InstantSource clock;
  private final Map<String, Announcement> announced = new LinkedHashMap<>();

  /** These announcements have yet to be found to be among too many. */
  private final Set<String> unheld = new LinkedHashSet<>();

  private boolean suspended;

  RemovalGuard(Settings settings, State state, Listener listener, InstantSource clock) {
    this.clock = clock;
    this.settings = settings;
    this.state = state;
    this.listener = listener;
  }

  /** Returns what users are told that a removal does to an object. */
  static String fate(Change.Action removal) {
    return removal == Change.Action.DELETE ? "destroyed" : "removed from the state";
  }

  /** Starts the wait for a change to one object, unless it has started. */
  void announce(String address, String token, String what) {
    announce(address, token, what, Set.of());
  }

  /**
   * Does the same for a replacement that takes some dependants along. It starts again if they gain
   * one.
   */
  void announce(String address, String token, String what, Set<String> dependants) {
    Announcement announcement = announced.get(address);
    if (announcement == null
        || !announcement.token.equals(token)
        || !announcement.dependants.containsAll(dependants)) {
      announcement = new Announcement(token, what);
      // What was held for approval stays so across a restart, however few are left.
      Status last = state.statuses().get(address);
      announcement.needsApproval =
          last != null && last.isHeld(Held.Reason.NEEDS_APPROVAL) && last.token().equals(token);
      announced.put(address, announcement);
      if (announcement.needsApproval) {
        unheld.remove(address);
      } else {
        unheld.add(address);
      }
      listener.notice(
          address
              + " is due to be "
              + what
              + " in "
              + Durations.print(settings.removalDelay())
              + ".");
    }
    announcement.dependants = dependants;
  }

  /**
   * Makes all that are waiting need approval if they are too many, and returns those for which that
   * is new.
   */
  List<String> holdIfTooMany() {
    int objects = 0;
    for (Announcement each : unheld.isEmpty() ? List.<Announcement>of() : announced.values()) {
      objects += state.approval(each.token).isEmpty() ? 1 + each.dependants.size() : 0;
      if (objects > settings.maxRemovals()) {
        List<String> newlyHeld = List.copyOf(unheld);
        newlyHeld.forEach(address -> requireNonNull(announced.get(address)).needsApproval = true);
        unheld.clear();
        return newlyHeld;
      }
    }
    return List.of();
  }

  /**
   * Returns the token of the change that has been announced for an address, if that may go ahead
   * now.
   */
  Optional<String> cleared(String address) {
    return Optional.ofNullable(announced.get(address))
        .filter(any -> hold(address).isEmpty())
        .map(announcement -> announcement.token);
  }

  /** Returns why an announced change cannot be made yet. */
  Optional<Held> hold(String address) {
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
    Duration left = Duration.between(clock.instant(), due);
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
  void suspend(boolean broken) {
    if (suspended && !broken) {
      announced.values().forEach(each -> each.since = clock.instant());
    }
    suspended = broken;
  }

  void withdraw(String address) {
    announced.remove(address);
    unheld.remove(address);
  }

  boolean isSuspended() {
    return suspended;
  }
}
