package dev.loam.engine.provider;

import static java.util.Objects.requireNonNull;

import dev.loam.api.Asset;
import dev.loam.api.Listable;
import dev.loam.api.Provider;
import dev.loam.engine.binding.Annotations;
import dev.loam.engine.binding.DefinitionException;
import dev.loam.engine.binding.Mistakes;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.FunctionType;
import dev.loam.engine.lifecycle.LazyMap;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.schema.Schema;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** An author's provider with its declarations read and checked. It can be started many times. */
public final class ProviderDefinition implements ProviderSource {

  private static final Pattern PROVIDER_NAME = Pattern.compile("[a-z][a-z0-9]*");
  private static final Set<String> RESERVED_SETTINGS =
      Set.of("alias", "version", "lifecycle", "count", "depends_on", "for_each", "source");

  final ClassLoader classLoader;
  final Declarations declared;
  private final Mistakes mistakes = new Mistakes();
  private final Map<String, ManagedType> resources;
  private final Map<Category, Map<String, SimpleType>> simpleTypes = new EnumMap<>(Category.class);
  private final ProviderSchema schema;

  /**
   * Reads a provider.
   *
   * @param version its version, or empty if it has none
   * @throws DefinitionException with every mistake in its classes, if it cannot be run
   */
  public ProviderDefinition(Provider provider, String version) {
    this(provider, version, outline -> false);
  }

  /**
   * Reads a provider, but leaves each of its types until it is used if they are known to be right.
   *
   * @param checked says whether a provider with these classes and this {@link #outline} has passed
   *     {@link #checkForBuild}
   */
  public ProviderDefinition(Provider provider, String version, Predicate<String> checked) {
    String place = provider.getClass().getSimpleName();
    String name = provider.name();
    if (!PROVIDER_NAME.matcher(name).matches()) {
      mistakes.add(
          place + ".name",
          "\"" + name + "\" cannot prefix a type's name; use lower-case letters and digits");
    }
    classLoader = provider.getClass().getClassLoader();
    declared = new Declarations(name, place, mistakes);
    mistakes.run(() -> provider.define(declared));
    Declared.refuseReserved(
        declared.settings.schema(), RESERVED_SETTINGS, declared.settings.type(), mistakes);

    boolean lazy = mistakes.isEmpty() && outline().filter(checked).isPresent();
    Map<Category, Map<String, Schema>> others = new EnumMap<>(Category.class);
    PackagedDefaults defaults = new PackagedDefaults(classLoader, name);
    defaults.check(Category.PROVIDER, name, declared.settings.schema());
    resources =
        read(
            declared.resources,
            each -> each.declared,
            each -> {
              ManagedType type = new ManagedType(each);
              defaults.check(Category.RESOURCE, type.name(), type.schema());
              return type;
            },
            lazy);
    others.put(
        Category.LIST,
        new LazyMap<>(
            declared.resources.stream()
                .map(each -> each.declared)
                .filter(each -> each.is(Listable.class))
                .map(Declared::name)
                .toList(),
            type -> requireNonNull(resources.get(type)).query.orElseThrow().schema()));
    for (Category category : List.of(Category.DATA_SOURCE, Category.EPHEMERAL, Category.ACTION)) {
      Map<String, SimpleType> types =
          read(
              declared.others.stream().filter(each -> each.category == category).toList(),
              each -> each.declared,
              each -> {
                SimpleType type = each.finish();
                defaults.check(category, each.declared.name(), type.models().schema());
                return type;
              },
              lazy);
      simpleTypes.put(category, types);
      others.put(
          category,
          new LazyMap<>(types.keySet(), type -> requireNonNull(types.get(type)).models().schema()));
    }
    Map<String, FunctionType> functions = new TreeMap<>();
    declared.functions.forEach(
        (functionName, function) -> functions.put(functionName, function.signature));
    Schema settings =
        Annotations.describe(declared.settings.schema(), provider.getClass(), mistakes);
    if (!lazy) {
      mistakes.throwIfAny();
    }
    Map<String, ResourceType> types =
        new LazyMap<>(resources.keySet(), type -> requireNonNull(resources.get(type)).description);
    schema = new ProviderSchema(name, version, settings, types, others, functions);
  }

  private <D, T> Map<String, T> read(
      List<D> declarations, Function<D, Declared> declaredAs, Function<D, T> reader, boolean lazy) {
    if (!lazy) {
      Map<String, T> types = new TreeMap<>();
      for (D each : declarations) {
        mistakes
            .attempt(() -> reader.apply(each))
            .ifPresent(type -> types.put(declaredAs.apply(each).name(), type));
      }
      return types;
    }
    Map<String, D> byName = new HashMap<>();
    declarations.forEach(each -> byName.put(declaredAs.apply(each).name(), each));
    return new LazyMap<>(
        byName.keySet(),
        type -> {
          synchronized (mistakes) {
            return reader.apply(requireNonNull(byName.get(type)));
          }
        });
  }

  /**
   * Returns a text that, with the provider's classes, determines its schema. It is empty if a
   * schema is given explicitly, since that may differ from run to run.
   */
  public Optional<String> outline() {
    return declared.outline();
  }

  /**
   * Finds the names that plan rules misspell, by running the rules with no client.
   *
   * @throws DefinitionException with all that it finds
   */
  public void checkForBuild() {
    List<String> mistakes = new ArrayList<>();
    Session offline = new Session(this, Map.of());
    try {
      resources
          .values()
          .forEach(
              type ->
                  PlanOperation.wrongNames(type, offline)
                      .forEach(wrong -> mistakes.add(type.declared.mistake(wrong).getMessage())));
    } finally {
      offline.close();
    }
    if (!mistakes.isEmpty()) {
      throw new DefinitionException(mistakes);
    }
  }

  @Override
  public String name() {
    return schema.name();
  }

  @Override
  public ProviderSchema schema() {
    return schema;
  }

  @Override
  public Lifecycle start(Map<String, String> environment) {

    return new InProcessLifecycle(this, environment);
  }

  @Override
  public Optional<Asset> export(Request arguments) {
    ManagedType type = resource(arguments.type());
    return Optional.ofNullable(type.options.export)
        .map(
            request -> {
              Session offline = new Session(this, Map.of());
              try {
                return offline.guard(
                    "export " + type.name(),
                    type.schema(),
                    List.of(),
                    new Call(),
                    () -> request.create(type.models.spec(arguments.value())));
              } finally {
                offline.close();
              }
            });
  }

  ManagedType resource(String type) {
    return requireNonNull(resources.get(schema.resource(type).name()));
  }

  SimpleType simple(Category category, String type) {
    schema.of(category, type);
    return requireNonNull(simpleTypes.getOrDefault(category, Map.of()).get(type));
  }
}
