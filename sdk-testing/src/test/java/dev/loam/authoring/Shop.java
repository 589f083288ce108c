package dev.loam.authoring;

import dev.loam.api.Action;
import dev.loam.api.Connected;
import dev.loam.api.Context;
import dev.loam.api.DataSource;
import dev.loam.api.Importable;
import dev.loam.api.Listable;
import dev.loam.api.None;
import dev.loam.api.Provider;
import dev.loam.api.ProviderFunction;
import dev.loam.api.Registry;
import dev.loam.api.RejectedException;
import dev.loam.api.Renewable;
import dev.loam.api.Secret;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.WriteOnly;
import dev.loam.api.model.Deprecation;
import dev.loam.api.model.PartlyManaged;
import dev.loam.api.model.Range;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.Size;
import dev.loam.api.model.Stable;
import dev.loam.api.model.Variadic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.immutables.value.Value;

/** A provider with one of each kind of type, whose server is in its fields. */
final class Shop implements Provider {
  final Map<String, State<Shelf, Made>> shelves = new ConcurrentHashMap<>();
  final Map<Items.Id, Item> items = new ConcurrentHashMap<>();
  final List<String> calls = new CopyOnWriteArrayList<>();
  private final AtomicInteger ids = new AtomicInteger();

  record Settings(String town) {}

  static final Settings SETTINGS = new Settings("Leeds");

  @Value.Immutable
  interface Shelf {
    @Replaces
    String name();

    @Value.Default
    @Range(min = 1)
    default int width() {
      return 1;
    }

    List<String> tags();

    @Deprecation("Use tags.")
    List<String> labels();

    @PartlyManaged
    Map<String, String> finish();

    Optional<String> note();
  }

  record Made(@Stable String id) {}

  record Item(@Replaces String shelf, @Replaces String name, WriteOnly<String> pin) {}

  static ImmutableShelf shelf(String name) {
    return ImmutableShelf.builder().name(name).build();
  }

  static Item item(String shelf, String name) {
    return new Item(shelf, name, WriteOnly.absent());
  }

  @Override
  public String name() {
    return "shop";
  }

  @Override
  public void define(Registry registry) {
    Connected<Settings> shop = registry.connect(Settings.class, settings -> settings);
    shop.resource("shelf", Shelves.class, settings -> new Shelves())
        .visibleWithin(Duration.ZERO)
        .plan(
            plan -> {
              if (plan.prior().isPresent() && !plan.isDestroy() && plan.changes("width")) {
                plan.warn("Items may fall.");
              }
            });
    shop.resource("item", Items.class, settings -> new Items()).visibleWithin(Duration.ZERO);
    shop.dataSource("address", Addresses.class, Addresses::new);
    shop.ephemeral("key", Keys.class, settings -> new Keys());
    shop.action("dust", Dust.class, settings -> new Dust());
    registry.function("label", new Label());
  }

  final class Shelves
      implements Updatable<Shelf, Made>,
          Importable<Shelves.Code, Shelf, Made>,
          Listable<Shelves.Query, Shelf, Made> {
    record Code(String id) {}

    record Query(Optional<String> prefix) {}

    @Override
    public Made create(Shelf spec, Context context) {
      calls.add("create " + spec.name());
      if (spec.width() > 9) {
        context.warn("It blocks the door.");
      }
      Made made = new Made("s" + ids.incrementAndGet());
      shelves.put(made.id(), State.of(spec, made));
      return made;
    }

    @Override
    public Made update(Shelf spec, State<Shelf, Made> prior, Context context) {
      calls.add("update " + spec.name());
      shelves.put(prior.status().id(), prior.withSpec(spec));
      return prior.status();
    }

    @Override
    public Optional<State<Shelf, Made>> read(State<Shelf, Made> last, Context context) {
      return load(new Code(last.status().id()), context);
    }

    @Override
    public Optional<State<Shelf, Made>> load(Code id, Context context) {
      return Optional.ofNullable(shelves.get(id.id()));
    }

    @Override
    public void delete(State<Shelf, Made> last, Context context) {
      if (items.keySet().stream().anyMatch(item -> item.shelf().equals(last.status().id()))) {
        throw new RejectedException("the shelf is not empty");
      }
      calls.add("delete " + last.spec().name());
      shelves.remove(last.status().id());
    }

    @Override
    public Stream<State<Shelf, Made>> list(Query query, Context context) {
      return shelves.values().stream()
          .filter(shelf -> shelf.spec().name().startsWith(query.prefix().orElse("")));
    }
  }

  final class Items implements Updatable<Item, None>, Importable<Items.Id, Item, None> {
    record Id(String shelf, String name) {}

    @Override
    public None create(Item spec, Context context) {
      calls.add("create " + spec.name());
      items.put(new Id(spec.shelf(), spec.name()), spec);
      return None.NONE;
    }

    @Override
    public None update(Item spec, State<Item, None> prior, Context context) {
      items.put(new Id(spec.shelf(), spec.name()), spec);
      return None.NONE;
    }

    @Override
    public Optional<State<Item, None>> read(State<Item, None> last, Context context) {
      return load(new Id(last.spec().shelf(), last.spec().name()), context);
    }

    @Override
    public Optional<State<Item, None>> load(Id id, Context context) {
      return Optional.ofNullable(items.get(id)).map(item -> State.of(item, None.NONE));
    }

    @Override
    public void delete(State<Item, None> last, Context context) {
      calls.add("delete " + last.spec().name());
      items.remove(new Id(last.spec().shelf(), last.spec().name()));
    }
  }

  record Addresses(Settings settings) implements DataSource<Addresses.Street, Addresses.Answer> {
    record Street(String name) {}

    record Answer(String text) {}

    @Override
    public Answer read(Street street, Context context) {
      context.warn("The map is old.");
      return new Answer(street.name() + ", " + settings.town());
    }
  }

  final class Keys implements Renewable<Keys.Door, Keys.Key> {
    record Door(String name) {}

    record Key(Secret<String> code) {}

    @Override
    public Key open(Door door, Context context) {
      calls.add("open");
      return new Key(Secret.of("code for " + door.name()));
    }

    @Override
    public Duration renewAfter(State<Door, Key> opened) {
      return Duration.ofHours(1);
    }

    @Override
    public void renew(State<Door, Key> opened, Context context) {
      calls.add("renew");
    }

    @Override
    public void close(State<Door, Key> opened, Context context) {
      calls.add("close");
    }
  }

  static final class Dust implements Action<Dust.Job> {
    record Job(@Range(min = 1) int rounds) {}

    @Override
    public void run(Job job, Context context) {
      for (int round = 1; round <= job.rounds(); round++) {
        context.progress("round " + round);
      }
    }
  }

  static final class Label implements ProviderFunction<Label.Words, Label.Text> {
    record Words(@Size(min = 1) String separator, @Variadic List<String> words) {}

    record Text(String text, int count) {}

    @Override
    public Text call(Words arguments) {
      return new Text(
          String.join(arguments.separator(), arguments.words()), arguments.words().size());
    }
  }
}
