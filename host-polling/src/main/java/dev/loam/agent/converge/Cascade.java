package dev.loam.agent.converge;

import dev.loam.agent.config.Block;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Diagnostic;
import dev.loam.engine.lifecycle.Failure;
import dev.loam.engine.reconcile.Change;
import dev.loam.engine.reconcile.ConfiguredProvider;
import dev.loam.engine.reconcile.Held;
import dev.loam.engine.reconcile.Reconciler;
import dev.loam.engine.reconcile.ResourceRecord;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Before an object is destroyed to be replaced, deletes those that depend on it and will be
 * replaced as a result.
 */
final class Cascade {
  private static final Duration REMOVAL_CHECK = Duration.ofMillis(250);

  private final Convergence agent;
  private final Pass pass;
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
    graph
        .leavingUser(node)
        .ifPresent(
            user -> {
              String message =
                  "Its replacement waits for the removal of " + user.getKey() + ", which uses it.";
              throw user.getValue().phase().isStuck()
                  ? Held.firmly(Held.Reason.PROTECTED, message)
                  : Held.waiting(message, REMOVAL_CHECK);
            });
    if (!graph.hasWaiters(node)) {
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
    Deque<Map.Entry<Node, Change>> replaced = new ArrayDeque<>();
    for (Node dependant : dependants) {
      Optional<Block> block =
          dependant.block.filter(
              declared ->
                  !declared.isData()
                      && agent
                          .graph
                          .record(dependant)
                          .flatMap(ResourceRecord::current)
                          .isPresent());
      if (block.isEmpty()) {
        planned.put(dependant.address, Value.unknown(Type.DYNAMIC));
      } else if (!dependant.options().noop()) {
        Change effect =
            with(
                dependant,
                (reconciler, call) ->
                    reconciler.plan(block.get().desired(new Values(agent.graph, call, planned))));
        planned.put(dependant.address, effect.after());
        if (effect.action() == Change.Action.REPLACE
            && !dependant.options().createBeforeDestroy()) {
          replaced.push(Map.entry(dependant, effect));
        }
      }
    }
    pass.awaitTurn(
        change.token(),
        replaced.isEmpty()
            ? "replaced"
            : "replaced, with " + replaced.size() + " that depend on it",
        1 + replaced.size());
    agent.graph.changing(node, change);
    replaced.forEach(
        entry ->
            with(
                entry.getKey(),
                (reconciler, call) -> {
                  Change deletion =
                      new Change(
                          Change.Action.DELETE,
                          entry.getValue().schema(),
                          entry.getValue().before(),
                          Value.nullOf(Type.DYNAMIC),
                          List.of(),
                          entry.getValue().sensitive(),
                          "");
                  long began = System.nanoTime();
                  agent.graph.listener.started(entry.getKey().address, deletion);
                  reconciler.vacate();
                  agent.graph.listener.finished(
                      entry.getKey().address,
                      deletion,
                      Duration.ofNanos(System.nanoTime() - began));
                  return deletion;
                }));
  }

  /** Runs the reconciler on a dependant, under its provider as it is configured today. */
  private Change with(Node dependant, BiFunction<Reconciler, Call, Change> work) {
    Call call = new Call(agent.abort);
    dependant.options().timeout().ifPresent(call::timeout);
    Block block =
        dependant.block.orElseThrow(
            () -> Held.waiting("The configuration has just changed.", Duration.ZERO));
    try (ConfiguredProvider provider =
        agent.providers.acquire(block.provider(), new Values(agent.graph, call, Map.of()), call)) {
      return work.apply(pass.reconciler(provider, dependant, call), call);
    } catch (Held held) {
      String message = "Replacing it affects " + dependant.address + ". " + held.getMessage();
      throw held.reason() == Held.Reason.WAITING
          ? Held.waiting(message, held.recheck())
          : Held.untilApproved(held.reason(), message, held.token().orElse(""));
    } catch (Failure e) {
      throw new Failure(
          e.errors().stream()
              .map(
                  error ->
                      Diagnostic.error(
                          "Replacing it affects " + dependant.address,
                          error.toString(),
                          AttributePath.ROOT))
              .toList(),
          e.effect(),
          e.retryAfter());
    }
  }
}
