package dev.loam.agent.converge;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.reconciler.Policy;
import dev.loam.reconciler.ResourceRecord;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What the configuration has said of each resource's removal, on its way to the record. It counts
 * from when it is read, even for a resource that is busy then, or gets no pass before it is
 * removed.
 */
final class Protections {
  private final Graph graph;
  private final Map<Node, Policy> unrecorded = new HashMap<>();

  Protections(Graph graph) {
    this.graph = graph;
  }

  /** Notes what is asked for. The caller has the graph's lock. */
  void ask(Node node, Policy asked) {
    unrecorded.put(node, asked);
  }

  /**
   * Records all that no pass is writing, and returns the failure if some must wait for the disk.
   */
  Optional<Failure> recordWhatCan() {
    synchronized (graph) {
      try {
        unrecorded.keySet().stream().filter(node -> !node.busy).toList().forEach(this::record);
        return Optional.empty();
      } catch (Failure e) {
        return Optional.of(e);
      }
    }
  }

  /** Records that of a node which no other pass has. */
  void record(Node node) {
    synchronized (graph) {
      Policy asked = unrecorded.get(node);
      ResourceRecord record = graph.record(node).orElse(null);
      if (asked != null && record != null) {
        Policy policy =
            asked.dependingOn(record.policy().dependsOn()).hiding(record.policy().sensitive());
        if (!policy.equals(record.policy())) {
          graph.state.store(node.address).claim(record.withPolicy(policy), "");
        }
      }
      unrecorded.remove(node);
    }
  }
}
