package dev.loam.engine.provider;

import dev.loam.api.Action;
import dev.loam.api.Connected;
import dev.loam.api.Connector;
import dev.loam.api.DataSource;
import dev.loam.api.Ephemeral;
import dev.loam.api.Factory;
import dev.loam.api.None;
import dev.loam.api.Outcome;
import dev.loam.api.ProviderFunction;
import dev.loam.api.Registry;
import dev.loam.api.Resource;
import dev.loam.api.ResourceOptions;
import dev.loam.api.TypeOptions;
import dev.loam.engine.binding.Mistakes;
import dev.loam.engine.binding.Model;
import dev.loam.engine.binding.Role;
import dev.loam.engine.lifecycle.Category;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects what a provider's {@code define} method declares. */
final class Declarations implements Registry {
  private static final Pattern TYPE_NAME = Pattern.compile("[a-z][a-z0-9_]*");

  final List<ResourceDeclaration<?, ?, ?>> resources = new ArrayList<>();
  final List<SimpleDeclaration> others = new ArrayList<>();
  final Map<String, BoundFunction> functions = new TreeMap<>();
  final ExceptionRules exceptions = new ExceptionRules();
  Model settings = Model.ofArguments(None.class);
  Connector<Object, ?> connector = (none, versions) -> none;
  @Nullable Factory<Object, String> targetId;

  private final Mistakes mistakes;
  private final String provider;
  private final String place;
  private final Set<String> taken = new HashSet<>();
  private final Connected<None> unconnected = new Scope<>(false);
  private boolean connected;

  Declarations(String provider, String place, Mistakes mistakes) {
    this.mistakes = mistakes;
    this.provider = provider;
    this.place = place + ".define";
  }

  @Override
  public <S, C> Connected<C> connect(Class<S> type, Factory<S, C> factory) {
    return connectWithVersions(type, (given, versions) -> factory.create(given));
  }

  @Override
  public <C> Connected<C> connect(Schema schema, Factory<Value, C> factory) {
    return connectWithVersions(schema, (given, versions) -> factory.create(given));
  }

  @Override
  public <S, C> Connected<C> connectWithVersions(Class<S> type, Connector<S, C> factory) {
    return connectWith(
        mistakes.attempt(() -> Model.of(type, Role.SETTINGS, mistakes)).orElse(settings),
        Declared.erase(factory));
  }

  @Override
  public <C> Connected<C> connectWithVersions(Schema schema, Connector<Value, C> factory) {
    return connectWith(Model.ofValues(schema), Declared.erase(factory));
  }

  private <C> Connected<C> connectWith(Model model, Connector<Object, C> factory) {
    if (connected) {
      mistakes.add(
          place, "it calls connect twice, but a provider has one client; put both in one class");
    }
    Declared.refuseWriteOnly(model.schema(), place, mistakes);
    connected = true;
    settings = model;
    connector = factory;
    return new Scope<>(true);
  }

  @Override
  public <S, R, T extends Resource<S, R>> ResourceOptions<S, R, None> resource(
      String name, Class<T> type, Supplier<T> factory) {
    return unconnected.resource(name, type, none -> factory.get());
  }

  @Override
  public <T extends DataSource<?, ?>> TypeOptions dataSource(
      String name, Class<T> type, Supplier<T> factory) {
    return unconnected.dataSource(name, type, none -> factory.get());
  }

  @Override
  public <T extends Ephemeral<?, ?>> TypeOptions ephemeral(
      String name, Class<T> type, Supplier<T> factory) {
    return unconnected.ephemeral(name, type, none -> factory.get());
  }

  @Override
  public <T extends Action<?>> TypeOptions action(String name, Class<T> type, Supplier<T> factory) {
    return unconnected.action(name, type, none -> factory.get());
  }

  @Override
  public void function(String name, ProviderFunction<?, ?> function) {
    claim("function", name);
    mistakes.run(() -> functions.put(name, new BoundFunction(name, function, mistakes)));
  }

  /** Lists all that was declared which bears on a schema, unless a schema is explicit. */
  Optional<String> outline() {
    List<Object> parts = new ArrayList<>(List.of(provider, settings.type()));
    boolean explicit = settings.type() == Value.class;
    for (ResourceDeclaration<?, ?, ?> each : resources) {
      explicit |= each.schema != null;
      parts.add(
          Arrays.asList(
              each.declared.name(),
              each.declared.type(),
              each.timeouts,
              each.upgrades.keySet(),
              each.identity));
    }
    for (SimpleDeclaration each : others) {
      explicit |= each.schema != null;
      parts.add(List.of(each.category, each.declared.name(), each.declared.type()));
    }
    functions.forEach((name, each) -> parts.add(List.of(name, each.function.getClass())));
    return explicit ? Optional.empty() : Optional.of(parts.toString());
  }

  private void claim(String what, String name) {
    if (!TYPE_NAME.matcher(name).matches()) {
      mistakes.add(
          place,
          "\""
              + name
              + "\" is not a valid name for a "
              + what
              + "; use lower-case letters, digits and underscores");
    }
    if (!taken.add(what + " " + name)) {
      mistakes.add(place, "it declares the " + what + " " + name + " twice; rename one");
    }
  }

  private final class Scope<C> implements Connected<C> {
    private final boolean needsClient;

    Scope(boolean needsClient) {
      this.needsClient = needsClient;
    }

    @Override
    public Connected<C> targetId(Factory<C, String> id) {
      targetId = Declared.erase(id);
      return this;
    }

    @Override
    public <E extends Exception> Connected<C> classify(
        Class<E> type, Function<E, Outcome> outcome) {
      exceptions.add(type, outcome);
      return this;
    }

    @Override
    public <S, R, T extends Resource<S, R>> ResourceOptions<S, R, C> resource(
        String name, Class<T> type, Factory<C, T> factory) {
      ResourceDeclaration<S, R, C> declaration =
          new ResourceDeclaration<>(declare(Category.RESOURCE, name, type, factory));
      resources.add(declaration);
      return declaration;
    }

    @Override
    public <T extends DataSource<?, ?>> TypeOptions dataSource(
        String name, Class<T> type, Factory<C, T> factory) {
      return other(Category.DATA_SOURCE, name, type, factory, DataSource.class);
    }

    @Override
    public <T extends Ephemeral<?, ?>> TypeOptions ephemeral(
        String name, Class<T> type, Factory<C, T> factory) {
      return other(Category.EPHEMERAL, name, type, factory, Ephemeral.class);
    }

    @Override
    public <T extends Action<?>> TypeOptions action(
        String name, Class<T> type, Factory<C, T> factory) {
      return other(Category.ACTION, name, type, factory, Action.class);
    }

    private TypeOptions other(
        Category category, String name, Class<?> type, Factory<C, ?> factory, Class<?> generic) {
      SimpleDeclaration declaration =
          new SimpleDeclaration(category, declare(category, name, type, factory), generic);
      others.add(declaration);
      return declaration;
    }

    private Declared declare(Category category, String name, Class<?> type, Factory<C, ?> factory) {
      claim(category.label(), name);
      if (name.startsWith(provider + "_")) {
        mistakes.add(
            place,
            "Loam puts "
                + provider
                + "_ before each name itself; declare \""
                + name.substring(provider.length() + 1)
                + "\"");
      }
      return new Declared(
          provider + "_" + name, type, Declared.erase(factory), needsClient, mistakes);
    }
  }
}
