package dev.loam.agent.converge;

import dev.loam.agent.config.Block;
import dev.loam.agent.config.ProviderBlock;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.reconciler.Phase;
import dev.loam.reconciler.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Tells the scheduler when a node is due, and under which limits. */
final class Timetable {
  /** A watched resource is still polled, in case an event is lost, but this much less often. */
  private static final int WATCHED_POLL_FACTOR = 10;

  private final Graph graph;

  Timetable(Graph graph) {
    this.graph = graph;
  }

  /** Gives a node a pass after {@code delay}, ahead of polls. */
  void after(Node node, Duration delay) {
    graph.scheduler.change(node, lane(node), delay);
  }

  void answerEvent(Node node) {
    after(node, node.perpetualDiff.eventDelay(interval(node)));
  }

  void poll(Node node) {
    if (graph.mode == Mode.RUN) {
      graph.scheduler.poll(node, lane(node), interval(node));
    }
  }

  private Duration interval(Node node) {
    boolean watched = node.watch.isActive() && node.status.phase() == Phase.OK;
    return node.options
        .poll()
        .orElse(graph.settings.poll().multipliedBy(watched ? WATCHED_POLL_FACTOR : 1));
  }

  Scheduler.Lane lane(Node node) {
    List<Scheduler.Limit> limits = new ArrayList<>(node.options.semaphores());
    limits.add(new Scheduler.Limit("agent", graph.settings.parallelism()));
    ProviderBlock provider = graph.provider(node).orElse(null);
    if (provider == null) {
      return new Scheduler.Lane(limits, "");
    }
    // Passes that only queue for the rate limit would take the places of other providers' passes,
    // and of changes.
    limits.add(
        new Scheduler.Limit(
            "provider " + provider.name(),
            (int) Math.min(provider.parallelism(), Math.ceil(provider.rate()))));
    ResourceType type =
        node.block.filter(Block::isData).isPresent()
            ? null
            : provider.source().schema().resources().get(node.type);
    return new Scheduler.Lane(
        limits,
        type != null && type.can(ResourceType.Ability.BATCH) && node.options.batch()
            ? node.type
            : "");
  }
}
