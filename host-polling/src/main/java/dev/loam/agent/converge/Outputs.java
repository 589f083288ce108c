package dev.loam.agent.converge;

import dev.loam.agent.config.Output;
import dev.loam.agent.state.State;
import dev.loam.agent.state.StateView;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.value.Json;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Value;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Evaluates the configuration's outputs into the state. */
final class Outputs {
  private Outputs() {}

  /** An output keeps its last value while what it refers to has none. */
  static void publish(Graph graph, Consumer<Diagnostic> warnings) {
    State state = graph.state;
    Map<String, Output> outputs = graph.config.outputs();
    Map<String, StateView.OutputValue> latest = new TreeMap<>(state.outputs());
    latest.keySet().retainAll(outputs.keySet());
    outputs.forEach(
        (name, output) -> {
          try {
            Values values = new Values(graph, new Call(), Map.of());
            boolean wasSensitive = output.isSensitive(values);
            Value value = output.evaluate(values);
            if (value.isWhollyKnown()) {
              latest.put(
                  name,
                  new StateView.OutputValue(
                      Json.parse(Json.print(value)), wasSensitive || output.isSensitive(values)));
            }
          } catch (Failure | IllegalArgumentException e) {
            warnings.accept(
                Diagnostic.warning(
                    "Output " + name + " has no value",
                    String.valueOf(e.getMessage()),
                    AttributePath.ROOT));
          }
        });
    state.setOutputs(latest);
  }
}
