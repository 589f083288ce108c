package dev.loam.agent.config.block;

import dev.loam.agent.config.reference.Address;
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
import java.util.function.Consumer;

/** Has providers validate every block before anything runs, with each reference unknown. */
public final class ProviderValidation {
  private final Map<String, String> environment;
  private final List<Diagnostic> mistakes;
  private final List<Diagnostic> warnings = new ArrayList<>();
  private final Map<String, Lifecycle> started = new HashMap<>();

  public ProviderValidation(Map<String, String> environment, List<Diagnostic> mistakes) {
    this.environment = environment;
    this.mistakes = mistakes;
  }

  /** Adds the mistakes that it finds, and returns the warnings. */
  public List<Diagnostic> run(Collection<Block> blocks) {
    Set<String> providers = new HashSet<>();
    Map<String, Integer> semaphores = new HashMap<>();
    try {
      for (Block block : blocks) {
        if (Address.isCollection(block.address()) || Address.isAll(block.address())) {
          check(block.body(), call -> block.body().foresee(Map.of(), call));
          continue;
        }
        ProviderSource source = block.provider().source();
        if (providers.add(block.provider().name())) {
          validate(source, Category.PROVIDER, source.name(), block.provider().body());
        }
        validate(
            source,
            block.isData() ? Category.DATA_SOURCE : Category.RESOURCE,
            block.type(),
            block.body());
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
    } finally {
      started.values().forEach(Lifecycle::close);
    }
    return warnings;
  }

  private void validate(ProviderSource source, Category category, String type, Body body) {
    check(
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

  private void check(Body body, Consumer<Call> work) {
    Call call = new Call();
    try {
      work.accept(call);
    } catch (Failure e) {
      e.errors()
          .forEach(
              error ->
                  mistakes.add(
                      body.locate(
                          DiagnosticText.rewrite(
                              error, text -> Redactor.redact(text, call.secrets())))));
    }
    call.warnings().forEach(warning -> warnings.add(body.locate(warning)));
  }
}
