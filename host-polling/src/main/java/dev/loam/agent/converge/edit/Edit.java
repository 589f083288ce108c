package dev.loam.agent.converge.edit;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.reference.Address;
import dev.loam.agent.converge.node.Node;
import dev.loam.agent.converge.node.Proposal;
import dev.loam.agent.converge.work.Settings;
import dev.loam.agent.converge.work.Task;
import dev.loam.agent.converge.work.Workers;
import dev.loam.engine.value.Durations;
import dev.loam.reconciler.change.Cause;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.change.ResourcePlan;
import dev.loam.reconciler.record.ResourceRecord;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * All that the configuration asks for beyond what was last applied, however many saves that took.
 * Its destructive steps share one limit and, under {@code run}, one delay. Drift repairs and
 * renewals are no part of it.
 */
public final class Edit {
  private record Announcement(ResourcePlan plan, Instant since) {}

  private final Workers workers;
  private final Settings settings;
  private final InstantSource clock;
  private final Map<Node, Announcement> announced = new HashMap<>();

  /**
   * The addresses at which this edit has already destroyed something without approval. They count
   * against its limit.
   */
  private final Set<String> spent = new HashSet<>();

  private boolean suspended;

  public Edit(Workers workers, Settings settings, InstantSource clock) {
    this.workers = workers;
    this.settings = settings;
    this.clock = clock;
  }

  /** Returns whether a node's plan stands or falls with the others of the edit. */
  public static boolean includes(Node node) {
    return node.proposal().filter(Proposal::inEdit).isPresent()
        && (node.isRemoved()
            || node.plan().steps().stream()
                .anyMatch(step -> step.isDestructive() && step.action() != Change.Action.RETIRE));
  }

  /** Returns whether a plan counts against the limit. */
  static boolean counts(ResourcePlan plan) {
    return plan.steps().stream()
        .filter(step -> step.isDestructive() && step.action() != Change.Action.RETIRE)
        .filter(step -> step.cause() != Cause.FAILED_CREATE)
        .anyMatch(step -> step.action() == Change.Action.DELETE || !plan.safeToRecreate());
  }

  /**
   * Returns whether the edit may have a destructive or a refused step for a node that has no plan.
   */
  boolean mayTouch(Node node, Config config) {
    if (node.isRemoved() || Address.isCollection(node.address)) {
      return true;
    }
    // A policy may yet refuse even a create, and then the edit destroys nothing.
    return !node.triedHarmless
        && !node.block.orElseThrow().isData()
        && !node.options.noop()
        && (workers.state.record(node.address).flatMap(ResourceRecord::current).isPresent()
            || workers.rules.cover(node.type))
        && workers.isEdited(node.block.orElseThrow(), config);
  }

  /** Returns the hold of some plans that nobody has approved, if they destroy too much. */
  Optional<Hold> overLimit(List<Node> unapproved) {
    Set<String> losers = new HashSet<>(spent);
    unapproved.stream()
        .filter(node -> counts(node.plan()))
        .forEach(node -> losers.add(node.address));
    if (losers.size() <= settings.maxRemovals() || losers.size() == spent.size()) {
      return Optional.empty();
    }
    String why =
        "This edit would destroy "
            + losers.size()
            + (losers.size() == 1 ? " object, or data in it" : " objects, or data in them")
            + (settings.maxRemovals() == 0
                ? ""
                : ", which is more than " + settings.maxRemovals() + " (--max-removals)")
            + ". Approve that, or put the configuration back.";
    return Optional.of(
        Hold.approvable(
            Held.Reason.NEEDS_APPROVAL, why, unapproved, workers.state.approvals().key()));
  }

  /** Notes that a destructive step has begun. */
  public void begun(String address, Task.Clearance cleared) {
    if (!cleared.approved() && counts(cleared.plan())) {
      spent.add(address);
    }
  }

  /**
   * Announces some plans, since a half-saved file can still parse. Returns when the delay ends, or
   * empty if every plan was made after that and may start.
   */
  Optional<Instant> announce(List<Node> unapproved) {
    Instant due = Instant.MIN;
    for (Node node : unapproved) {
      Announcement last = announced.get(node);
      if (last == null || !node.plan().isWithin(last.plan())) {
        last = new Announcement(node.plan(), clock.instant());
        announced.put(node, last);
        workers.listener.notice(
            node.address
                + " is due to be "
                + fate(node.plan())
                + " in "
                + Durations.print(settings.removalDelay())
                + ".");
      }
      due = Collections.max(List.of(due, last.since().plus(settings.removalDelay())));
    }
    return Optional.of(due)
        .filter(any -> !settings.removalDelay().isZero())
        .filter(
            end ->
                unapproved.stream()
                    .anyMatch(node -> node.proposal().orElseThrow().at().isBefore(end)));
  }

  /** Returns what users are told that a plan does to an object. */
  static String fate(ResourcePlan plan) {
    return plan.has(Change.Action.REPLACE)
        ? "replaced"
        : plan.has(Change.Action.DELETE)
            ? "destroyed"
            : plan.has(Change.Action.UPDATE)
                ? "updated, with a loss of data,"
                : "removed from the state";
  }

  /** Calls off a node's announcement, since its plan has been made or is no longer asked for. */
  public void withdraw(Node node) {
    announced.remove(node);
  }

  /** Starts the count again, since nothing is left of the edit. */
  public void end() {
    spent.clear();
  }

  /**
   * Stops the edit while the files are broken, since the last good version may have been half of
   * them. Its delay then starts again.
   */
  public void suspend(boolean broken) {
    if (suspended && !broken) {
      announced.clear();
    }
    suspended = broken;
  }

  public boolean isSuspended() {
    return suspended;
  }
}
