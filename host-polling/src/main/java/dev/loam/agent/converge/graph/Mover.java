package dev.loam.agent.converge.graph;

import dev.loam.agent.converge.node.Nodes;
import dev.loam.agent.converge.work.Listener;
import dev.loam.agent.state.State;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.reconciler.record.ResourceRecord;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Carries out the {@code moved} entries of a configuration. */
record Mover(State state, Nodes nodes, Listener listener) {
  /** Moves every record or none, and returns false if one must wait for a running task. */
  boolean move(Map<String, String> moves) {
    Map<String, String> due = new LinkedHashMap<>();
    Set<String> taken = new HashSet<>();
    for (String from : moves.keySet()) {
      String to = from;
      for (int hops = 0; moves.containsKey(to) && hops <= moves.size(); hops++) {
        to = moves.get(to);
      }
      if (nodes.find(from).isPresent()
          && Stream.of(from, to)
              .flatMap(address -> nodes.find(address).stream())
              .anyMatch(node -> node.busy)) {
        return false;
      }
      if (state.record(from).isPresent()) {
        if (moves.containsKey(to)
            || !taken.add(to)
            || state.record(to).filter(ResourceRecord::holdsAnything).isPresent()) {
          throw Failure.of(
              "Cannot move " + from,
              to
                  + " already has an object, or the moves form a cycle. Forget one of the two, or"
                  + " remove the move.");
        }
        due.put(from, to);
      }
    }
    if (!due.isEmpty()) {
      state.move(due);
    }
    due.forEach(
        (from, to) -> {
          listener.moved(from, to);
          nodes.find(from).ifPresent(nodes::drop);
        });
    return true;
  }
}
