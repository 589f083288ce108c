package dev.loam.agent.converge;

import dev.loam.api.Context;
import dev.loam.api.None;
import dev.loam.api.Plan;
import dev.loam.api.RejectedException;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.Stable;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.fixtures.AdHoc;
import dev.loam.fixtures.InJvm;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A system in memory whose names are unique, and which refuses to delete an item that has children.
 */
final class Items implements Updatable<Items.Item, Items.Id> {
  /** An item, whose tag says which entry of the configuration made it. */
  record Item(
      @Replaces String name,
      @Replaces Optional<String> parent,
      Optional<String> peer,
      int tag,
      int size,
      int days) {}

  record Id(@Stable String id) {}

  final Map<String, Item> byId = new TreeMap<>();
  private final Consumer<String> onCall;
  private final Consumer<String> onDelete;
  private int ids;

  /** Judges each update that loses data, by the item's id. */
  Consumer<String> onLoss = id -> {};

  /** Takes what may refuse each call, and what judges each delete by the item's id. */
  Items(Consumer<String> onCall, Consumer<String> onDelete) {
    this.onCall = onCall;
    this.onDelete = onDelete;
  }

  boolean hasChildren(String id) {
    return byId.values().stream().anyMatch(item -> item.parent().equals(Optional.of(id)));
  }

  @Override
  public Id create(Item spec, Context context) {
    onCall.accept("create " + spec);
    if (byId.values().stream().anyMatch(item -> item.name().equals(spec.name()))
        || !spec.parent().map(byId::containsKey).orElse(true)) {
      throw new RejectedException("the name is taken, or the parent is gone");
    }
    byId.put("id" + ++ids, spec);
    return new Id("id" + ids);
  }

  @Override
  public Optional<State<Item, Id>> read(State<Item, Id> last, Context context) {
    onCall.accept("read " + last.spec().name());
    return Optional.ofNullable(byId.get(last.status().id())).map(last::withSpec);
  }

  @Override
  public Id update(Item spec, State<Item, Id> prior, Context context) {
    onCall.accept("update " + spec);
    if (spec.days() < prior.spec().days()) {
      onLoss.accept(prior.status().id());
    }
    byId.replace(prior.status().id(), spec);
    return prior.status();
  }

  @Override
  public void delete(State<Item, Id> last, Context context) {
    onCall.accept("delete " + last.spec().name());
    onDelete.accept(last.status().id());
    byId.remove(last.status().id());
  }

  private static void markLosses(Plan<Item, Id, None> plan) {
    if (plan.prior().isPresent()
        && plan.spec().filter(spec -> spec.days() < plan.prior().get().spec().days()).isPresent()) {
      plan.destructiveOn("days", "Older data goes.");
    }
  }

  /** Deletes an entry's item behind the agent's back, unless it has children. */
  void deleteByHand(int tag) {
    byId.entrySet().removeIf(item -> item.getValue().tag() == tag && !hasChildren(item.getKey()));
  }

  /** Returns the provider sim, whose one type is sim_item. */
  Map<String, ProviderSource> asProvider() {
    return Map.of(
        "sim",
        InJvm.of(
                new AdHoc(
                    "sim",
                    registry ->
                        registry
                            .resource("item", Items.class, () -> this)
                            .plan(Items::markLosses)
                            .visibleWithin(Duration.ZERO)
                            .skipReadAfterWrite()))
            .get(0));
  }
}
