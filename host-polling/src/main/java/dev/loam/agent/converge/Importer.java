package dev.loam.agent.converge;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.Block;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.lifecycle.Call;
import dev.loam.reconciler.Adoption;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.DesiredState;
import dev.loam.reconciler.Held;
import dev.loam.reconciler.StoredObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Adopts existing objects as resources of the configuration, and changes nothing else. */
public final class Importer {
  private final Convergence agent;
  private final Graph graph;

  Importer(Convergence agent) {
    this.agent = agent;
    graph = agent.graph;
  }

  /** Adopts the object with an import id. */
  public void adopt(String address, String id) {
    adopt(
        address,
        (adoption, desired) ->
            adoption.adopt(
                adoption.lookUp(id),
                desired.policy(),
                Optional.of(desired)
                    .filter(
                        any ->
                            !requireNonNull(graph.config.blocks().get(address)).options().noop())));
  }

  /**
   * Takes over the objects of a Terraform state as they are stored, or none if the configuration
   * lacks any.
   *
   * @return the addresses that were left as they are, because each has an object already, or may
   *     have
   */
  public List<String> adopt(Map<String, StoredObject> objects) {
    List<String> missing =
        objects.keySet().stream()
            .filter(address -> !graph.config.blocks().containsKey(address))
            .toList();
    if (!missing.isEmpty()) {
      throw Failure.of(
          "Nothing imported",
          "The configuration lacks "
              + String.join(", ", missing)
              + ", which the next apply would then destroy. Add them, or take them out of the"
              + " Terraform state.");
    }
    List<String> left = new ArrayList<>();
    // In order, since a provider's settings may refer to a resource.
    for (Block block : graph.config.blocks().values()) {
      StoredObject object = objects.get(block.address());
      if (object == null) {
        continue;
      }
      if (Optional.ofNullable(graph.state.records().get(block.address()))
          .filter(record -> record.current().isPresent() || record.intent().isPresent())
          .isPresent()) {
        left.add(block.address());
      } else {
        adopt(block.address(), (adoption, desired) -> adoption.takeOver(object, desired));
        graph.listener.imported(block.address());
      }
    }
    return left;
  }

  private void adopt(String address, BiConsumer<Adoption, DesiredState> work) {
    Block block = graph.config.blocks().get(address);
    if (block == null || block.isData()) {
      throw Failure.of(
          "Cannot import " + address,
          "It is not a resource in the configuration; add it first."
              + Suggestion.among(graph.config.blocks().keySet(), address));
    }
    Call call = agent.newCall();
    Node node = new Node(address, block.type());
    node.block = Optional.of(block);
    Values values = new Values(graph, call, Map.of());
    try (ConfiguredProvider provider = agent.providers.acquire(block.provider(), values, call)) {
      work.accept(
          NodeHost.reconciler(agent, node, provider, call).adoption(), block.desired(values));
    } catch (Held held) {
      throw Failure.of("Cannot import " + address, held.getMessage());
    }
    graph.state.clearStatus(address);
  }
}
