package dev.loam.agent.converge;

import static java.util.Objects.requireNonNull;

import dev.loam.reconciler.Change;
import dev.loam.reconciler.Phase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Finds what to read again after a delete, which may have taken what another resource had just made
 * under the same name.
 */
final class Rechecks {
  private final Map<String, Set<Node>> creatorsByType = new HashMap<>();
  private final Map<String, Set<Node>> deletersByType = new TreeMap<>();

  void note(Node node, Change.Action action) {
    if (action == Change.Action.DELETE || action == Change.Action.REPLACE) {
      deletersByType.computeIfAbsent(node.type, any -> new HashSet<>()).add(node);
    }
    Set<Node> creators = creatorsByType.computeIfAbsent(node.type, any -> new LinkedHashSet<>());
    if (action == Change.Action.CREATE || action == Change.Action.REPLACE) {
      creators.add(node);
    }
  }

  /**
   * Returns the nodes that made an object before another of their type deleted one, each only once.
   */
  List<Node> take() {
    List<Node> exposed = new ArrayList<>();
    deletersByType.forEach(
        (type, deleters) ->
            requireNonNull(creatorsByType.get(type))
                .removeIf(
                    node ->
                        node.dropped
                            || (node.status().phase() == Phase.OK
                                && deleters.stream().anyMatch(other -> other != node)
                                && exposed.add(node))));
    deletersByType.clear();
    return exposed;
  }
}
