package dev.loam.agent.converge;

import dev.loam.agent.config.Config;
import dev.loam.agent.state.State;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Json;
import dev.loam.reconciler.Change;
import dev.loam.reconciler.Held;
import dev.loam.reconciler.ObjectIds;
import dev.loam.reconciler.ResourceRecord;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The protected resources that have left the configuration. Their removal is held, so one that was
 * renamed with no {@code moved} entry would end up with two objects.
 */
final class ProtectedRemovals {
  private final Config config;
  private final Map<String, Map<List<Value>, List<String>>> byType = new ConcurrentHashMap<>();

  ProtectedRemovals(Config config) {
    this.config = config;
  }

  /** Holds the first create of a resource whose required strings are those of such a resource. */
  void checkNotRenamed(State state, ResourceType type, String address, Value planned) {
    if (state.record(address).filter(ResourceRecord::hasHistory).isPresent()) {
      return;
    }
    Map<List<Value>, List<String>> removed =
        byType.computeIfAbsent(type.name(), any -> index(state, type));
    for (String old : removed.getOrDefault(ObjectIds.names(type, planned), List.of())) {
      String token = "renamed " + old + " to " + address;
      if (state.record(old).filter(ProtectedRemovals::isKept).isPresent()
          && state.approval(token).isEmpty()) {
        throw Held.untilApproved(
            Held.Reason.NEEDS_APPROVAL,
            "It may be "
                + old
                + " under a new name. That resource is protected, and has left the configuration."
                + " If so, add moved: {from: "
                + old
                + ", to: "
                + address
                + "}. If not, approve to create a new object.",
            token);
      }
    }
  }

  private Map<List<Value>, List<String>> index(State state, ResourceType type) {
    Map<List<Value>, List<String>> removed = new HashMap<>();
    state
        .records()
        .forEach(
            (address, record) -> {
              if (record.type().equals(type.name())
                  && isKept(record)
                  && config.isRemoved(address)) {
                Value object = Json.parse(record.current().orElseThrow().state());
                removed
                    .computeIfAbsent(ObjectIds.names(type, object), any -> new ArrayList<>())
                    .add(address);
              }
            });
    return removed;
  }

  private static boolean isKept(ResourceRecord record) {
    return record.policy().protect()
        && record.current().isPresent()
        && record.removal() == Change.Action.DELETE;
  }
}
