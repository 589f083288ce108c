package dev.loam.it.lab;

import dev.loam.api.Connected;
import dev.loam.api.Context;
import dev.loam.api.DataSource;
import dev.loam.api.Findable;
import dev.loam.api.Importable;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import dev.loam.api.Secret;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.WriteOnly;
import dev.loam.api.model.Default;
import dev.loam.api.model.Description;
import dev.loam.api.model.FromEnvironment;
import dev.loam.api.model.IdentifiesTarget;
import dev.loam.api.model.Range;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.Size;
import dev.loam.api.model.Stable;
import dev.loam.schema.Value;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;

/** Three resource types over a {@link Lab}, which differ in how a lost create can be recovered. */
public final class LabProvider implements Provider {
  record Settings(
      @IdentifiesTarget @FromEnvironment("LAB_DIRECTORY") Path directory,
      Optional<Secret<String>> apiKey) {}

  @Description("A thing in the lab.")
  record Spec(
      @Replaces @Size(min = 1, max = 40) String name,
      @Description("How large it is.") @Default("1") @Range(min = 1) int size,
      Optional<String> note,
      @Replaces Optional<String> parent,
      Optional<BigDecimal> weight,
      Optional<Secret<String>> secret,
      WriteOnly<String> password) {}

  record Status(@Stable String id, @Stable Secret<String> token, Value facts) {}

  record Id(String id) {}

  record Lookup(String name) {}

  record Found(int size) {}

  @Override
  public String name() {
    return "lab";
  }

  @Override
  public void define(Registry registry) {
    System.out.println("A library greets you on standard output");
    Connected<Lab> lab =
        registry.connect(Settings.class, settings -> new Lab(settings.directory()));
    lab.resource("thing", Things.class, Things::new).visibleWithin(Duration.ofSeconds(60));
    lab.resource("keyed", Keyed.class, Keyed::new).visibleWithin(Duration.ZERO).idempotentCreate();
    lab.resource("named", Named.class, Named::new).visibleWithin(Duration.ZERO);
    lab.dataSource("lookup", Lookups.class, Lookups::new);
  }

  /** The server chooses the id, so a lost create cannot be recovered. */
  static class Things implements Updatable<Spec, Status>, Importable<Id, Spec, Status> {
    final Lab lab;

    Things(Lab lab) {
      this.lab = lab;
    }

    String newId(Context context) {
      return UUID.randomUUID().toString();
    }

    @Override
    public Status create(Spec spec, Context context) throws InterruptedException {
      lab.reach("before-create", spec.name(), secrets(spec));
      Status status = store(newId(context), spec);
      lab.reach("after-create", spec.name(), secrets(spec));
      if (spec.note().equals(Optional.of("two steps"))) {
        context.checkpoint(status);
        lab.reach("after-checkpoint", spec.name(), secrets(spec));
      }
      return status;
    }

    @Override
    public Status update(Spec spec, State<Spec, Status> prior, Context context)
        throws InterruptedException {
      lab.reach("update", spec.name(), secrets(spec));
      return store(prior.status().id(), spec);
    }

    @Override
    public Optional<State<Spec, Status>> read(State<Spec, Status> last, Context context)
        throws InterruptedException {
      lab.reach("read", last.spec().name(), secrets(last.spec()));
      return lab.is("read", Lab.Hook.INVISIBLE)
          ? Optional.empty()
          : load(new Id(last.status().id()), context);
    }

    @Override
    public Optional<State<Spec, Status>> load(Id id, Context context) {
      return lab.get(id.id())
          .map(
              object -> {
                Function<String, Optional<String>> field =
                    name -> Optional.ofNullable(object.get(name));
                Spec spec =
                    new Spec(
                        object.get("name"),
                        Integer.parseInt(object.get("size")),
                        field.apply("note"),
                        field.apply("parent"),
                        field.apply("weight").map(BigDecimal::new),
                        field.apply("secret").map(Secret::of),
                        WriteOnly.absent());
                return State.of(spec, status(id.id()));
              });
    }

    @Override
    public void delete(State<Spec, Status> last, Context context) throws InterruptedException {
      lab.reach("delete", last.spec().name(), secrets(last.spec()));
      lab.remove(last.status().id());
      lab.reach("after-delete", last.spec().name(), "");
    }

    private Status store(String id, Spec spec) {
      Map<String, String> object =
          new TreeMap<>(Map.of("id", id, "name", spec.name(), "size", String.valueOf(spec.size())));
      spec.note()
          .ifPresent(
              note ->
                  object.put(
                      "note",
                      lab.is("store", Lab.Hook.ADD_KEY)
                          ? note.replace("}", ",\"added\":1}")
                          : note));
      spec.parent().ifPresent(parent -> object.put("parent", parent));
      spec.weight().ifPresent(weight -> object.put("weight", weight.toPlainString()));
      spec.secret().ifPresent(secret -> object.put("secret", secret.reveal()));
      spec.password().reveal().ifPresent(password -> object.put("password", password));
      lab.put(object);
      return status(id);
    }

    private static String secrets(Spec spec) {
      return spec.secret().map(Secret::reveal).orElse("")
          + " "
          + spec.password().reveal().orElse("")
          + " "
          + spec.note().filter(note -> note.length() < 100).orElse("");
    }

    static Status status(String id) {
      Value facts =
          Value.object(
              Map.of(
                  "on",
                  Value.of(false),
                  "ratio",
                  Value.of(new BigDecimal("1.9")),
                  "mixed_tuple",
                  Value.tuple(List.of(Value.of("a"), Value.of(1)))));
      return new Status(id, Secret.of("MARKER-token-" + id), facts);
    }
  }

  /** The idempotency key becomes the id. */
  static final class Keyed extends Things {
    Keyed(Lab lab) {
      super(lab);
    }

    @Override
    String newId(Context context) {
      return context.idempotencyKey();
    }
  }

  /** It can be found by its name. */
  static final class Named extends Things implements Findable<Spec, Status> {
    Named(Lab lab) {
      super(lab);
    }

    @Override
    public Optional<Status> find(Spec spec, Context context) {
      return lab.ids().stream()
          .filter(
              id ->
                  lab.get(id).filter(object -> object.get("name").equals(spec.name())).isPresent())
          .findFirst()
          .map(Things::status);
    }
  }

  record Lookups(Lab lab) implements DataSource<Lookup, Found> {
    @Override
    public Found read(Lookup spec, Context context) {
      return new Found(Integer.parseInt(lab.only(spec.name()).get("size")));
    }
  }
}
