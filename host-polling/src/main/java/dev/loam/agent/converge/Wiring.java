package dev.loam.agent.converge;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.Block;
import dev.loam.agent.config.Config;
import dev.loam.agent.config.ProviderBlock;
import dev.loam.engine.value.Json;
import dev.loam.reconciler.ResourceRecord;
import dev.loam.schema.Attribute;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Works out what waits for what: forwards for the configuration, and backwards for what was removed
 * from it.
 */
final class Wiring {
  private record Naming(String type, String argument, Value value) {}

  private final Map<String, Node> nodes;
  private final Config config;
  private final Map<String, ResourceRecord> records;

  Wiring(Map<String, Node> nodes, Config config, Map<String, ResourceRecord> records) {
    this.nodes = nodes;
    this.config = config;
    this.records = records;
  }

  void connect() {
    for (Node node : nodes.values()) {
      node.prerequisites.clear();
      node.waiters.clear();
      node.leavingUsers.clear();

      node.late = false;
    }
    int position = 0;
    for (Block block : config.blocks().values()) {
      Node node = requireNonNull(nodes.get(block.address()));
      node.position = position++;
      among(block.dependsOn(), false).forEach(node::waitFor);
    }
    List<Node> removed = nodes.values().stream().filter(Node::isRemoved).toList();
    if (!removed.isEmpty()) {
      connectRemoved(removed);
      connectTwins(removed);
    }
  }

  private void connectRemoved(List<Node> removed) {
    records.forEach(
        (address, record) -> {
          Node user = nodes.get(address);
          if (user == null) {
            return;
          }
          // Edges from before and after an unfinished change may disagree. The first one stands.
          among(record.policy().dependsOn(), true)
              .filter(used -> !user.isRemoved() || !upstreamOf(user).contains(used))
              .forEach(used -> used.waitFor(user));
          if (user.isRemoved()) {
            record.policy().dependsOn().stream()
                .map(nodes::get)
                .filter(Objects::nonNull)
                .forEach(used -> used.leavingUsers.add(user));
          }
          ProviderBlock provider = config.providers().get(record.origin().provider());
          if (user.isRemoved() && provider != null) {
            among(provider.body().references(), false).forEach(user::waitFor);
          }
        });
    Deque<Node> late =
        removed.stream()
            .filter(node -> node.prerequisites.stream().anyMatch(other -> !other.isRemoved()))
            .collect(Collectors.toCollection(ArrayDeque::new));
    while (!late.isEmpty()) {
      Node node = late.pop();
      if (!node.late) {
        node.late = true;
        late.addAll(node.waiters);
      }
    }
  }

  /**
   * A resource that was renamed without a move names the same object as the one that it replaces.
   * Were it created first, the removal would delete it. A required text in common is the sign of
   * that.
   */
  private void connectTwins(List<Node> removed) {
    Map<Naming, List<Node>> leaving = new HashMap<>();
    for (Node node : removed) {
      Optional.ofNullable(records.get(node.address))
          .flatMap(ResourceRecord::current)
          .map(object -> Json.parse(object.state()))
          .ifPresent(
              state ->
                  state
                      .entries()
                      .forEach(
                          (name, value) ->
                              leaving
                                  .computeIfAbsent(
                                      new Naming(node.type, name, value), any -> new ArrayList<>())
                                  .add(node)));
    }
    Map<String, Value> foreseen = config.foresee();
    Set<String> types = removed.stream().map(node -> node.type).collect(Collectors.toSet());
    for (Block block : config.blocks().values()) {
      if (block.isData() || !types.contains(block.type())) {
        continue;
      }
      Node node = requireNonNull(nodes.get(block.address()));
      Value wanted = requireNonNull(foreseen.get(block.address()));
      Value has =
          Optional.ofNullable(records.get(node.address))
              .flatMap(ResourceRecord::current)
              .map(object -> Json.parse(object.state()))
              .orElse(Value.nullOf(Type.DYNAMIC));
      for (Attribute argument : block.body().schema().attributes()) {
        Value value = wanted.get(argument.name());
        if (argument.isRequired()
            && argument.type().equals(Type.STRING)
            && (value.isUnknown() ? has.isNull() : !value.equals(has.get(argument.name())))) {
          List<Node> twins =
              value.isUnknown()
                  ? removed.stream().filter(old -> old.type.equals(block.type())).toList()
                  : leaving.getOrDefault(
                      new Naming(block.type(), argument.name(), value), List.of());
          twins.stream()
              .filter(
                  old ->
                      !old.late
                          && Optional.ofNullable(records.get(old.address))
                              .filter(record -> !record.policy().protect())
                              .isPresent())
              .forEach(node::waitFor);
        }
      }
    }
  }

  private static Set<Node> upstreamOf(Node node) {
    Set<Node> seen = new HashSet<>(Set.of(node));
    for (Deque<Node> open = new ArrayDeque<>(seen); !open.isEmpty(); ) {
      open.pop().prerequisites.stream()
          .filter(Node::isRemoved)
          .filter(seen::add)
          .forEach(open::push);
    }
    return seen;
  }

  private Stream<Node> among(Set<String> addresses, boolean removed) {
    return addresses.stream()
        .map(nodes::get)
        .filter(node -> node != null && node.isRemoved() == removed);
  }
}
