package dev.loam.it.order;

import dev.loam.api.Context;
import dev.loam.api.Provider;
import dev.loam.api.RejectedException;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.Stable;
import dev.loam.fixtures.AdHoc;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A system in memory that accepts every change, and notes when each begins and ends. */
final class Items implements Updatable<Items.Item, Items.Id> {
  /** An item's name is that of its instance, followed by a version. */
  record Item(
      @Replaces String name, @Replaces Optional<String> parent, Optional<String> peer, int size) {}

  record Id(@Stable String id) {}

  /** A create, update or delete for one instance. */
  record Call(String verb, String instance) {}

  private record Span(int began, int ended) {}

  private final Map<String, Item> byId = new ConcurrentHashMap<>();
  private final Map<Call, Span> calls = new ConcurrentHashMap<>();
  private final AtomicInteger ticks = new AtomicInteger();
  private final Random delays;

  Items(long seed) {
    delays = new Random(seed);
  }

  Provider asProvider() {
    return new AdHoc(
        "graph",
        registry ->
            registry
                .resource("item", Items.class, () -> this)
                .visibleWithin(Duration.ZERO)
                .skipReadAfterWrite());
  }

  /** The delay lets a call that does not wait for another overtake it. */
  private void note(String verb, Item item) throws InterruptedException {
    int began = ticks.incrementAndGet();
    Thread.sleep(delays.nextInt(12));
    Call call = new Call(verb, item.name().replaceFirst("-v\\d+$", ""));
    if (calls.put(call, new Span(began, ticks.incrementAndGet())) != null) {
      throw new RejectedException(call + " came twice");
    }
  }

  @Override
  public Id create(Item spec, Context context) throws InterruptedException {
    note("create", spec);
    String id = spec.name() + "#" + ticks.incrementAndGet();
    byId.put(id, spec);
    return new Id(id);
  }

  @Override
  public Optional<State<Item, Id>> read(State<Item, Id> last, Context context) {
    return Optional.ofNullable(byId.get(last.status().id())).map(last::withSpec);
  }

  @Override
  public Id update(Item spec, State<Item, Id> prior, Context context) throws InterruptedException {
    note("update", spec);
    byId.put(prior.status().id(), spec);
    return prior.status();
  }

  @Override
  public void delete(State<Item, Id> last, Context context) throws InterruptedException {
    note("delete", last.spec());
    byId.remove(last.status().id());
  }

  Set<Call> calls() {
    return Set.copyOf(calls.keySet());
  }

  void forgetCalls() {
    calls.clear();
  }

  boolean endedBefore(Call first, Call second) {
    return calls.get(first).ended() < calls.get(second).began();
  }

  /**
   * Returns each object, with what it refers to in a form that does not depend on this system's
   * ids.
   */
  List<String> objects() {
    return byId.values().stream()
        .map(
            item ->
                new Item(
                        item.name(),
                        item.parent().map(this::named),
                        item.peer().map(this::named),
                        item.size())
                    .toString())
        .sorted()
        .toList();
  }

  private String named(String reference) {
    return reference.replaceFirst(
        "#.*", byId.containsKey(reference) ? " by id" : ", which is gone");
  }
}
