package dev.loam.agent.converge;

import dev.loam.agent.config.Address;
import dev.loam.agent.config.Block;
import dev.loam.agent.config.Config;
import dev.loam.agent.config.ProviderBlock;
import dev.loam.agent.state.State;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.reconciler.Change;
import dev.loam.reconciler.Policy;
import dev.loam.reconciler.ResourceRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Brings the nodes into line with a configuration. */
final class Reload {
  private final Mode mode;
  private final State state;
  private final Listener listener;
  private final Nodes nodes;
  private final Timetable timetable;
  private final Edit edit;
  private final Protections protections;
  private boolean hasLoaded;

  Reload(
      Mode mode,
      State state,
      Listener listener,
      Nodes nodes,
      Timetable timetable,
      Edit edit,
      Protections protections) {
    this.mode = mode;
    this.state = state;
    this.listener = listener;
    this.nodes = nodes;
    this.timetable = timetable;
    this.edit = edit;
    this.protections = protections;
  }

  /**
   * Puts a configuration in force and gives a pass to whatever it changes, unless a move has to
   * wait for a running task. No step stays cleared that has not begun.
   *
   * @param planAgain whether the plans that wait for a verdict are out of date too
   */
  boolean load(Config next, boolean planAgain) {
    checkReadWhole(next);
    checkRemovedIsSpeltRight(next);
    List<Node> leftAlone =
        nodes.all().stream()
            .filter(
                node -> !next.blocks().containsKey(node.address) && !next.isRemoved(node.address))
            .toList();
    if (leftAlone.stream().anyMatch(node -> node.busy) || !move(next.moves())) {
      return false;
    }
    leftAlone.forEach(nodes::drop);
    followRemoved(next);
    edit.suspend(false);
    Set<Node> changed = takeBlocks(next);
    List.copyOf(state.statuses().keySet()).stream()
        .filter(
            address ->
                nodes.find(address).isEmpty()
                    && !(next.coverage().leavesAlone(address) && state.record(address).isPresent()))
        .forEach(state::clearStatus);
    Stream.concat(next.blocks().values().stream(), next.unwanted().values().stream())
        .forEach(
            block ->
                nodes
                    .find(block.address())
                    .ifPresent(
                        node -> {
                          node.options = block.options();
                          announce(node, block.policy());
                          protections.ask(node, block.policy());
                        }));
    // A failure must not leave half of a configuration in force. Each tick tries again, and warns.
    var unused = protections.recordWhatCan();
    for (Node node : nodes.all()) {
      Optional<ProviderBlock> provider =
          node.block
              .map(Block::provider)
              .or(
                  () ->
                      nodes
                          .record(node)
                          .flatMap(record -> next.provider(record.origin().provider())));
      node.resourceType =
          provider
              .filter(any -> node.block.filter(Block::isData).isEmpty())
              .map(block -> block.source().schema().resources().get(node.type));
      node.lane = timetable.lane(node, provider);
    }
    Wiring.connect(nodes, next, state.records());
    // What was blocked or held may not be so under the new edges.
    nodes.all().stream()
        .filter(
            node ->
                !node.steps.isEmpty()
                    || (node.awaitsVerdict()
                        ? planAgain
                        : !node.isDone()
                            && !node.busy
                            && !(node.isReady() && timetable.scheduler.isDue(node))))
        .forEach(changed::add);
    changed.forEach(nodes::markPending);
    // After a restart the first look at what exists is routine, and must not keep edits waiting.
    nodes.release(
        changed,
        node ->
            mode == Mode.RUN
                && !hasLoaded
                && !node.isRemoved()
                && nodes.record(node).filter(ResourceRecord::hasHistory).isPresent());
    hasLoaded = true;
    return true;
  }

  /**
   * A change that only the record shows is in a plan too, or a pipeline would skip the apply that
   * records it.
   */
  private void announce(Node node, Policy asked) {
    nodes
        .record(node)
        .filter(record -> mode == Mode.PLAN && !node.isRemoved() && record.holdsAnything())
        .map(ResourceRecord::policy)
        .ifPresent(
            stored -> {
              List<String> changes = new ArrayList<>();
              Map.<String, Function<Policy, Object>>of(
                      "prevent_destroy",
                      Policy::protect,
                      "replace_on_drift",
                      Policy::replaceOnDrift,
                      "on_remove",
                      Policy::onRemove)
                  .forEach(
                      (key, value) -> {
                        if (!value.apply(stored).equals(value.apply(asked))) {
                          changes.add(
                              ("~ "
                                      + key
                                      + " = "
                                      + value.apply(stored)
                                      + " -> "
                                      + value.apply(asked))
                                  .toLowerCase(Locale.ROOT));
                        }
                      });
              if (!changes.isEmpty()) {
                listener.lifecycle(node.address, changes.stream().sorted().toList());
              }
            });
  }

  /** Records what the configuration still says of each removed object, before that is planned. */
  private void followRemoved(Config next) {
    state
        .records()
        .forEach(
            (address, record) -> {
              if (next.isRemoved(address)) {
                Node node = nodes.add(address, record.type());
                Policy last = protections.unrecorded(node).orElse(record.policy());
                Policy asked = next.coverage().policyOfRemoved(address, last);
                if (!asked.equals(last)) {
                  protections.ask(node, asked);
                }
              }
            });
  }

  /** A misspelt entry would let the object that it was meant to keep be destroyed. */
  private void checkRemovedIsSpeltRight(Config next) {
    if (!next.coverage().removed().containsValue(false)) {
      return;
    }
    Set<String> stored = new HashSet<>();
    Set<String> doomed = new HashSet<>();
    state
        .records()
        .forEach(
            (address, record) -> {
              List<String> names = List.of(address, Address.resource(address));
              stored.addAll(names);
              if (next.isRemoved(address)
                  && !next.moves().containsKey(address)
                  && next.coverage().destroys(address).isEmpty()
                  && record.removal() == Change.Action.DELETE) {
                doomed.addAll(names);
              }
            });
    next.coverage()
        .removed()
        .forEach(
            (from, destroy) ->
                Suggestion.nearest(doomed, from)
                    .filter(any -> !destroy && !stored.contains(from))
                    .ifPresent(
                        near -> {
                          throw Failure.of(
                              "The removed entry for " + from + " names nothing in the state",
                              "Did you mean "
                                  + near
                                  + "? That would be destroyed, so nothing was changed. If the"
                                  + " entry has done its work, delete it.");
                        }));
  }

  /** Gives each node its block, or none, and returns those that need a pass for that. */
  private Set<Node> takeBlocks(Config next) {
    Set<Node> changed = new LinkedHashSet<>();
    next.blocks()
        .forEach(
            (address, block) -> {
              Node node = nodes.add(address, block.type());
              if (node.block.filter(block::saysSameAs).isEmpty()) {
                changed.add(node);
                edit.withdraw(node);
                node.approved = Optional.empty();
              }
              node.block = Optional.of(block);
            });
    for (Node node : nodes.all()) {
      if (!next.blocks().containsKey(node.address)
          && (node.block.isPresent() || node.proposal().isEmpty())) {
        node.block = Optional.empty();
        changed.add(node);
      }
    }
    return changed;
  }

  /** Refuses to take a resource as removed when its file may only have been cut short. */
  private void checkReadWhole(Config next) {

    state
        .records()
        .forEach(
            (address, record) -> {
              Config.Gap gap = next.gapFor(record.policy().file()).orElse(null);
              if (gap != null
                  && record.removal() != Change.Action.NONE
                  && next.isRemoved(address)
                  && next.coverage().destroys(address).isEmpty()
                  && !next.moves().containsKey(address)) {
                throw gap.place()
                    .mistake(
                        gap.problem()
                            + ", so it may have been cut short. Nothing was changed, and "
                            + address
                            + " is not taken as removed. If it is to go, write "
                            + gap.remedy());
              }
            });
  }

  private boolean move(Map<String, String> moves) {
    Map<String, String> due = new LinkedHashMap<>();
    Set<String> taken = new HashSet<>();
    for (String from : moves.keySet()) {
      String to = from;
      for (int hops = 0; moves.containsKey(to) && hops <= moves.size(); hops++) {
        to = moves.get(to);
      }
      if (nodes.find(from).isPresent()
          && Stream.of(from, to)
              .flatMap(address -> nodes.find(address).stream())
              .anyMatch(node -> node.busy)) {
        return false;
      }
      if (state.record(from).isPresent()) {
        if (moves.containsKey(to)
            || !taken.add(to)
            || state.record(to).filter(ResourceRecord::holdsAnything).isPresent()) {
          throw Failure.of(
              "Cannot move " + from,
              to
                  + " already has an object, or the moves form a cycle. Forget one of the two, or"
                  + " remove the move.");
        }
        due.put(from, to);
      }
    }
    if (!due.isEmpty()) {
      state.move(due);
    }
    due.forEach(
        (from, to) -> {
          listener.moved(from, to);
          nodes.find(from).ifPresent(nodes::drop);
        });
    return true;
  }
}
