package dev.loam.agent.config.block;

import dev.loam.agent.config.reference.Address;
import dev.loam.engine.concurrent.Daemons;
import dev.loam.engine.concurrent.Futures;
import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.engine.redaction.Redactor;
import dev.loam.reconciler.schedule.Scheduler;
import dev.loam.schema.Diagnostic;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Has providers validate every block before anything runs, with each reference unknown. */
public final class ProviderValidation {
  /** Most of a call to a plugin is spent waiting. */
  private static final int AT_ONCE = 4;

  private final Map<String, String> environment;
  private final List<Diagnostic> mistakes;
  private final Map<String, Lifecycle> started = new ConcurrentHashMap<>();

  private record Check(Body body, Consumer<Call> work) {}

  private record Findings(List<Diagnostic> mistakes, List<Diagnostic> warnings) {}

  public ProviderValidation(Map<String, String> environment, List<Diagnostic> mistakes) {
    this.environment = environment;
    this.mistakes = mistakes;
  }

  /**
   * Adds the mistakes that it finds, and returns the warnings. Both are in the order of the blocks.
   */
  public List<Diagnostic> run(Collection<Block> blocks) {
    List<Check> checks = new ArrayList<>();
    Set<String> providers = new HashSet<>();
    for (Block block : blocks) {
      if (Address.isCollection(block.address()) || Address.isAll(block.address())) {
        checks.add(new Check(block.body(), call -> block.body().foresee(Map.of(), call)));
        continue;
      }
      ProviderSource source = block.provider().source();
      if (providers.add(block.provider().name())) {
        checks.add(validation(source, Category.PROVIDER, source.name(), block.provider().body()));
      }
      checks.add(
          validation(
              source,
              block.isData() ? Category.DATA_SOURCE : Category.RESOURCE,
              block.type(),
              block.body()));
    }

    List<Diagnostic> warnings = new ArrayList<>();
    ExecutorService threads =
        Executors.newFixedThreadPool(AT_ONCE, Daemons.named("loam-validation"));
    try {
      checks.stream()
          .map(check -> CompletableFuture.supplyAsync(() -> run(check), threads))
          .toList()
          .stream()
          .map(Futures::join)
          .forEach(
              found -> {
                mistakes.addAll(found.mistakes());
                warnings.addAll(found.warnings());
              });
    } finally {
      threads.shutdownNow();
      started.values().forEach(Lifecycle::close);
    }
    checkSemaphores(blocks);
    return warnings;
  }

  private void checkSemaphores(Collection<Block> blocks) {
    Map<String, Integer> semaphores = new HashMap<>();
    for (Block block : blocks) {
      for (Scheduler.Limit limit : block.options().semaphores()) {
        int permits = semaphores.computeIfAbsent(limit.name(), name -> limit.permits());
        if (permits != limit.permits()) {
          mistakes.addAll(
              block
                  .body()
                  .place()
                  .mistake(
                      limit.name()
                          + " has a count of "
                          + limit.permits()
                          + " here and "
                          + permits
                          + " elsewhere; make them the same")
                  .errors());
        }
      }
    }
  }

  private Check validation(ProviderSource source, Category category, String type, Body body) {
    return new Check(
        body,
        call ->
            started
                .computeIfAbsent(source.name(), name -> source.start(environment))
                .validate(
                    category,
                    new Request(
                        type,
                        WriteOnlyValues.withUnknownTriggers(
                            body.schema(), body.foresee(Map.of(), call))),
                    call));
  }

  private static Findings run(Check check) {
    Call call = new Call();
    List<Diagnostic> errors = List.of();
    try {
      check.work().accept(call);
    } catch (Failure e) {
      errors =
          e.errors().stream()
              .map(
                  error ->
                      check
                          .body()
                          .locate(
                              DiagnosticText.rewrite(
                                  error, text -> Redactor.redact(text, call.secrets()))))
              .toList();
    }
    return new Findings(errors, call.warnings().stream().map(check.body()::locate).toList());
  }
}
