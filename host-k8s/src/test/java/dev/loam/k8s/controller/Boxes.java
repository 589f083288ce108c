package dev.loam.k8s.controller;

import dev.loam.api.Connected;
import dev.loam.api.Context;
import dev.loam.api.Findable;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.IdentifiesTarget;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.Stable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** A provider over a system in memory, in which the server chooses ids and names may repeat. */
record Boxes(Store store, Runnable pausePoint) implements Provider {
  record Settings(@IdentifiesTarget String region) {}

  record Spec(@Replaces String name, int size) {}

  record Status(@Stable String id) {}

  /** The system, which all controllers share. */
  static final class Store {
    final Map<String, Spec> byId = new TreeMap<>();
    final List<String> changes = new ArrayList<>();

    private int ids;

    /** Is shown each create and delete, with the name, just before it takes effect. */
    BiConsumer<String, String> referee = (verb, name) -> {};

    List<String> names() {
      return byId.values().stream().map(Spec::name).sorted().toList();
    }
  }

  @Override
  public String name() {
    return "sim";
  }

  @Override
  public void define(Registry registry) {
    Connected<Settings> connected = registry.connect(Settings.class, settings -> settings);
    connected.resource("box", Plain.class, any -> new Plain()).visibleWithin(Duration.ZERO);
    connected
        .resource("crate", Searchable.class, any -> new Searchable())
        .visibleWithin(Duration.ZERO);
  }

  private void change(String verb, String id, Spec spec) {
    pausePoint.run();
    if (verb.equals("create") || store.byId.containsKey(id)) {
      store.referee.accept(verb, spec.name());
      store.changes.add(verb + " " + spec.name());
      store.byId.compute(id, (same, before) -> verb.equals("delete") ? null : spec);
    }
    pausePoint.run();
  }

  private class Plain implements Updatable<Spec, Status> {
    @Override
    public Status create(Spec spec, Context context) {
      String id = "id" + store.ids++;
      change("create", id, spec);
      return new Status(id);
    }

    @Override
    public Optional<State<Spec, Status>> read(State<Spec, Status> last, Context context) {
      pausePoint.run();
      return Optional.ofNullable(store.byId.get(last.status().id())).map(last::withSpec);
    }

    @Override
    public Status update(Spec spec, State<Spec, Status> prior, Context context) {
      change("update", prior.status().id(), spec);
      return prior.status();
    }

    @Override
    public void delete(State<Spec, Status> last, Context context) {
      change("delete", last.status().id(), last.spec());
    }
  }

  private final class Searchable extends Plain implements Findable<Spec, Status> {
    @Override
    public Optional<Status> find(Spec spec, Context context) {
      return store.byId.entrySet().stream()
          .filter(each -> each.getValue().name().equals(spec.name()))
          .map(each -> new Status(each.getKey()))
          .findFirst();
    }
  }
}
