package dev.loam.it.release;

import dev.loam.api.Context;
import dev.loam.api.Document;
import dev.loam.api.Importable;
import dev.loam.api.Provider;
import dev.loam.api.ProviderException;
import dev.loam.api.Registry;
import dev.loam.api.RejectedException;
import dev.loam.api.Secret;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.WriteOnly;
import dev.loam.api.model.Default;
import dev.loam.api.model.IdentifiesTarget;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.ServerDefault;
import dev.loam.api.model.Stable;
import dev.loam.schema.WhenUnset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** The provider that the stored fixtures were written with. Like them, it must not change. */
final class Vault implements Provider {
  record Settings(@IdentifiesTarget @Default("main") String region) {}

  record Spec(
      @Replaces String name,
      @ServerDefault(whenUnset = WhenUnset.RESET) Optional<Integer> size,
      Optional<Secret<String>> code,
      WriteOnly<String> password,
      Document data) {}

  record Status(@Stable String id) {}

  record Id(String id) {}

  final List<String> changes = new CopyOnWriteArrayList<>();
  final Set<String> privateStates = ConcurrentHashMap.newKeySet();
  volatile Map<String, Object> answer = Map.of("colour", "green");

  @Override
  public String name() {
    return "vault";
  }

  @Override
  public void define(Registry registry) {
    registry
        .connect(Settings.class, settings -> settings)
        .resource("box", Box.class, settings -> new Box());
  }

  private final class Box implements Updatable<Spec, Status>, Importable<Id, Spec, Status> {
    @Override
    public Status create(Spec spec, Context context) {
      changes.add("create " + spec.name());
      context.privateState().put("etag", "e\u0301 " + spec.name());
      if (spec.name().equals("half")) {
        context.checkpoint(new Status("id-half"));
      }
      if (spec.name().matches("half|lost")) {
        throw new ProviderException("the line went dead");
      }
      return new Status("id-" + spec.name());
    }

    @Override
    public Optional<State<Spec, Status>> read(State<Spec, Status> last, Context context) {
      privateStates.add(context.privateState().getOrDefault("etag", ""));
      Spec spec = last.spec();
      return Optional.of(
          last.withSpec(
              new Spec(
                  spec.name(),
                  spec.size().or(() -> Optional.of(1)),
                  spec.code(),
                  spec.password(),
                  spec.data().observe(answer, context))));
    }

    @Override
    public Optional<State<Spec, Status>> load(Id id, Context context) {
      return Optional.of(
          State.of(
              new Spec(
                  "found",
                  Optional.of(1),
                  Optional.empty(),
                  WriteOnly.absent(),
                  Document.of(Map.of())),
              new Status(id.id())));
    }

    @Override
    public Status update(Spec spec, State<Spec, Status> prior, Context context) {
      changes.add("update " + spec.name());
      return prior.status();
    }

    @Override
    public void delete(State<Spec, Status> last, Context context) {
      if (last.spec().name().equals("stubborn")) {
        throw new RejectedException("it will not go");
      }
      changes.add("delete " + last.spec().name());
    }
  }
}
