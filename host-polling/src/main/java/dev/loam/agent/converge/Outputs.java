package dev.loam.agent.converge;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.Output;
import dev.loam.agent.config.Scope;
import dev.loam.agent.state.State;
import dev.loam.agent.state.StateView;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.value.Json;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Value;
import java.util.Map;
import java.util.TreeMap;

/** Evaluates the configuration's outputs into the state. */
final class Outputs {
  private Outputs() {}

  /** An output keeps its last value while what it refers to has none. */
  static void publish(Workers workers, Config config) {
    State state = workers.state;
    Map<String, Output> outputs = config.outputs();
    Map<String, StateView.OutputValue> latest = new TreeMap<>(state.outputs());
    latest.keySet().retainAll(outputs.keySet());
    outputs.forEach(
        (name, output) -> {
          try {
            Scope values = workers.values.scope(config, new Call(), Map.of());
            boolean wasSensitive = output.isSensitive(values);
            Value value = output.evaluate(values);
            if (value.isWhollyKnown()) {
              latest.put(
                  name,
                  new StateView.OutputValue(
                      Json.parse(Json.print(value)), wasSensitive || output.isSensitive(values)));
            }
          } catch (Failure | IllegalArgumentException e) {
            workers.warnOnce(
                Diagnostic.of("Output " + name + " has no value", String.valueOf(e.getMessage())));
          }
        });
    state.setOutputs(latest);
  }
}
