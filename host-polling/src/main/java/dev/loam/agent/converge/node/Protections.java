package dev.loam.agent.converge.node;

import dev.loam.agent.state.State;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.reconciler.record.Policy;
import dev.loam.reconciler.record.ResourceRecord;
import java.util.HashMap;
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
    Map<String, Policy> due = new HashMap<>();
    unrecorded.forEach(
        (node, asked) -> {
          if (!node.busy && !node.dropped) {
            due.put(node.address, asked);
          }
        });
    try {
      record(state, due);
    } catch (Failure e) {
      return Optional.of(e);
    }
    unrecorded.keySet().removeIf(node -> !node.busy);
    return Optional.empty();
  }

  /** Writes policies into the records at their addresses, which no other task may be using. */
  public static void record(State state, Map<String, Policy> policies) {
    Map<String, ResourceRecord> changed = new HashMap<>();
    policies.forEach(
        (address, asked) ->
            state
                .record(address)
                .ifPresent(
                    record -> {
                      Policy stored = record.policy();
                      Policy policy =
                          asked.dependingOn(stored.dependsOn()).hiding(stored.sensitive());
                      if (!policy.equals(stored)) {
                        changed.put(address, record.withPolicy(policy));
                      }
                    }));
    state.replaceAll(changed);
  }
}
