package dev.loam.agent.converge.graph;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.block.Block;
import dev.loam.agent.config.block.ProviderBlock;
import dev.loam.agent.converge.edit.Edit;
import dev.loam.agent.converge.node.Node;
import dev.loam.agent.converge.node.Nodes;
import dev.loam.agent.converge.node.Protections;
import dev.loam.agent.converge.node.Timetable;
import dev.loam.agent.converge.node.Wiring;
import dev.loam.agent.converge.work.Listener;
import dev.loam.agent.converge.work.Mode;
import dev.loam.agent.converge.work.Workers;
import dev.loam.agent.state.State;
import dev.loam.reconciler.record.Policy;
import dev.loam.reconciler.record.ResourceRecord;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Brings the nodes into line with a configuration. */
final class Reload {
  private final Mode mode;
  private final boolean reviewsEdits;
  private final State state;
  private final Listener listener;
  private final Nodes nodes;
  private final Timetable timetable;
  private final Edit edit;
  private final Protections protections;
  private boolean hasLoaded;

  Reload(Workers workers, Nodes nodes, Timetable timetable, Edit edit, Protections protections) {
    mode = workers.mode;
    reviewsEdits = workers.reviewsEdits();
    state = workers.state;
    listener = workers.listener;
    this.nodes = nodes;
    this.timetable = timetable;
    this.edit = edit;
    this.protections = protections;
  }

  /**
   * Puts a configuration in force and gives a pass to whatever it changes, unless a move has to
   * wait for a running task. No step stays cleared that has not begun.
   *
   * @param planAgain whether the plans that wait for a verdict are out of date too
   */
  boolean load(Config next, boolean planAgain) {
    new RemovalChecks(state).check(next);
    next.blocks().keySet().forEach(state::checkFits);
    List<Node> leftAlone =
        nodes.all().stream()
            .filter(
                node -> !next.blocks().containsKey(node.address) && !next.isRemoved(node.address))
            .toList();
    if (leftAlone.stream().anyMatch(node -> node.busy)
        || !new Mover(state, nodes, listener).move(next.moves())) {
      return false;
    }
    leftAlone.forEach(nodes::drop);
    followRemoved(next);
    edit.suspend(false);
    Set<Node> changed = takeBlocks(next);
    List.copyOf(state.statuses().all().keySet()).stream()
        .filter(
            address ->
                nodes.find(address).isEmpty()
                    && !(next.coverage().leavesAlone(address) && state.record(address).isPresent()))
        .forEach(state.statuses()::clear);
    Stream.concat(next.blocks().values().stream(), next.unwanted().values().stream())
        .forEach(
            block ->
                nodes
                    .find(block.address())
                    .ifPresent(
                        node -> {
                          node.options = block.options();
                          announce(node, block.policy());
                          protections.ask(node, allowed(node, block.policy()));
                        }));
    // A failure must not leave half of a configuration in force. Each tick tries again, and warns.
    var unused = protections.recordWhatCan();
    for (Node node : nodes.all()) {
      Optional<ProviderBlock> provider =
          node.block
              .map(Block::provider)
              .or(
                  () ->
                      nodes
                          .record(node)
                          .flatMap(record -> next.provider(record.origin().provider())));
      node.resourceType =
          provider
              .filter(any -> node.block.filter(Block::isData).isEmpty())
              .map(block -> block.source().schema().resources().get(node.type));
      node.lane = timetable.lane(node, provider);
    }
    Wiring.connect(nodes, next, state.records());
    // What was blocked or held may not be so under the new edges.
    nodes.all().stream()
        .filter(
            node ->
                !node.steps.isEmpty()
                    || (node.awaitsVerdict()
                        ? planAgain
                        : !node.isDone()
                            && !node.busy
                            && !(node.isReady() && timetable.scheduler.isDue(node))))
        .forEach(changed::add);
    changed.forEach(nodes::markPending);
    // After a restart the first look at what exists is routine, and must not keep edits waiting.
    nodes.release(
        changed,
        node ->
            mode == Mode.RUN
                && !hasLoaded
                && !node.isRemoved()
                && nodes.record(node).filter(ResourceRecord::hasHistory).isPresent());
    hasLoaded = true;
    return true;
  }

  /**
   * Shows a change of lifecycle settings in a plan. Without it, a pipeline would skip the apply
   * that records the change.
   */
  private void announce(Node node, Policy asked) {
    nodes
        .record(node)
        .filter(record -> mode == Mode.PLAN && !node.isRemoved() && record.holdsAnything())
        .map(ResourceRecord::policy)
        .map(stored -> stored.changesTo(asked).stream().map(change -> "~ " + change).toList())
        .filter(changes -> !changes.isEmpty())
        .ifPresent(changes -> listener.lifecycle(node.address, changes));
  }

  /** An edit that guards an object less is not recorded until it has been approved. */
  private Policy allowed(Node node, Policy asked) {
    return nodes
        .record(node)
        .filter(record -> reviewsEdits && record.holdsAnything())
        .map(record -> asked.noLooserThan(record.policy()))
        .orElse(asked);
  }

  /** Records what the configuration still says of each removed object, before that is planned. */
  private void followRemoved(Config next) {
    state
        .records()
        .forEach(
            (address, record) -> {
              if (next.isRemoved(address)) {
                Node node = nodes.add(address, record.type());
                Policy last = protections.unrecorded(node).orElse(record.policy());
                Policy asked = next.coverage().policyOfRemoved(address, last);
                if (!asked.equals(last)) {
                  protections.ask(node, asked);
                }
              }
            });
  }

  /** Gives each node its block, or none, and returns those that need a pass for that. */
  private Set<Node> takeBlocks(Config next) {
    Set<Node> changed = new LinkedHashSet<>();
    next.blocks()
        .forEach(
            (address, block) -> {
              Node node = nodes.add(address, block.type());
              if (node.block.filter(block::saysSameAs).isEmpty()) {
                changed.add(node);
                edit.withdraw(node);
                node.approved = Optional.empty();
              }
              node.block = Optional.of(block);
            });
    for (Node node : nodes.all()) {
      if (!next.blocks().containsKey(node.address)
          && (node.block.isPresent() || node.proposal().isEmpty())) {
        node.block = Optional.empty();
        changed.add(node);
      }
    }
    return changed;
  }
}
