package dev.loam.agent.converge;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.Block;
import dev.loam.agent.config.Config;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Json;
import dev.loam.reconciler.ObjectIds;
import dev.loam.reconciler.ResourceRecord;
import dev.loam.schema.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Has a resource wait for each removal that may be of its own object, as after a rename with no
 * {@code moved} entry. If it were created first, that removal would delete it.
 */
final class Renames {
  /** One sign of which object a resource stands for, within a type. */
  private record Sign(String type, String kind, Object value) {}

  private final Nodes nodes;
  private final Config config;
  private final Map<Sign, List<Node>> removals = new HashMap<>();
  private final Map<Sign, Node> barriers = new LinkedHashMap<>();

  Renames(Nodes nodes, Config config) {
    this.nodes = nodes;
    this.config = config;
  }

  /** Adds the edges, and returns the barriers through which they pass. */
  Collection<Node> connect(List<Node> removed) {
    Map<String, ResourceType> types = new HashMap<>();
    List<Block> resources =
        config.blocks().values().stream().filter(block -> !block.isData()).toList();
    resources.forEach(
        block -> types.computeIfAbsent(block.type(), block.provider().source().schema()::resource));
    Set<Node> late = behindWhatStays(removed);
    for (Node node : removed) {
      if (types.containsKey(node.type) && !late.contains(node)) {
        index(node, types.get(node.type));
      }
    }
    Map<String, Value> foreseen = removals.isEmpty() ? Map.of() : config.foresee();
    for (Block block : resources) {
      if (removals.containsKey(anyOf(block.type()))) {
        Node node = nodes.get(block.address());
        signs(
                node,
                requireNonNull(types.get(block.type())),
                requireNonNull(foreseen.get(block.address())))
            .stream()
            .filter(removals::containsKey)
            .map(this::barrier)
            .forEach(node::waitFor);
      }
    }
    return barriers.values();
  }

  /**
   * Returns the removals that wait for a resource that stays. Waiting for those could make a cycle.
   */
  private static Set<Node> behindWhatStays(List<Node> removed) {
    Set<Node> late =
        removed.stream()
            .filter(node -> node.prerequisites.stream().anyMatch(other -> !other.isRemoved()))
            .collect(Collectors.toSet());
    for (Deque<Node> open = new ArrayDeque<>(late); !open.isEmpty(); ) {
      open.pop().waiters.stream().filter(late::add).forEach(open::push);
    }
    return late;
  }

  private void index(Node removed, ResourceType type) {
    nodes
        .record(removed)
        .filter(record -> !record.policy().protect())
        .ifPresent(
            record -> {
              List<Sign> signs = new ArrayList<>(List.of(anyOf(type.name())));
              ObjectIds.keys(type, record)
                  .forEach(key -> signs.add(new Sign(type.name(), "key", key)));
              names(removed, type)
                  .ifPresent(
                      names -> {
                        signs.add(new Sign(type.name(), "names", names));
                        IntStream.range(0, names.size())
                            .forEach(
                                i -> signs.add(new Sign(type.name(), "name " + i, names.get(i))));
                      });
              signs.forEach(
                  sign -> removals.computeIfAbsent(sign, any -> new ArrayList<>()).add(removed));
            });
  }

  /**
   * Returns the surest signs that a configuration gives: its identity, or all of its names, or else
   * each new one.
   */
  private List<Sign> signs(Node node, ResourceType type, Value wanted) {
    Optional<String> key =
        ObjectIds.key(type, type.absent().identity(), wanted).filter(any -> type.hasIdentity());
    if (key.isPresent()) {
      boolean hasIt =
          nodes
              .record(node)
              .filter(record -> ObjectIds.keys(type, record).contains(key.get()))
              .isPresent();
      return hasIt ? List.of() : List.of(new Sign(type.name(), "key", key.get()));
    }
    List<Value> names = ObjectIds.names(type, wanted);
    Optional<List<Value>> present = names(node, type);
    List<Sign> signs = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      Value name = names.get(i);
      if (name.isUnknown()
          ? present.isEmpty()
          : present.isEmpty() || !name.equals(present.get().get(i))) {
        signs.add(name.isUnknown() ? anyOf(type.name()) : new Sign(type.name(), "name " + i, name));
      }
    }
    Sign all = new Sign(type.name(), "names", names);
    return !signs.isEmpty() && removals.containsKey(all) ? List.of(all) : signs;
  }

  private Optional<List<Value>> names(Node node, ResourceType type) {
    return nodes
        .record(node)
        .flatMap(ResourceRecord::current)
        .map(object -> ObjectIds.names(type, Json.parse(object.state())));
  }

  private static Sign anyOf(String type) {
    return new Sign(type, "any", "");
  }

  private Node barrier(Sign sign) {
    return barriers.computeIfAbsent(
        sign,
        any -> {
          Node barrier = Node.barrier();
          requireNonNull(removals.get(sign)).forEach(barrier::waitFor);
          return barrier;
        });
  }
}
