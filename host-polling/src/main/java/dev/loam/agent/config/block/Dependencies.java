package dev.loam.agent.config.block;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loam.agent.config.reference.Address;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.Defaults;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;

/** Puts blocks in order, by the edges that users write and those that providers let Loam infer. */
public final class Dependencies {
  private record Offer(String provider, String kind, String name) {}

  private Dependencies() {}

  /** Returns the blocks with each after all that it depends on, or spells out a cycle. */
  public static Map<String, Block> order(Map<String, Block> blocks) {
    Map<String, Block> ordered = new LinkedHashMap<>();
    // The walk keeps its own stack, since a chain of references may be thousands long.
    Map<String, Iterator<String>> onPath = new HashMap<>();
    Deque<Block> path = new ArrayDeque<>();
    Iterator<String> roots = blocks.keySet().iterator();
    while (!path.isEmpty() || roots.hasNext()) {
      Iterator<String> next =
          path.isEmpty() ? roots : requireNonNull(onPath.get(path.getLast().address()));
      if (!next.hasNext()) {
        Block done = path.removeLast();
        onPath.remove(done.address());
        ordered.put(done.address(), done);
        continue;
      }
      Block block = requireNonNull(blocks.get(next.next()));
      if (onPath.containsKey(block.address())) {
        String cycle =
            path.stream()
                .map(Block::address)
                .dropWhile(address -> !address.equals(block.address()))
                .collect(joining(" -> "));
        throw block
            .body()
            .place()
            .mistake("these depend on each other in a cycle: " + cycle + " -> " + block.address());
      }
      if (!ordered.containsKey(block.address())) {
        path.addLast(block);
        onPath.put(block.address(), block.dependsOn().iterator());
      }
    }
    return ordered;
  }

  /**
   * Adds an edge from each resource to those that provide what it needs, unless that would make a
   * cycle.
   */
  public static Map<String, Block> addInferred(Map<String, Block> ordered) {
    if (ordered.values().stream()
        .allMatch(block -> declared(block, ResourceType::provides).isEmpty())) {
      return ordered;
    }
    Map<String, Value> foreseen = foresee(ordered);
    Map<Offer, List<String>> offers = new HashMap<>();
    ordered
        .values()
        .forEach(
            block ->
                links(block, foreseen, ResourceType::provides)
                    .forEach(
                        offer ->
                            offers
                                .computeIfAbsent(offer, any -> new ArrayList<>())
                                .add(block.address())));

    Map<String, Block> linked = new LinkedHashMap<>(ordered);
    for (Block block : ordered.values()) {
      Set<String> dependsOn = new TreeSet<>(block.dependsOn());
      links(block, foreseen, ResourceType::needs).stream()
          .flatMap(need -> offers.getOrDefault(need, List.of()).stream())
          .filter(provider -> !reaches(provider, block.address(), linked))
          .forEach(dependsOn::add);
      linked.put(block.address(), block.dependingOn(dependsOn));
    }
    return order(linked);
  }

  /**
   * Gives {@code create_before_destroy} to every resource that one with it depends on, as Terraform
   * does. Otherwise an old object would lose what it uses while it is still there.
   */
  public static Map<String, Block> spreadCreateBeforeDestroy(Map<String, Block> ordered) {
    Set<String> createFirst = new HashSet<>();
    List<Block> usersFirst = new ArrayList<>(ordered.values());
    Collections.reverse(usersFirst);
    Predicate<Block> has =
        block ->
            block.options().createBeforeDestroy()
                || createFirst.contains(Address.resource(block.address()));
    // It spreads to all instances of a resource, and those may come anywhere in the order.
    for (int known = -1; known < createFirst.size(); ) {
      known = createFirst.size();
      usersFirst.stream()
          .filter(has)
          .forEach(
              block -> block.dependsOn().forEach(used -> createFirst.add(Address.resource(used))));
    }
    Map<String, Block> spread = new LinkedHashMap<>(ordered);
    spread.replaceAll((address, block) -> has.test(block) ? block.creatingFirst() : block);
    return spread;
  }

  /**
   * Returns each block's arguments, following references to other arguments. What only a provider
   * knows is unknown.
   */
  public static Map<String, Value> foresee(Map<String, Block> ordered) {
    Map<String, Value> known = new HashMap<>();
    ordered.forEach(
        (address, block) -> {
          Schema schema = block.body().schema();
          try {
            known.put(address, Defaults.foresee(schema, block.body().foresee(known, new Call())));
          } catch (Failure e) {
            // The block's own pass reports the failure, with the values that it then has.
            known.put(address, Value.unknown(schema.type()));
          }
        });
    return known;
  }

  private static boolean reaches(String from, String to, Map<String, Block> blocks) {
    Set<String> seen = new HashSet<>(Set.of(from));
    for (Deque<String> open = new ArrayDeque<>(seen); !open.isEmpty(); ) {
      requireNonNull(blocks.get(open.pop())).dependsOn().stream()
          .filter(seen::add)
          .forEach(open::push);
    }
    return seen.contains(to);
  }

  private static List<ResourceType.Link> declared(
      Block block, Function<ResourceType, List<ResourceType.Link>> side) {
    return block.isData() || !block.options().autoEdges()
        ? List.of()
        : side.apply(block.provider().source().schema().resource(block.type()));
  }

  private static List<Offer> links(
      Block block,
      Map<String, Value> foreseen,
      Function<ResourceType, List<ResourceType.Link>> side) {

    Value config = foreseen.getOrDefault(block.address(), Value.unknown(Type.DYNAMIC));
    List<Offer> found = new ArrayList<>();
    for (ResourceType.Link link : declared(block, side)) {
      try {
        Sensitivity.texts(config.get(link.attribute()))
            .forEach(
                text ->
                    link.names()
                        .apply(text)
                        .forEach(
                            name ->
                                found.add(new Offer(block.provider().name(), link.kind(), name))));
      } catch (RuntimeException e) {
        throw block
            .body()
            .place()
            .mistake(
                "the provider cannot tell what "
                    + block.address()
                    + " provides or needs by "
                    + link.attribute()
                    + " ("
                    + e.getClass().getName()
                    + "). Check that value, or set auto_edges: false");
      }
    }
    return found;
  }
}
