package dev.loam.agent.converge;

import dev.loam.agent.config.Block;
import dev.loam.agent.config.Config;
import dev.loam.agent.state.State;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.reconciler.Change;
import dev.loam.reconciler.ResourceRecord;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Brings the graph into line with a configuration. It runs under the graph's lock. */
final class Reload {
  private final Graph graph;
  private final Map<String, Node> nodes;
  private final State state;
  private final RemovalGuard removalGuard;

  Reload(Graph graph, Map<String, Node> nodes) {
    this.graph = graph;
    this.nodes = nodes;
    state = graph.state;
    removalGuard = graph.removalGuard;
  }

  /**
   * Puts a configuration in force and gives a pass to whatever it changes, unless a move has to
   * wait for a running pass.
   */
  boolean load(Config next) {
    checkReadWhole(next);
    if (!move(next.moves())) {
      return false;
    }
    graph.config = next;
    graph.imports =
        next.blocks().values().stream()
            .filter(block -> block.importId().isPresent() && !block.options().noop())
            .toList();
    removalGuard.suspend(false);
    Set<Node> changed = new LinkedHashSet<>();
    next.blocks()
        .forEach(
            (address, block) -> {
              Node node = nodes.computeIfAbsent(address, any -> new Node(address, block.type()));
              if (node.block.filter(block::saysSameAs).isEmpty()) {
                changed.add(node);
                removalGuard.withdraw(address);
              }
              node.block = Optional.of(block);
            });
    state
        .records()
        .forEach(
            (address, record) ->
                nodes.computeIfAbsent(address, any -> new Node(address, record.type())));
    for (Node node : nodes.values()) {
      if (!next.blocks().containsKey(node.address)) {
        node.block = Optional.empty();
        changed.add(node);
        graph
            .record(node)
            .filter(record -> graph.mode == Mode.RUN && record.removal() != Change.Action.NONE)
            .ifPresent(record -> announceRemoval(node, record));
      }
    }
    List.copyOf(state.statuses().keySet()).stream()
        .filter(address -> !nodes.containsKey(address))
        .forEach(state::clearStatus);
    Stream.concat(next.blocks().values().stream(), next.unwanted().values().stream())
        .forEach(this::takeLifecycle);
    // A failure must not leave half of a configuration in force. Each tick tries again, and warns.
    var unused = graph.protections.recordWhatCan();
    new Wiring(nodes, next, state.records()).connect();
    removalGuard.holdIfTooMany();
    // What was blocked or held may not be so under the new edges.
    nodes.values().stream()
        .filter(
            node ->
                !node.isDone() && !node.busy && !(node.isReady() && graph.scheduler.isDue(node)))
        .forEach(changed::add);
    changed.forEach(graph::markPending);
    // Under the scheduler's lock, so that those that can batch start together.
    synchronized (graph.scheduler) {
      graph.release(changed);
    }
    graph.started = true;
    return true;
  }

  /** Refuses to take a resource as removed when its file may only have been cut short. */
  private void checkReadWhole(Config next) {

    state
        .records()
        .forEach(
            (address, record) -> {
              Config.Gap gap = next.gapFor(record.policy().file()).orElse(null);
              if (gap != null
                  && record.removal() != Change.Action.NONE
                  && !next.blocks().containsKey(address)
                  && !next.moves().containsKey(address)) {
                throw gap.place()
                    .mistake(
                        gap.problem()
                            + ", so it may have been cut short. Nothing was changed, and "
                            + address
                            + " is not taken as removed. If it is to go, write "
                            + gap.remedy());
              }
            });
  }

  private void takeLifecycle(Block block) {
    graph
        .node(block.address())
        .ifPresent(
            node -> {
              node.options = block.options();
              graph.protections.ask(node, block.policy());
            });
  }

  private void announceRemoval(Node node, ResourceRecord record) {
    if (!record.policy().protect() || record.removal() != Change.Action.DELETE) {
      removalGuard.announce(
          node.address, record.removalToken(), RemovalGuard.fate(record.removal()), 1);
    }
  }

  private boolean move(Map<String, String> moves) {
    Map<String, String> due = new LinkedHashMap<>();
    for (String from : moves.keySet()) {
      String to = from;
      for (int hops = 0; moves.containsKey(to) && hops <= moves.size(); hops++) {
        to = moves.get(to);
      }
      if (graph.node(from).isPresent()
          && Stream.of(from, to)
              .flatMap(address -> graph.node(address).stream())
              .anyMatch(node -> node.busy)) {
        return false;
      }
      if (state.records().containsKey(from)) {
        if (moves.containsKey(to)
            || due.containsValue(to)
            || Optional.ofNullable(state.records().get(to))
                .filter(ResourceRecord::holdsAnything)
                .isPresent()) {
          throw Failure.of(
              "Cannot move " + from,
              to
                  + " already has an object, or the moves form a cycle. Forget one of the two, or"
                  + " remove the move.");
        }
        due.put(from, to);
      }
    }
    due.forEach(
        (from, to) -> {
          state.move(from, to);
          graph.listener.moved(from, to);
          graph.node(from).ifPresent(graph::drop);
        });
    return true;
  }
}
