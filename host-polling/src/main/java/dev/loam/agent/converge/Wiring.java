package dev.loam.agent.converge;

import dev.loam.agent.config.Address;
import dev.loam.agent.config.Block;
import dev.loam.agent.config.Config;
import dev.loam.reconciler.ResourceRecord;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Works out what waits for what: forwards for the configuration, and backwards for what was removed
 * from it.
 */
final class Wiring {
  private final Nodes nodes;
  private final Config config;

  Wiring(Nodes nodes, Config config) {
    this.nodes = nodes;
    this.config = config;
  }

  /** Replaces every edge, and returns the barriers that it has added. */
  Collection<Node> connect() {
    nodes.all().forEach(Node::disconnect);
    int position = 0;
    for (Block block : config.blocks().values()) {
      Node node = nodes.get(block.address());
      node.position = position++;
      among(block.dependsOn()).filter(other -> !other.isRemoved()).forEach(node::waitFor);
    }
    List<Node> removed = nodes.all().stream().filter(Node::isRemoved).toList();
    if (removed.isEmpty()) {
      return List.of();
    }
    nodes.all().forEach(this::connectRecorded);
    // An instance goes only while its collection says so, and nothing goes that an instance which
    // is not known yet may use.
    removed.forEach(
        node -> awaitCollection(node, Address.collection(Address.resource(node.address))));
    if (!config.coverage().waiting().isEmpty()) {
      nodes
          .records()
          .forEach(
              (address, record) ->
                  config
                      .coverage()
                      .awaited(address)
                      .ifPresent(
                          collection ->
                              among(record.policy().dependsOn())
                                  .filter(Node::isRemoved)
                                  .forEach(used -> awaitCollection(used, collection))));
    }
    return new Renames(nodes, config).connect(removed);
  }

  /**
   * An object is deleted after those that used it, and after what its provider's settings refer to
   * has been read.
   */
  private void connectRecorded(Node user) {
    Optional<ResourceRecord> record = nodes.record(user);
    Set<String> addresses = new HashSet<>(user.busy ? user.dependedOn : Set.of());
    record.ifPresent(stored -> addresses.addAll(stored.policy().dependsOn()));
    for (Node used : among(addresses).toList()) {
      // Edges from before and after an unfinished change may disagree. The first one stands.
      if (used.isRemoved() && !(user.isRemoved() && waitsFor(user, used))) {
        used.waitFor(user);
      }
      if (user.isRemoved()) {
        used.removedDependants.add(user);
        user.stillUses.add(used);
      }
    }
    record
        .filter(any -> user.isRemoved())
        .map(stored -> config.providers().get(stored.origin().provider()))
        .ifPresent(
            provider ->
                among(provider.body().references())
                    .filter(other -> !other.isRemoved())
                    .forEach(user::waitFor));
  }

  private void awaitCollection(Node node, String address) {
    nodes.find(address).filter(collection -> !collection.isRemoved()).ifPresent(node::waitFor);
  }

  private static boolean waitsFor(Node node, Node other) {
    Set<Node> seen = new HashSet<>(Set.of(node));
    for (Deque<Node> open = new ArrayDeque<>(seen); !open.isEmpty() && !other.waiters.isEmpty(); ) {
      open.pop().prerequisites.stream()
          .filter(Node::isRemoved)
          .filter(seen::add)
          .forEach(open::push);
    }
    return seen.contains(other);
  }

  private Stream<Node> among(Set<String> addresses) {
    return addresses.stream()
        .sorted()
        .flatMap(address -> nodes.find(config.moves().getOrDefault(address, address)).stream());
  }
}
