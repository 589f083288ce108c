package dev.loam.agent.converge;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.Block;
import dev.loam.agent.config.Config;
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
  private final Workers workers;
  private final Config config;
  private final Task.Revision revision;

  Importer(Workers workers, Config config) {
    this.workers = workers;
    this.config = config;
    revision = new Task.Revision(config);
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
                        any -> !requireNonNull(config.blocks().get(address)).options().noop())));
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
        objects.keySet().stream().filter(address -> !config.blocks().containsKey(address)).toList();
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
    for (Block block : config.blocks().values()) {
      StoredObject object = objects.get(block.address());
      if (object == null) {
        continue;
      }
      if (workers
          .state
          .record(block.address())
          .filter(record -> record.current().isPresent() || record.intent().isPresent())
          .isPresent()) {
        left.add(block.address());
      } else {
        adopt(block.address(), (adoption, desired) -> adoption.takeOver(object, desired));
        workers.listener.imported(block.address());
      }
    }
    return left;
  }

  private void adopt(String address, BiConsumer<Adoption, DesiredState> work) {
    Block block = config.blocks().get(address);
    if (block == null || block.isData()) {
      throw Failure.of(
          "Cannot import " + address,
          "It is not a resource in the configuration; add it first."
              + Suggestion.among(config.blocks().keySet(), address));
    }
    Call call = workers.newCall(config, block.options());
    Task.Entry entry =
        new Task.Entry(
            address, block.type(), Optional.of(block), block.options(), false, 0, Optional.empty());
    try (ConfiguredProvider provider = workers.acquire(entry, config, call)) {
      work.accept(
          NodeHost.reconciler(workers, revision, entry, provider, call, NodeHost.Permits.ALL)
              .adoption(),
          block.desired(workers.values.scope(config, call, Map.of())));
    } catch (Held held) {
      throw Failure.of("Cannot import " + address, held.getMessage());
    }
    workers.state.clearStatus(address);
  }
}
