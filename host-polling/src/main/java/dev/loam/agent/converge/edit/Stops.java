package dev.loam.agent.converge.edit;

import dev.loam.agent.converge.node.Node;
import dev.loam.agent.converge.node.Nodes;
import dev.loam.reconciler.change.Change;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The nodes whose plans cannot start because some other node's cannot, each with that cause. */
final class Stops {
  private final Nodes nodes;
  private final Handovers handovers;
  private final Map<Node, Node> causes = new LinkedHashMap<>();
  private final Set<String> walked = new HashSet<>();
  private final Set<List<Node>> sides = Collections.newSetFromMap(new IdentityHashMap<>());

  Stops(Nodes nodes, Handovers handovers) {
    this.nodes = nodes;
    this.handovers = handovers;
  }

  /** Stops some nodes for a cause, and with them every plan that waits for one of them. */
  Stops add(Collection<Node> stopped, Node cause) {
    Deque<Node> open = new ArrayDeque<>();
    stopped.stream().filter(node -> causes.putIfAbsent(node, cause) == null).forEach(open::add);
    while (!open.isEmpty()) {
      waitingFor(open.pop()).stream()
          .filter(node -> node.awaitsVerdict() && causes.putIfAbsent(node, cause) == null)
          .forEach(open::add);
    }
    return this;
  }

  /** Stops each of some nodes as its own cause, so that none is blamed on another. */
  void addEach(Map<Node, Node> stopped) {
    causes.putAll(stopped);
    stopped.forEach(
        (node, cause) ->
            add(waitingFor(node).stream().filter(Node::awaitsVerdict).toList(), cause));
  }

  private List<Node> waitingFor(Node node) {
    List<Node> found = new ArrayList<>(node.waiters);
    // An object is not deleted while another that uses it is stopped.
    if (node.proposal().isEmpty() || !node.plan().changes().isEmpty()) {
      for (Deque<Node> users = new ArrayDeque<>(List.of(node)); !users.isEmpty(); ) {
        for (Node used :
            nodes.usedBy(users.pop()).stream()
                .filter(walked::add)
                .flatMap(edge -> nodes.at(edge).stream())
                .toList()) {
          if (used.plan().has(Change.Action.REPLACE, Change.Action.DELETE, Change.Action.RETIRE)) {
            found.add(used);
          } else if (used.plan().changes().isEmpty()) {
            users.add(used);
          }
        }
      }
    }

    handovers.givenBy(node).stream()
        .map(Handovers.Handover::takers)
        .filter(sides::add)
        .forEach(found::addAll);
    // Nor is an object deleted if its name is still wanted, and could not be created again.
    handovers
        .takenBy(node)
        .filter(handover -> !handover.name().parts().isEmpty())
        .map(Handovers.Handover::givers)
        .filter(sides::add)
        .ifPresent(found::addAll);
    return found;
  }

  Optional<Node> causeOf(Node node) {
    return Optional.ofNullable(causes.get(node));
  }

  Set<Node> nodes() {
    return causes.keySet();
  }
}
