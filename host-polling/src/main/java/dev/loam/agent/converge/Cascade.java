package dev.loam.agent.converge;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.Block;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.reconciler.Adoption;
import dev.loam.reconciler.Change;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.DesiredState;
import dev.loam.reconciler.Held;
import dev.loam.reconciler.Reconciler;
import dev.loam.reconciler.ResourceRecord;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * Before an object is destroyed to be replaced, deletes those that depend on it and will be
 * replaced as a result.
 */
final class Cascade {

  private record Unread(String address, boolean isStuck) {}

  private final Convergence agent;
  private final Pass pass;
  private final Map<Node, Unread> unread = new HashMap<>();
  private final Map<String, Value> planned = new HashMap<>();

  private Cascade(Convergence agent, Pass pass) {
    this.agent = agent;
    this.pass = pass;
  }

  /**
   * Returns when the object can go. If any part is held, nothing has been deleted.
   *
   * @param goingAlone is run before this waits for other passes, which may be in this one's batch
   */
  static void clearTheWay(
      Convergence agent, Pass pass, Node node, Change change, Runnable goingAlone) {
    Graph graph = agent.graph;
    if (!graph.hasUsers(node)) {
      pass.awaitTurn(change.token(), "replaced", 1);
      return;
    }
    goingAlone.run();
    List<Node> dependants;
    try {
      dependants = graph.fence(node);
    } catch (InterruptedException e) {
      throw new IllegalStateException("only a provider's own operations are interrupted", e);
    }
    try {
      new Cascade(agent, pass).run(node, change, dependants);
    } finally {
      graph.unfence(dependants);
    }
  }

  private void run(Node node, Change change, List<Node> dependants) {
    planned.put(node.address, change.after());
    noteUnreadInputs(node, dependants);
    Map<Node, Change> doomed = new LinkedHashMap<>();
    for (Node dependant : dependants) {
      Optional<Block> block = dependant.block;
      if (agent.graph.record(dependant).flatMap(ResourceRecord::current).isEmpty()) {
        boolean matters =
            block.filter(resource -> !resource.isData() && !resource.options().noop()).isPresent()
                && agent.graph.hasUsers(dependant);
        planned.put(
            dependant.address,
            matters ? plan(dependant, block.get()).after() : Value.unknown(Type.DYNAMIC));
      } else if (block.isEmpty()) {
        Change removal =
            with(
                dependant,
                (reconciler, call) -> {
                  agent
                      .graph
                      .removalGuard
                      .hold(dependant.address)
                      .ifPresent(
                          held -> {
                            throw held;
                          });
                  return reconciler.planRemoval();
                });
        if (removal.action() == Change.Action.DELETE) {
          doomed.put(dependant, removal);
        }
      } else if (!dependant.options.noop()) {
        Change effect = plan(dependant, block.get());
        planned.put(dependant.address, effect.after());
        // What nobody asked for deletes no dependant on a guess. That gets its own pass afterwards.
        boolean mayGo =
            change.cause().isAskedFor() || pass.skipsItsTurn || !effect.restsOnUnknowns();
        if (effect.action() == Change.Action.REPLACE
            && !dependant.options.createBeforeDestroy()
            && mayGo) {
          checkInputs(node, dependant);
          doomed.put(dependant, effect);
        }
      }
    }
    node.stalled = false;
    int replaced =
        (int) doomed.keySet().stream().filter(dependant -> !dependant.isRemoved()).count();
    pass.awaitTurn(
        change.token(),
        replaced == 0 ? "replaced" : "replaced, with " + replaced + " that depend on it",
        1 + replaced);
    agent.graph.changing(node, change);
    while (!doomed.isEmpty()) {
      // The objects were made under the recorded edges, which the configuration may since have
      // changed.
      Set<String> used =
          doomed.keySet().stream()
              .flatMap(user -> agent.graph.record(user).stream())
              .flatMap(record -> record.policy().dependsOn().stream())
              .collect(Collectors.toSet());
      List<Node> free =
          doomed.keySet().stream().filter(candidate -> !used.contains(candidate.address)).toList();
      (free.isEmpty() ? List.copyOf(doomed.keySet()) : free)
          .forEach(dependant -> delete(dependant, requireNonNull(doomed.remove(dependant))));
    }
  }

  /**
   * Notes, for each dependant, something else that it needs and that has yet to have its pass. Two
   * replacements with a dependant in common must not wait for each other, so the second goes ahead.
   */
  private void noteUnreadInputs(Node node, List<Node> dependants) {
    Set<Node> affected = new HashSet<>(dependants);
    affected.add(node);

    synchronized (agent.graph) {
      for (Node dependant : dependants) {
        for (Node input : dependant.prerequisites) {
          if (unread.containsKey(input)) {
            unread.put(dependant, unread.get(input));
          } else if (!affected.contains(input)
              && !input.isRemoved()
              && !input.isDone()
              && !input.isBehindAStall()) {
            unread.put(dependant, new Unread(input.address, input.status.phase().isStuck()));
          }
        }
      }
    }
  }

  /** Such an input looks like a change, and what was deleted for it could not be made again. */
  private void checkInputs(Node node, Node doomed) {
    Unread input = unread.get(doomed);
    if (input != null && input.isStuck()) {
      throw Failure.of(
          "Replacing it affects " + doomed.address,
          "That needs " + input.address() + ", which has not converged.");
    }
    if (input != null) {
      node.stalled = true;
      throw Held.waiting(
          "Replacing it affects " + doomed.address + ", which waits for " + input.address() + ".",
          Duration.ofSeconds(1));
    }
  }

  private Change plan(Node dependant, Block block) {
    return with(
        dependant,
        (reconciler, call) -> {
          Adoption adoption = reconciler.adoption();
          DesiredState desired = block.desired(new Values(agent.graph, call, planned));
          pass.importId(dependant)
              .map(adoption::lookUp)
              .ifPresent(found -> adoption.assume(found, Optional.of(desired)));
          return reconciler.plan(desired);
        });
  }

  private void delete(Node dependant, Change effect) {
    Change deletion = effect.asDeletion();
    long began = System.nanoTime();
    agent.graph.listener.started(dependant.address, deletion);
    with(
        dependant,
        (reconciler, call) -> {
          boolean deleted =
              dependant
                  .block
                  .map(
                      block ->
                          reconciler.deleteBeforeReplacement(
                              block.desired(new Values(agent.graph, call, planned))))
                  .orElseGet(() -> reconciler.undo().action() == Change.Action.DELETE);
          if (deleted) {
            agent.graph.listener.finished(
                dependant.address, deletion, Duration.ofNanos(System.nanoTime() - began));
          }
          return deletion;
        });
  }

  /** Runs the reconciler on a dependant, under its provider as it is configured today. */
  private Change with(Node dependant, BiFunction<Reconciler, Call, Change> work) {
    Call call = agent.newCall();
    dependant.options.timeout().ifPresent(call::timeout);
    try (ConfiguredProvider provider =
        agent.providers.acquire(
            agent.graph.requireProvider(dependant),
            new Values(agent.graph, call, Map.of()),
            call)) {
      return work.apply(NodeHost.reconciler(agent, dependant, provider, call), call);
    } catch (Held held) {
      String message = "Replacing it affects " + dependant.address + ". " + held.getMessage();
      if (held.reason() == Held.Reason.OUTCOME_UNKNOWN) {
        // The answer goes by the dependant's address, not by this one's.
        throw Failure.of("Resolve " + dependant.address + " first", message);
      }
      throw held.reason() == Held.Reason.WAITING
          ? Held.waiting(message, held.recheck())
          : Held.untilApproved(held.reason(), message, held.token().orElse(""));
    } catch (Failure e) {
      throw e.map(
          error ->
              Diagnostic.error(
                  "Replacing it affects " + dependant.address,
                  error.toString(),
                  AttributePath.ROOT));
    }
  }
}
