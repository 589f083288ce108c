package dev.loam.agent.converge.edit;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.converge.node.Node;
import dev.loam.agent.converge.node.Nodes;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Json;
import dev.loam.reconciler.record.ObjectIds;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the names that pass from one resource to another, as when a list shifts, or a resource is
 * renamed with no {@code moved} entry. A create that came first would collide with the old object,
 * or be undone by its delete.
 */
public final class Handovers {
  /** One name, with the nodes that are to give it up and those that are to take it. */
  record Handover(ObjectIds.Name name, List<Node> givers, List<Node> takers) {}

  private final Map<ObjectIds.Name, Handover> byName = new LinkedHashMap<>();
  private final Map<Node, Handover> taken = new HashMap<>();
  private final Map<Node, List<Handover>> given = new HashMap<>();
  private final Map<String, List<Node>> unknown = new LinkedHashMap<>();

  Handovers(Nodes nodes) {
    for (Node node : nodes.open()) {
      wanted(node)
          .filter(name -> node.awaitsVerdict())
          .filter(name -> isNew(name, node.resourceType.orElseThrow(), nodes.record(node)))
          .ifPresent(name -> addTaker(node, name));
    }
    Set<String> types =
        byName.keySet().stream().map(ObjectIds.Name::type).collect(Collectors.toSet());
    for (Node node : nodes.open()) {
      if (types.contains(node.type) && node.resourceType.isPresent()) {
        nodes.record(node).ifPresent(record -> addGiver(node, record));
      }
    }
    byName.values().removeIf(handover -> handover.givers().isEmpty());
    taken.values().removeIf(handover -> handover.givers().isEmpty());
  }

  /** Returns whether a resource's current object, if it has one, has another name. */
  public static boolean isNew(
      ObjectIds.Name name, ResourceType type, Optional<ResourceRecord> record) {
    return record
        .flatMap(ResourceRecord::current)
        .filter(object -> name.equals(of(type, object)))
        .isEmpty();
  }

  private static ObjectIds.Name of(ResourceType type, StoredObject object) {
    return ObjectIds.name(type, Json.parse(object.state()));
  }

  private static Optional<ObjectIds.Name> wanted(Node node) {
    return node.resourceType
        .filter(any -> !node.isRemoved() && !node.plan().steps().isEmpty())
        .map(type -> ObjectIds.name(type, node.plan().last().after()));
  }

  private void addTaker(Node node, ObjectIds.Name name) {
    if (name.isKnown()) {
      Handover handover =
          byName.computeIfAbsent(
              name, any -> new Handover(name, new ArrayList<>(), new ArrayList<>()));
      handover.takers().add(node);
      taken.put(node, handover);
    }
    if (!name.isKnown() || !name.isIdentity()) {
      unknown.computeIfAbsent(node.type, any -> new ArrayList<>()).add(node);
    }
  }

  private void addGiver(Node node, ResourceRecord record) {
    ResourceType type = node.resourceType.orElseThrow();
    Optional<ObjectIds.Name> kept = wanted(node);
    record
        .objects()
        .map(object -> of(type, object))
        .filter(name -> !kept.equals(Optional.of(name)) && byName.containsKey(name))
        // A resource that stays and has no plan yet can be in the way only if the name is a unique
        // identity.
        .filter(name -> node.isRemoved() || kept.isPresent() || name.isIdentity())
        .distinct()
        .map(name -> requireNonNull(byName.get(name)))
        .forEach(
            handover -> {
              handover.givers().add(node);
              given.computeIfAbsent(node, any -> new ArrayList<>()).add(handover);
            });
  }

  Collection<Handover> all() {
    return byName.values();
  }

  /** Returns the handover in which a node takes its name, if there is one. */
  Optional<Handover> takenBy(Node node) {
    return Optional.ofNullable(taken.get(node));
  }

  List<Handover> givenBy(Node node) {
    return given.getOrDefault(node, List.of());
  }

  /** Returns, by type, the nodes whose new object cannot be told from one that is deleted. */
  Map<String, List<Node>> takersOfUnknownObjects() {
    return unknown;
  }
}
