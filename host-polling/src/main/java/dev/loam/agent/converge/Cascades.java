package dev.loam.agent.converge;

import dev.loam.engine.concurrent.Cancellation;
import dev.loam.reconciler.ResourceRecord;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The cascades that are under way. Those with the same dependants queue for them, and are let go
 * together when the dependants need no deleting. So a resource that refers to a thousand replaced
 * ones is not planned a thousand times.
 */
final class Cascades {
  /** What the cascades of one queue have in common. */
  private record Shared(List<Node> dependants, Cancellation revision) {}

  private final Nodes nodes;
  private final Timetable timetable;
  private final Map<Node, Cascade> byNode = new HashMap<>();
  private final Map<Shared, Set<Cascade>> queues = new LinkedHashMap<>();

  Cascades(Nodes nodes, Timetable timetable) {
    this.nodes = nodes;
    this.timetable = timetable;
  }

  Optional<Cascade> of(Node node) {
    return Optional.ofNullable(byNode.get(node));
  }

  boolean isEmpty() {
    return byNode.isEmpty();
  }

  void add(Cascade cascade) {
    byNode.put(cascade.node, cascade);
    queues
        .computeIfAbsent(
            new Shared(List.copyOf(cascade.dependants), cascade.revision.superseded()),
            any -> new LinkedHashSet<>())
        .add(cascade);
  }

  /** Starts the first cascade of each queue whose dependants are free. */
  void advance() {
    for (Iterator<Set<Cascade>> each = queues.values().iterator(); each.hasNext(); ) {
      Set<Cascade> queue = each.next();
      Cascade first = queue.iterator().next();
      if (first.dependants.stream().anyMatch(dependant -> dependant.busy)) {
        continue;
      }
      if (first.dependants.stream()
          .noneMatch(
              dependant ->
                  nodes.record(dependant).filter(ResourceRecord::holdsAnything).isPresent())) {
        queue.forEach(this::letGo);
        queue.clear();
      } else if (!first.awaitsAnInput(byNode.keySet())) {
        queue.remove(first);
        first.takeDependants(first.node.cascadesAlone ? List.of() : List.copyOf(queue));
        timetable.alone(first.node);
      }
      if (queue.isEmpty()) {
        each.remove();
      }
    }
  }

  /**
   * Lets go of the cascades that were planned together with one, since they delete no dependant.
   */
  void letGoWith(Cascade planned) {
    Set<Cascade> others = Set.copyOf(planned.others);
    queues.values().removeIf(queue -> queue.removeIf(others::contains) && queue.isEmpty());
    planned.others.forEach(this::letGo);
  }

  private void letGo(Cascade cascade) {
    Node node = cascade.node;
    node.harmlessToDependants = Optional.of(cascade);
    node.busy = false;
    nodes.set(node, Node.PENDING);
    end(node);
    nodes.release(List.of(node));
  }

  /** Ends a node's cascade, if it has one, and gives its dependants a pass. */
  void end(Node node) {
    Cascade cascade = byNode.remove(node);
    if (cascade != null) {
      cascade.end(nodes);
      nodes.release(cascade.dependants);
    }
  }
}
