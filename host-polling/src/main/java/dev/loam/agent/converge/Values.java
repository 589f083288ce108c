package dev.loam.agent.converge;

import dev.loam.agent.config.Scope;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.Sensitivity;
import dev.loam.engine.value.StateJson;
import dev.loam.reconciler.ResourceRecord;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What references see: each node's latest value, or else what is stored for it. */
final class Values implements Scope {
  private final Graph graph;
  private final Call call;
  private final Map<String, Value> overlay;

  /**
   * Makes a scope in which {@code overlay} stands in for some nodes, and whose secrets go to {@code
   * call}.
   */
  Values(Graph graph, Call call, Map<String, Value> overlay) {
    this.graph = graph;
    this.call = call;
    this.overlay = overlay;
  }

  @Override
  public Value valueOf(String address) {
    return Optional.ofNullable(overlay.get(address))
        .or(() -> graph.node(address).map(node -> node.value))
        .or(() -> Optional.ofNullable(graph.state.records().get(address)).flatMap(this::stored))
        .orElse(Value.unknown(Type.DYNAMIC));
  }

  private Optional<Value> stored(ResourceRecord record) {
    return graph
        .config
        .provider(record.origin().provider())
        .map(provider -> provider.source().schema().resource(record.type()))
        .flatMap(
            type ->
                record
                    .current()
                    // Another version's state means something else until a pass has upgraded it.
                    .filter(object -> object.version() == type.version())
                    .map(
                        object ->
                            StateJson.decode(Json.parse(object.state()), type.schema().type())));
  }

  @Override
  public Set<String> sensitive(String address) {
    return Stream.concat(
            graph.node(address).stream().flatMap(node -> node.sensitive.stream()),
            Stream.ofNullable(graph.state.records().get(address))
                .flatMap(record -> record.policy().sensitive().stream()))
        .collect(Collectors.toSet());
  }

  @Override
  public void hide(Value secret) {
    call.hiding(Sensitivity.texts(secret));
  }
}
