package dev.loam.agent.converge.edit;

import static java.util.stream.Collectors.joining;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.reference.Address;
import dev.loam.agent.converge.node.Node;
import dev.loam.agent.converge.node.Nodes;
import dev.loam.agent.converge.node.Proposal;
import dev.loam.agent.converge.node.Step;
import dev.loam.agent.converge.work.Mode;
import dev.loam.agent.converge.work.Workers;
import dev.loam.reconciler.change.Breach;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.change.Objection;
import dev.loam.reconciler.change.Phase;
import dev.loam.reconciler.change.ResourcePlan;
import dev.loam.reconciler.record.ResourceRecord;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Judges, at one moment, all the plans that passes have left: which are held, which must wait, and
 * in what order the rest are made. Every destructive step of {@code plan}, {@code apply} and {@code
 * run} is cleared here.
 */
final class Judge {
  private final Nodes nodes;
  private final Edit edit;
  private final Workers workers;
  private final Config config;
  private final List<Node> planned;
  private final Handovers handovers;

  /** The nodes that have no plan yet, or whose steps are under way. */
  private final List<Node> unsettled;

  private final List<Hold> holds = new ArrayList<>();
  private final Set<Node> unreviewed = new HashSet<>();
  private final Stops stops;
  private Optional<Instant> due = Optional.empty();

  Judge(Nodes nodes, Edit edit, Workers workers, Config config) {
    this.nodes = nodes;
    this.edit = edit;
    this.workers = workers;
    this.config = config;
    planned =
        nodes.open().stream()
            .filter(Node::awaitsVerdict)
            .sorted(Comparator.comparing(node -> node.address))
            .toList();
    unsettled = nodes.open().stream().filter(node -> !node.awaitsVerdict()).toList();
    handovers = new Handovers(nodes);
    stops = new Stops(nodes, handovers);
  }

  /**
   * What becomes of the plans.
   *
   * @param stopped the cause of each plan that cannot start: a hold's first node, a node that is
   *     not settled, or the plan's own node if it waits for the edit's delay
   * @param due when that delay ends, unless the configuration is broken
   * @param steps those of the plans that start, linked in their order
   */
  record Verdict(
      List<Hold> holds,
      List<Node> paused,
      Map<Node, Node> stopped,
      Optional<Instant> due,
      Set<Node> cleared,
      List<Step> steps) {}

  Verdict verdict() {
    Map<Node, Node> causes = new LinkedHashMap<>();
    Review review =
        new Review(
            workers.state.approvals(),
            planned.stream().filter(node -> !standing(node).isRefused()).toList());
    if (workers.options.manual()) {
      review
          .hold()
          .ifPresent(
              hold -> {
                holds.add(hold);
                unreviewed.addAll(hold.covered());
                hold.covered().forEach(node -> causes.put(node, hold.shownBy()));
              });
    }
    planned.forEach(this::takeApproval);
    objected().forEach(members -> hold(members, causes));
    // A restored state is current again once the whole of a plan for it has been approved.
    if (unsettled.isEmpty()
        && workers.options.refresh()
        && config.coverage().targeted().isEmpty()
        && planned.stream().allMatch(node -> node.plan().isEmpty() || node.approved.isPresent())) {
      workers.state.approvals().confirm();
    }
    List<Node> paused =
        planned.stream()
            .filter(node -> isPaused(node) && causes.putIfAbsent(node, node) == null)
            .toList();
    unsettled.forEach(node -> causes.put(node, node));
    stops.addEach(causes);
    judgeEdit();
    Set<Node> cleared = new LinkedHashSet<>(planned);
    cleared.removeAll(stops.nodes());
    if (workers.mode != Mode.PLAN) {
      putOffWhatNobodyAskedFor(cleared);
    }
    Order order = new Order(nodes, cleared, handovers);
    List<Node> cycle = order.link();
    if (!cycle.isEmpty()) {
      refuse(cycle);
      return new Judge(nodes, edit, workers, config).verdict();
    }
    Map<Node, Node> stopped = new LinkedHashMap<>();
    planned.forEach(node -> stops.causeOf(node).ifPresent(cause -> stopped.put(node, cause)));
    if (workers.mode == Mode.PLAN
        && workers.state.approvals().hasKey()
        && !review.waiting().isEmpty()
        && (workers.state.approvals().isManual() || cleared.containsAll(review.waiting()))) {
      workers.listener.edit(review.token());
    }
    return new Verdict(holds, paused, stopped, due, cleared, order.steps());
  }

  private boolean isPaused(Node node) {
    return workers.mode != Mode.PLAN
        && workers.state.pauses().of(node.address).isPresent()
        && !node.plan().changes().isEmpty();
  }

  /** Returns all that an approval of a node's plan covers. */
  private ResourcePlan shown(Node node) {
    return node.proposal().orElseThrow().shownWith(standing(node).objections());
  }

  /** A name is not taken if this plan frees it. */
  private ResourcePlan standing(Node node) {
    ResourcePlan plan = node.plan();
    return handovers.takenBy(node).isEmpty()
        ? plan
        : plan.withObjections(
            plan.objections().stream()
                .filter(each -> each.reason() != Held.Reason.ALREADY_EXISTS)
                .toList());
  }

  private void takeApproval(Node node) {
    ResourcePlan plan = standing(node);
    node.approved =
        node.approved.filter(approved -> plan.isWithin(approved) && !unreviewed.contains(node));
    if (node.approved.isPresent() || shown(node).isEmpty() || plan.isRefused()) {
      return;
    }
    boolean reviewed =
        plan.isDestructive()
            && plan.objections().isEmpty()
            && workers.options.hasShown(node.address, plan);
    if (reviewed || workers.state.approvals().cover(node.address, shown(node))) {
      node.approved = Optional.of(plan);
    }
  }

  /** Returns the plans that the gate objects to, in one group for each cause. */
  private Collection<List<Node>> objected() {
    Map<String, List<Node>> byCause = new LinkedHashMap<>();
    for (Node node : planned) {
      ResourcePlan plan = standing(node);
      if (!plan.objections().isEmpty() && node.approved.isEmpty() && !unreviewed.contains(node)) {
        Objection first = plan.objections().get(0);
        boolean shared = first.kind() == Objection.Kind.SHARED && !plan.isRefused();
        byCause
            .computeIfAbsent(shared ? first.cause() : node.address, any -> new ArrayList<>())
            .add(node);
      }
    }
    return byCause.values();
  }

  private void hold(List<Node> members, Map<Node, Node> causes) {
    ResourcePlan plan = standing(members.get(0));
    Objection first = plan.objections().get(0);
    if (plan.isRefused()) {
      Hold hold = new Hold(first.reason(), plan.message(), members, "");
      holds.add(hold);
      causes.put(hold.shownBy(), hold.shownBy());
      return;
    }
    // What would be destroyed along with the members is shown, and approved, together with them.
    List<Node> covered =
        Stream.concat(
                members.stream(),
                new Stops(nodes, handovers)
                    .add(members, members.get(0)).nodes().stream()
                        .filter(
                            node ->
                                node.plan().isDestructive()
                                    && !unreviewed.contains(node)
                                    && standing(node).objections().isEmpty()))
            .toList();
    String why = members.size() == 1 ? plan.message() : first.message();
    Hold hold = Hold.approvable(first.reason(), why, covered, workers.state.approvals().key());
    if (stands(hold)) {
      members.forEach(member -> causes.put(member, hold.shownBy()));
    }
  }

  /** Returns whether a hold stands. If it has been approved, each plan that it covers now is. */
  private boolean stands(Hold hold) {
    if (workers.state.approvals().of(hold.token()).isEmpty()) {
      holds.add(hold);
      return true;
    }
    workers
        .state
        .approvals()
        .use(
            hold.token(),
            hold.covered().stream().collect(Collectors.toMap(node -> node.address, this::shown)));
    hold.covered().forEach(node -> node.approved = Optional.of(standing(node)));
    return false;
  }

  /** The edit's destructive steps stand or fall together. */
  private void judgeEdit() {
    List<Node> members = planned.stream().filter(Edit::includes).toList();
    if (members.isEmpty()) {
      return;
    }
    Set<String> removedTypes =
        members.stream().filter(Node::isRemoved).map(node -> node.type).collect(Collectors.toSet());
    Optional<Node> cause =
        members.stream()
            .flatMap(node -> stops.causeOf(node).stream())
            .findFirst()
            .or(
                () ->
                    unsettled.stream()
                        .filter(
                            node ->
                                node.isUnplanned()
                                    && (edit.mayTouch(node, config)
                                        || mayBeARename(node, removedTypes)))
                        .findFirst())
            .or(() -> unknownCollection(members))
            .or(() -> notPassedByThePolicy(members));
    if (cause.isPresent()) {
      stops.add(members, cause.get());
      return;
    }
    List<Node> unapproved = members.stream().filter(node -> node.approved.isEmpty()).toList();
    Optional<Hold> unforeseen = protectedButUnknown(unapproved);
    if (unforeseen.isPresent()) {
      if (stands(unforeseen.get())) {
        stops.add(members, unforeseen.get().shownBy());
        return;
      }
      unapproved = List.of();
    }
    Optional<Hold> tooMany = edit.overLimit(unapproved);
    if (tooMany.isPresent() && workers.mode == Mode.PLAN) {
      workers.listener.overLimit();
    } else if (tooMany.isPresent()) {
      if (stands(tooMany.get())) {
        stops.add(members, tooMany.get().shownBy());
        return;
      }
      unapproved = List.of();
    }
    if (workers.mode == Mode.RUN) {
      due = edit.isSuspended() ? Optional.empty() : edit.announce(unapproved);
      if (due.isPresent() || edit.isSuspended()) {
        stops.addEach(
            members.stream()
                .collect(
                    Collectors.toMap(node -> node, node -> node, (a, b) -> a, LinkedHashMap::new)));
      }
    }
  }

  /**
   * Returns a harmless step of the edit that the policy stops, or could stop before anything is
   * destroyed.
   */
  private Optional<Node> notPassedByThePolicy(List<Node> members) {
    List<Node> judged =
        nodes.open().stream()
            .filter(
                node ->
                    node.proposal().filter(Proposal::inEdit).isPresent()
                        && !node.plan().breaches().isEmpty())
            .toList();
    Set<Node> needingThem =
        judged.isEmpty()
            ? Set.of()
            : new Stops(nodes, handovers).add(members, members.get(0)).nodes();
    return judged.stream()
        .flatMap(
            node ->
                node.plan().breaches().stream().anyMatch(Breach::stops)
                    ? stops.causeOf(node).stream()
                    : workers.mode != Mode.PLAN
                            && !needingThem.contains(node)
                            && node.plan().breaches().stream().anyMatch(Breach::isPending)
                        ? Stream.of(stops.causeOf(node).orElse(node))
                        : Stream.empty())
        .findFirst();
  }

  /** Returns whether a new resource that has no plan yet may want a removed one's object. */
  private boolean mayBeARename(Node node, Set<String> removedTypes) {
    return removedTypes.contains(node.type)
        && !node.triedHarmless
        && node.status().phase() != Phase.HELD
        && node.block.filter(block -> !block.isData()).isPresent()
        && nodes.record(node).flatMap(ResourceRecord::current).isEmpty();
  }

  /** Returns a hold if protected instances cannot be planned until the edit has begun. */
  private Optional<Hold> protectedButUnknown(List<Node> unapproved) {
    return nodes.open().stream()
        .filter(
            node ->
                !unapproved.isEmpty()
                    && Address.isCollection(node.address)
                    && workers.values.isUnknown(node.address))
        .filter(node -> new Stops(nodes, handovers).add(unapproved, node).nodes().contains(node))
        .map(node -> Address.resource(node.address))
        .filter(
            resource ->
                workers.state.records().entrySet().stream()
                    .anyMatch(
                        each ->
                            each.getValue().policy().protect()
                                && Address.resource(each.getKey()).equals(resource)))
        .findFirst()
        .map(
            resource ->
                Hold.approvable(
                    Held.Reason.NEEDS_APPROVAL,
                    "The instances of "
                        + resource
                        + " are protected, and are not known until this edit has destroyed"
                        + " something. Approve to go on. They stay protected.",
                    unapproved,
                    workers.state.approvals().key()));
  }

  /** Returns a collection whose instances can be known before anything is destroyed. */
  private Optional<Node> unknownCollection(List<Node> members) {
    Set<Node> needingThem = new Stops(nodes, handovers).add(members, members.get(0)).nodes();
    return nodes.open().stream()
        .filter(node -> Address.isCollection(node.address) && !needingThem.contains(node))
        .filter(node -> workers.values.isUnknown(node.address))
        .map(node -> stops.causeOf(node).orElse(node))
        .filter(cause -> workers.mode != Mode.PLAN || stops.causeOf(cause).isPresent())
        .findFirst();
  }

  /**
   * A drift repair or a renewal does not destroy a dependant merely because a planned value is
   * unknown. That dependant is planned again afterwards, and then counts as edited.
   */
  private static void putOffWhatNobodyAskedFor(Set<Node> cleared) {
    Deque<Node> open = new ArrayDeque<>();
    cleared.stream()
        .filter(node -> node.approved.isEmpty() && !Edit.includes(node) && Edit.counts(node.plan()))
        .filter(node -> node.isBehind() && node.plan().isAskedFor())
        .forEach(open::add);
    for (Set<Node> seen = new HashSet<>(open); !open.isEmpty(); ) {
      Node node = open.pop();
      node.replacePlan(ResourcePlan.EMPTY);
      node.waiters.stream()
          .filter(waiter -> cleared.contains(waiter) && !waiter.isRemoved() && seen.add(waiter))
          .forEach(open::add);
    }
  }

  private void refuse(List<Node> cycle) {
    Node node =
        cycle.stream()
            .filter(each -> handovers.takenBy(each).isPresent())
            .findFirst()
            .orElseThrow();
    String message =
        "No order can make these changes, since each object must wait for another to give up its"
            + " name: "
            + cycle.stream().map(each -> each.address).sorted().collect(joining(", "))
            + ". Free the name in one apply and take it in the next, or use moved.";
    node.replacePlan(
        node.plan()
            .withObjections(
                List.of(
                    new Objection(
                        Held.Reason.REPLACEMENT_REFUSED,
                        Objection.Kind.REFUSAL,
                        "cycle",
                        message))));
  }
}
