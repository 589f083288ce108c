package dev.loam.agent.converge.node;

import dev.loam.agent.state.State;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.reconciler.record.Policy;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Writes each resource's {@code prevent_destroy} and {@code on_remove} into its record. They apply
 * as soon as the configuration is read, even for a resource that is busy then, or that gets no pass
 * before it is removed.
 */
public final class Protections {
  private final State state;
  private final Map<Node, Policy> unrecorded = new LinkedHashMap<>();

  public Protections(State state) {
    this.state = state;
  }

  public void ask(Node node, Policy asked) {
    unrecorded.put(node, asked);
  }

  public Optional<Policy> unrecorded(Node node) {
    return Optional.ofNullable(unrecorded.get(node));
  }

  /**
   * Records those of the nodes that no task has, and returns the failure if some must wait for the
   * disk.
   */
  public Optional<Failure> recordWhatCan() {
    try {
      for (Node node : unrecorded.keySet().stream().filter(node -> !node.busy).toList()) {
        unrecorded(node)
            .filter(any -> !node.dropped)
            .ifPresent(asked -> record(state, node.address, asked));
        unrecorded.remove(node);
      }
      return Optional.empty();
    } catch (Failure e) {
      return Optional.of(e);
    }
  }

  /** Writes a policy into a record, which no other task may be using. */
  public static void record(State state, String address, Policy asked) {
    state
        .record(address)
        .ifPresent(
            record -> {
              Policy policy =
                  asked
                      .dependingOn(record.policy().dependsOn())
                      .hiding(record.policy().sensitive());
              if (!policy.equals(record.policy())) {
                state.store(address).claim(record.withPolicy(policy), "");
              }
            });
  }
}
