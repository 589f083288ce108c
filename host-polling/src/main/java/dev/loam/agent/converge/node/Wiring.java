package dev.loam.agent.converge.node;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.block.Block;
import dev.loam.agent.config.reference.Address;
import dev.loam.reconciler.record.ResourceRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Works out what must be planned before what. */
public final class Wiring {
  private Wiring() {}

  /** Replaces every edge. */
  public static void connect(Nodes nodes, Config config, Map<String, ResourceRecord> records) {
    nodes.all().forEach(Node::disconnect);
    for (Node node : nodes.all()) {
      node
          .block
          .map(Block::dependsOn)
          .orElseGet(() -> neededToRemove(node, config, records))
          .stream()
          .sorted()
          .flatMap(address -> nodes.find(address).stream())
          .filter(other -> !other.isRemoved())
          .forEach(node::waitFor);
    }
    Map<String, Set<String>> usedByInstances = new HashMap<>();
    Set<String> unconfigured = new HashSet<>();
    records.forEach(
        (address, record) -> {
          Block block = config.blocks().get(address);
          record.policy().dependsOn().stream()
              .filter(used -> block == null || !block.dependsOn().contains(used))
              .filter(unconfigured::add)
              .flatMap(used -> nodes.at(used).stream())
              .forEach(used -> used.hasOtherUsers = true);
          // Until a collection has been evaluated, it stands for its stored instances.
          config
              .coverage()
              .awaited(address)
              .ifPresent(
                  collection ->
                      usedByInstances
                          .computeIfAbsent(collection, any -> new HashSet<>())
                          .addAll(record.policy().dependsOn()));
        });
    List<String> usersFirst = new ArrayList<>(config.blocks().keySet());
    Collections.reverse(usersFirst);
    for (String address : usersFirst) {
      Node node = nodes.get(address);
      if (Address.isCollection(address)) {
        node.mayUse = usedByInstances.getOrDefault(address, new HashSet<>());
        node.mayUse.remove(address);
      }
      if (nodes.isInUse(node)) {
        node.prerequisites.forEach(used -> used.hasOtherUsers = true);
      }
    }
  }

  /**
   * Removing an instance needs its collection, to confirm that its key has gone, and whatever its
   * provider's settings refer to.
   */
  private static Set<String> neededToRemove(
      Node node, Config config, Map<String, ResourceRecord> records) {
    Set<String> needed = new HashSet<>(Set.of(Address.collection(Address.resource(node.address))));
    Optional.ofNullable(records.get(node.address))
        .map(record -> config.providers().get(record.origin().provider()))
        .ifPresent(provider -> needed.addAll(provider.body().references()));
    return needed;
  }
}
