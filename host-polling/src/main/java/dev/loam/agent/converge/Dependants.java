package dev.loam.agent.converge;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.Block;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.reconciler.Adoption;
import dev.loam.reconciler.Change;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.DesiredState;
import dev.loam.reconciler.Held;
import dev.loam.reconciler.Reconciler;
import dev.loam.reconciler.ResourceRecord;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * A worker's part in a {@link Cascade}: it plans the dependants of a replacement, and deletes those
 * that must go first.
 */
final class Dependants {
  private final Workers workers;
  private final Task.Revision revision;

  Dependants(Workers workers, Task.Revision revision) {
    this.workers = workers;
    this.revision = revision;
  }

  /** Plans the dependants for one replacement, or for that and the task's others together. */
  Task.CascadePlan plan(Task.PlanCascade task, boolean together) {
    Map<String, Value> planned = new HashMap<>(together ? task.others() : Map.of());
    planned.put(task.entry().address(), task.change().after());
    Map<Task.Entry, Change> doomed = new LinkedHashMap<>();
    // What nobody asked for deletes no dependant on a guess. That gets its own pass afterwards.
    boolean askedFor = together || task.change().cause().isAskedFor() || task.approved();
    for (Task.Entry dependant : task.dependants()) {
      Optional<Block> managed =
          dependant.block().filter(block -> !block.isData() && !block.options().noop());
      if (workers.state.record(dependant.address()).flatMap(ResourceRecord::current).isEmpty()) {
        planned.put(
            dependant.address(),
            managed
                .filter(any -> dependant.hasDependants())
                .map(block -> plan(dependant, block, planned).after())
                .orElse(Value.unknown(Type.DYNAMIC)));
      } else if (dependant.block().isEmpty()) {
        Change removal = with(dependant, (reconciler, call) -> reconciler.planRemoval());
        if (removal.action() == Change.Action.DELETE) {
          doomed.put(dependant, removal);
        }
      } else if (managed.isPresent()) {
        Change effect = plan(dependant, managed.get(), planned);
        planned.put(dependant.address(), effect.after());
        if (effect.action() == Change.Action.REPLACE
            && !dependant.options().createBeforeDestroy()
            && (askedFor || !effect.restsOnUnknowns())) {
          doomed.put(dependant, effect);
        }
      }
    }
    return new Task.CascadePlan(doomed, planned);
  }

  private Change plan(Task.Entry dependant, Block block, Map<String, Value> planned) {
    return with(
        dependant,
        (reconciler, call) -> {
          Adoption adoption = reconciler.adoption();
          DesiredState desired =
              block.desired(workers.values.scope(revision.config(), call, planned));
          workers
              .importId(dependant)
              .map(adoption::lookUp)
              .ifPresent(found -> adoption.assume(found, Optional.of(desired)));
          return reconciler.plan(desired);
        });
  }

  /**
   * Deletes a plan's dependants, users first. Returns false if it stopped because the configuration
   * was reloaded.
   */
  boolean delete(Task.CascadePlan plan) {
    List<Task.Entry> left = new ArrayList<>(plan.doomed().keySet());
    while (!left.isEmpty()) {
      // The objects were made under the recorded edges, which the configuration may since have
      // changed.
      Set<String> used =
          left.stream()
              .flatMap(user -> workers.state.record(user.address()).stream())
              .flatMap(record -> record.policy().dependsOn().stream())
              .collect(Collectors.toSet());
      Map<Boolean, List<Task.Entry>> byUse =
          left.stream().collect(Collectors.partitioningBy(each -> used.contains(each.address())));
      List<Task.Entry> free = requireNonNull(byUse.get(false));
      for (Task.Entry dependant : free.isEmpty() ? left : free) {
        if (revision.superseded().isCancelled()) {
          return false;
        }
        delete(
            dependant, requireNonNull(plan.doomed().get(dependant)).asDeletion(), plan.planned());
      }
      left = free.isEmpty() ? List.of() : requireNonNull(byUse.get(true));
    }
    return true;
  }

  private void delete(Task.Entry dependant, Change deletion, Map<String, Value> planned) {
    long began = System.nanoTime();
    workers.listener.started(dependant.address(), deletion);
    boolean deleted =
        with(
            dependant,
            (reconciler, call) ->
                dependant
                    .block()
                    .map(
                        block ->
                            reconciler.deleteBeforeReplacement(
                                block.desired(
                                    workers.values.scope(revision.config(), call, planned))))
                    .orElseGet(() -> reconciler.undo().action() == Change.Action.DELETE));
    if (deleted) {
      workers.listener.finished(
          dependant.address(), deletion, Duration.ofNanos(System.nanoTime() - began));
    }
  }

  /** Runs the reconciler on a dependant, under its provider as it is configured today. */
  private <T> T with(Task.Entry dependant, BiFunction<Reconciler, Call, T> work) {
    Call call = workers.newCall(revision.config(), dependant.options());
    try (ConfiguredProvider provider = workers.acquire(dependant, revision.config(), call)) {
      return work.apply(
          NodeHost.reconciler(workers, revision, dependant, provider, call, NodeHost.Permits.ALL),
          call);
    } catch (Held held) {
      throw Cascade.affecting(dependant.address(), held);
    } catch (Failure e) {
      throw e.map(
          error -> Diagnostic.of("Replacing it affects " + dependant.address(), error.toString()));
    }
  }
}
