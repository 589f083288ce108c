package dev.loam.agent.converge.pass;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.block.Block;
import dev.loam.agent.converge.work.Task;
import dev.loam.agent.converge.work.Workers;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.lifecycle.Call;
import dev.loam.reconciler.Adoption;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.record.DesiredState;
import dev.loam.reconciler.record.Policy;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.reconciler.tfstate.TerraformState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Adopts existing objects as resources of the configuration, and changes nothing else. */
public final class Importer {
  private final Workers workers;
  private final Config config;
  private final String who;
  private final Task.Revision revision;

  /** Works for someone whose name is empty if it is this process's user. */
  public Importer(Workers workers, Config config, String who) {
    this.who = who;
    this.workers = workers;
    this.config = config;
    revision = new Task.Revision(config, workers.state, () -> "");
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
  public List<String> adopt(TerraformState origin) {
    Map<String, StoredObject> objects = new TreeMap<>();
    for (TerraformState.Entry entry : origin.entries()) {
      String address =
          Stream.of(entry.address(), entry.flatAddress())
              .map(this::moved)
              .filter(config.blocks()::containsKey)
              .findFirst()
              .orElse(entry.address());
      Block block = config.blocks().get(address);
      if (block != null
          && entry.skipDestroy()
          && block.policy().onRemove() == Policy.OnRemove.DESTROY) {
        throw Failure.of(
            "Nothing imported",
            address
                + " has skip_destroy in the state, so removing it must not destroy it. Give it"
                + " lifecycle: {on_remove: keep}.");
      }
      if (block != null && !entry.alias().isEmpty() && !block.namesItsProvider()) {
        throw Failure.of(
            "Nothing imported",
            address
                + " was made under provider "
                + entry.provider()
                + "."
                + entry.alias()
                + ", and its entry names no provider, so it would be looked for in another system."
                + " Give it one with provider: NAME.");
      }
      if (objects.put(address, entry.object()) != null) {
        throw Failure.of(
            "Nothing imported",
            "Two objects of the Terraform state would both be "
                + address
                + "; rename one with terraform state mv.");
      }
    }
    List<String> missing =
        objects.keySet().stream().filter(address -> !config.blocks().containsKey(address)).toList();
    if (!missing.isEmpty()) {
      throw Failure.of(
          "Nothing imported",
          "The configuration lacks "
              + String.join(", ", missing)
              + ", which the next apply would then destroy. Add them, give them other addresses"
              + " with moved, or take them out of the Terraform state.");
    }
    workers.state.importedFrom(origin);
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

  /** Returns where the configuration's moves lead from an address. */
  private String moved(String from) {
    String to = from;
    for (int hops = 0; hops <= config.moves().size(); hops++) {
      String next = config.moves().get(to);
      if (next == null) {
        break;
      }
      to = next;
    }
    return to;
  }

  private void adopt(String address, BiConsumer<Adoption, DesiredState> work) {
    Block block = config.blocks().get(address);
    if (block == null || block.isData()) {
      throw Failure.of(
          "Cannot import " + address,
          config.coverage().awaited(address).isPresent()
              ? "Its for_each or count is known only during a plan, so use an import entry."
              : "It is not a resource in the configuration; add it first."
                  + Suggestion.among(config.blocks().keySet(), address));
    }
    Call call = workers.newCall(config, block.options());
    Task.Entry entry =
        new Task.Entry(
            address, block.type(), Optional.of(block), block.options(), false, 0, Optional.empty());
    try (ConfiguredProvider provider = workers.acquire(entry, config, call, false)) {
      work.accept(
          NodeHost.reconciler(
                  workers,
                  revision,
                  entry,
                  provider,
                  call,
                  new NodeHost.Decider() {},
                  workers.state.store(address).onBehalfOf(who))
              .adoption(),
          block.desired(workers.values.actual(config, call)));
    } catch (Held held) {
      throw Failure.of("Cannot import " + address, held.getMessage());
    }
    workers.state.statuses().clear(address);
  }
}
