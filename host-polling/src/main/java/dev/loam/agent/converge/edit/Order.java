package dev.loam.agent.converge.edit;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.converge.node.Node;
import dev.loam.agent.converge.node.Nodes;
import dev.loam.agent.converge.node.Step;
import dev.loam.agent.converge.work.Task;
import dev.loam.reconciler.change.Change;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Puts the steps of cleared plans into Terraform's order. Creates and updates follow the
 * configuration's edges. Deletes go backwards along the stored edges: ahead of the other changes,
 * or under {@code create_before_destroy} after them.
 */
final class Order {
  /** Why one step waits for another. In a cycle, the edge whose reason comes last gives way. */
  private enum Reason {
    /** Nothing else can work. A cycle of these refuses the plan. */
    NECESSARY,
    /** An object goes after those that use it. Edges of an unfinished change may disagree. */
    STORED_EDGE,
    /** An object is created after the delete of one that may be the same. */
    SAME_NAME,
    /** A removed resource's provider gets its settings first. */
    PROVIDER_SETTINGS,
    /** A removed resource goes after those that stay have stopped using it. */
    STILL_IN_USE,
    /** Terraform has this edge. */
    AS_IN_TERRAFORM,
    /** It may matter, for all that is known. */
    PRUDENT
  }

  /**
   * A node has all its steps, with or without a task, so that the order is transitive.
   *
   * @param unused ends once the early deletes of the node and of all its users have
   */
  private record Steps(Step first, Step unused, Step apply, Step last) {}

  private final Nodes nodes;
  private final Set<Node> cleared;
  private final Map<Node, Steps> byNode = new LinkedHashMap<>();
  private final Deque<Node> unconnected = new ArrayDeque<>();
  private final Map<Step, Map<Step, Reason>> edges = new LinkedHashMap<>();

  Order(Nodes nodes, Set<Node> cleared, Handovers handovers) {
    this.nodes = nodes;
    this.cleared = cleared;
    boolean deletes = cleared.stream().map(this::of).toList().stream().anyMatch(Order::deletes);
    Map<String, List<Node>> usersByEdge = new LinkedHashMap<>();
    while (!unconnected.isEmpty()) {
      Node node = unconnected.pop();
      connectConfigured(node, deletes);
      if (deletes) {
        for (String edge : nodes.usedBy(node)) {
          if (!usersByEdge.containsKey(edge)) {
            nodes.at(edge).forEach(this::of);
          }
          usersByEdge.computeIfAbsent(edge, any -> new ArrayList<>()).add(node);
        }
      }
    }
    usersByEdge.forEach(this::connectStored);

    for (Handovers.Handover handover : handovers.all()) {
      connect(
          handover.givers(),
          handover.takers(),
          handover.name().isIdentity()
              ? Reason.NECESSARY
              : handover.name().parts().isEmpty() ? Reason.PRUDENT : Reason.SAME_NAME);
    }
    handovers
        .takersOfUnknownObjects()
        .forEach(
            (type, takers) ->
                connect(
                    cleared.stream()
                        .filter(node -> node.type.equals(type) && deletes(of(node)))
                        .toList(),
                    takers,
                    Reason.PRUDENT));
  }

  private static boolean deletes(Steps steps) {
    return steps.first().hasTask || steps.last().hasTask;
  }

  private Steps of(Node node) {
    return byNode.computeIfAbsent(node, this::stepsOf);
  }

  private Steps stepsOf(Node node) {
    boolean runs = cleared.contains(node);
    boolean destroys = runs && (node.isRemoved() || node.plan().has(Change.Action.REPLACE));
    boolean late = destroys && createsFirst(node);
    boolean retires = runs && !node.isRemoved() && node.plan().has(Change.Action.RETIRE);
    Steps steps =
        new Steps(
            step(Task.Part.DELETE_FIRST, node, destroys && !late),
            step(Task.Part.DELETE_FIRST, node, false),
            step(Task.Part.APPLY, node, runs && !node.isRemoved()),
            step(Task.Part.DELETE_LAST, node, late || retires));
    if (steps.first().hasTask) {
      add(steps.unused(), steps.first(), Reason.AS_IN_TERRAFORM);
      add(steps.apply(), steps.first(), Reason.NECESSARY);
    }
    add(steps.apply(), steps.unused(), Reason.NECESSARY);
    add(steps.last(), steps.apply(), Reason.NECESSARY);
    unconnected.add(node);
    return steps;
  }

  private boolean createsFirst(Node node) {
    return node.isRemoved()
        ? nodes.record(node).filter(record -> record.policy().createBeforeDestroy()).isPresent()
        : node.options.createBeforeDestroy();
  }

  private Step step(Task.Part kind, Node node, boolean hasTask) {
    Step step = new Step(kind, node, hasTask);
    edges.put(step, new LinkedHashMap<>());
    return step;
  }

  private void add(Step later, Step earlier, Reason reason) {
    requireNonNull(edges.get(later))
        .merge(earlier, reason, BinaryOperator.minBy(Comparator.naturalOrder()));
  }

  /**
   * Makes a step of each of some nodes wait for a step of each of others. Many wait for many
   * through one step that has no task.
   */
  private void add(
      List<Steps> later,
      Function<Steps, Step> waits,
      List<Steps> earlier,
      Function<Steps, Step> awaited,
      Reason reason) {
    if (Math.min(later.size(), earlier.size()) <= 1) {
      later.forEach(
          one -> earlier.forEach(other -> add(waits.apply(one), awaited.apply(other), reason)));
      return;
    }
    Step all = step(Task.Part.APPLY, later.get(0).apply().node, false);
    earlier.forEach(other -> add(all, awaited.apply(other), Reason.NECESSARY));
    later.forEach(one -> add(waits.apply(one), all, reason));
  }

  private void connectConfigured(Node node, boolean deletes) {
    Steps own = of(node);
    for (Node input : node.prerequisites) {
      Steps inputs = of(input);
      if (node.isRemoved()) {
        add(deletion(own), inputs.apply(), Reason.PROVIDER_SETTINGS);
        continue;
      }
      add(own.apply(), inputs.apply(), Reason.NECESSARY);
      if (deletes) {
        add(inputs.first(), own.first(), Reason.AS_IN_TERRAFORM);
        add(inputs.last(), own.last(), Reason.AS_IN_TERRAFORM);
        add(inputs.unused(), own.unused(), Reason.STORED_EDGE);
      }
    }
  }

  /**
   * What decides the order of a node and those at the other end of a stored edge.
   *
   * @param configured whether the configuration still has that edge, as far as this node goes
   */
  private record End(
      boolean deletesFirst, boolean deletesLast, boolean removed, boolean configured) {}

  /** Nodes that are alike are connected together, so that the cost is not that of every pair. */
  private void connectStored(String edge, List<Node> users) {
    Optional<Node> target = nodes.find(edge);
    Map<End, List<Steps>> useds = byEnd(nodes.at(edge), used -> true);
    byEnd(users, user -> target.filter(user.prerequisites::contains).isPresent())
        .forEach(
            (user, its) -> useds.forEach((used, theirs) -> connectStored(user, its, used, theirs)));
  }

  private Map<End, List<Steps>> byEnd(Collection<Node> some, Predicate<Node> configured) {
    Map<End, List<Steps>> alike = new LinkedHashMap<>();
    for (Node node : some) {
      Steps steps = of(node);
      End end =
          new End(
              steps.first().hasTask,
              steps.last().hasTask,
              node.isRemoved(),
              !node.isRemoved() && configured.test(node));
      alike.computeIfAbsent(end, any -> new ArrayList<>()).add(steps);
    }
    return alike;
  }

  private void connectStored(End user, List<Steps> users, End used, List<Steps> useds) {
    add(useds, Steps::first, users, Steps::first, Reason.STORED_EDGE);
    add(useds, Steps::last, users, Steps::last, Reason.STORED_EDGE);
    add(useds, Steps::unused, users, Steps::unused, Reason.STORED_EDGE);
    if (user.configured() && used.configured()) {
      return;
    }

    add(
        users,
        Steps::last,
        useds,
        Steps::apply,
        user.deletesLast() ? Reason.AS_IN_TERRAFORM : Reason.PRUDENT);
    add(users, Steps::apply, useds, Steps::apply, Reason.PRUDENT);
    if (used.deletesFirst() && !user.deletesFirst() && (used.removed() || user.deletesLast())) {
      add(useds, Steps::first, users, Steps::last, Reason.STILL_IN_USE);
    } else if (!user.removed()) {
      add(users, Steps::apply, useds, Steps::first, Reason.AS_IN_TERRAFORM);
    }
  }

  /** Makes the creates of some nodes wait for the deletes of others. */
  private void connect(List<Node> givers, List<Node> takers, Reason reason) {
    add(
        takers.stream().filter(cleared::contains).map(this::of).toList(),
        Steps::apply,
        givers.stream().filter(cleared::contains).map(this::of).toList(),
        giver -> deletes(giver) ? deletion(giver) : giver.apply(),
        reason);
  }

  private static Step deletion(Steps steps) {
    return steps.first().hasTask ? steps.first() : steps.last();
  }

  /**
   * Links each step to its followers, leaving out the weakest edge of each cycle.
   *
   * @return the nodes of a cycle in which no edge can give way, or none
   */
  List<Node> link() {
    Set<Step> linked = new HashSet<>();
    // The walk keeps its own stack, since a chain of references may be thousands long.
    List<Step> path = new ArrayList<>();
    Map<Step, Integer> onPath = new HashMap<>();
    for (Iterator<Step> roots = edges.keySet().iterator(); roots.hasNext() || !path.isEmpty(); ) {
      if (path.isEmpty()) {
        Optional.of(roots.next()).filter(root -> !linked.contains(root)).ifPresent(path::add);
        continue;
      }
      Step step = path.get(path.size() - 1);
      onPath.put(step, path.size() - 1);
      Map<Step, Reason> awaited = requireNonNull(edges.get(step));
      Step next = awaited.isEmpty() ? null : awaited.keySet().iterator().next();
      if (next == null) {
        linked.add(path.remove(path.size() - 1));
        onPath.remove(step);
      } else if (linked.contains(next)) {
        awaited.remove(next);
        next.followers.add(step);
        step.waiting++;
      } else if (!onPath.containsKey(next)) {
        path.add(next);
      } else {
        List<Step> cycle = path.subList(onPath.get(next), path.size());
        Step weakest =
            Collections.max(cycle, Comparator.comparing(each -> firstEdge(each).getValue()));
        if (firstEdge(weakest).getValue() == Reason.NECESSARY) {
          return cycle.stream()
              .filter(each -> each.hasTask)
              .map(each -> each.node)
              .distinct()
              .toList();
        }
        requireNonNull(edges.get(weakest)).remove(firstEdge(weakest).getKey());
        List<Step> abandoned = cycle.subList(cycle.indexOf(weakest) + 1, cycle.size());
        abandoned.forEach(onPath::remove);
        abandoned.clear();
      }
    }
    return List.of();
  }

  /** The walk is following each step's first remaining edge. */
  private Map.Entry<Step, Reason> firstEdge(Step step) {
    return requireNonNull(edges.get(step)).entrySet().iterator().next();
  }

  /** Returns every step, with each node's in their order. */
  List<Step> steps() {
    return List.copyOf(edges.keySet());
  }
}
