package dev.loam.agent.converge;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.block.Output;
import dev.loam.agent.converge.work.Listener;
import dev.loam.agent.converge.work.Mode;
import dev.loam.agent.converge.work.Workers;
import dev.loam.agent.state.State;
import dev.loam.agent.state.StateView;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.value.Json;
import dev.loam.expressions.Scope;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Evaluates the configuration's outputs into the state. */
final class Outputs {
  private Outputs() {}

  /** An output keeps its last value while what it refers to has none. */
  static void publish(Workers workers, Config config) {
    State state = workers.state;
    Map<String, Output> outputs = config.outputs();
    Map<String, StateView.OutputValue> latest = new TreeMap<>(state.outputs());
    latest.keySet().retainAll(outputs.keySet());
    Set<String> unknown = new HashSet<>();
    outputs.forEach(
        (name, output) -> {
          try {
            Scope values =
                workers.mode == Mode.PLAN
                    ? workers.values.planned(config, new Call())
                    : workers.values.actual(config, new Call());
            boolean wasSensitive = output.isSensitive(values);
            Value value = output.evaluate(values);
            if (value.isWhollyKnown()) {
              latest.put(
                  name,
                  new StateView.OutputValue(
                      Json.parse(Json.print(value)), wasSensitive || output.isSensitive(values)));
            } else if (workers.options.targets().isEmpty()) {
              unknown.add(name);
            }
          } catch (Failure | IllegalArgumentException e) {
            workers.warnOnce(
                Diagnostic.of("Output " + name + " has no value", String.valueOf(e.getMessage())));
          }
        });
    if (workers.mode == Mode.PLAN) {
      announce(workers.listener, state.outputs(), latest, unknown);
    }
    state.setOutputs(latest);
  }

  private static void announce(
      Listener listener,
      Map<String, StateView.OutputValue> stored,
      Map<String, StateView.OutputValue> latest,
      Set<String> unknown) {
    StateView.OutputValue none = new StateView.OutputValue(Value.nullOf(Type.DYNAMIC), false);
    Stream.of(stored.keySet(), latest.keySet(), unknown)
        .flatMap(Set::stream)
        .distinct()
        .forEach(
            name -> {
              StateView.OutputValue before = stored.getOrDefault(name, none);
              StateView.OutputValue after = latest.getOrDefault(name, none);
              if (unknown.contains(name) || !before.equals(after)) {
                listener.output(
                    name,
                    before.value(),
                    unknown.contains(name) ? Value.unknown(Type.DYNAMIC) : after.value(),
                    before.sensitive() || after.sensitive());
              }
            });
  }
}
