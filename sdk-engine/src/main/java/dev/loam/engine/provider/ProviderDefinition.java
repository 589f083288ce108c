package dev.loam.engine.provider;

import static java.util.Objects.requireNonNull;

import dev.loam.api.Asset;
import dev.loam.api.Provider;
import dev.loam.engine.binding.Annotations;
import dev.loam.engine.binding.DefinitionException;
import dev.loam.engine.binding.Mistakes;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.FunctionType;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.schema.Schema;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An author's provider with its declarations read and checked. It can be started many times. */
public final class ProviderDefinition implements ProviderSource {
  private static final Logger LOG = LoggerFactory.getLogger(ProviderDefinition.class);
  private static final Pattern PROVIDER_NAME = Pattern.compile("[a-z][a-z0-9]*");
  private static final Set<String> RESERVED_SETTINGS =
      Set.of("alias", "version", "lifecycle", "count", "depends_on", "for_each", "source");

  final ClassLoader classLoader;
  final Declarations declared;
  final Map<String, ManagedType> resources = new TreeMap<>();
  private final Map<Category, Map<String, SimpleType>> simpleTypes = new EnumMap<>(Category.class);
  private final ProviderSchema schema;

  /**
   * These fail a build. A host only warns, since a package that has them works, and its objects
   * must stay manageable.
   */
  private final List<String> unusedAnnotations;

  /**
   * Reads a provider.
   *
   * @param version its version, or empty if it has none
   * @throws DefinitionException with every mistake in its classes, if it cannot be run
   */
  public ProviderDefinition(Provider provider, String version) {
    String place = provider.getClass().getSimpleName();
    String name = provider.name();
    Mistakes mistakes = new Mistakes();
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

    Map<String, ResourceType> types = new TreeMap<>();
    Map<Category, Map<String, Schema>> others = new EnumMap<>(Category.class);
    for (ResourceDeclaration<?, ?, ?> declaration : declared.resources) {
      ManagedType type = mistakes.attempt(() -> new ManagedType(declaration)).orElse(null);
      if (type == null) {
        continue;
      }
      resources.put(type.name(), type);
      types.put(type.name(), type.description);
      type.query.ifPresent(
          query ->
              others
                  .computeIfAbsent(Category.LIST, any -> new TreeMap<>())
                  .put(type.name(), query.schema()));
    }
    for (SimpleDeclaration declaration : declared.others) {
      SimpleType type = mistakes.attempt(declaration::finish).orElse(null);
      if (type == null) {
        continue;
      }
      simpleTypes
          .computeIfAbsent(declaration.category, any -> new TreeMap<>())
          .put(type.declared().name(), type);
      others
          .computeIfAbsent(declaration.category, any -> new TreeMap<>())
          .put(type.declared().name(), type.models().schema());
    }
    Map<String, FunctionType> functions = new TreeMap<>();
    declared.functions.forEach(
        (functionName, function) -> functions.put(functionName, function.signature));
    Schema settings =
        Annotations.describe(declared.settings.schema(), provider.getClass(), mistakes);
    if (mistakes.hasFatal()) {
      mistakes.throwIfAny();
    }
    unusedAnnotations = mistakes.unusedAnnotations();
    schema = new ProviderSchema(name, version, settings, types, others, functions);
  }

  /**
   * Finds the mistakes that do not stop a host: annotations with no effect, and the names that plan
   * rules misspell. It runs the rules with no client.
   *
   * @throws DefinitionException with all that it finds
   */
  public void checkForBuild() {
    List<String> mistakes = new ArrayList<>(unusedAnnotations);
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

  /** Returns this, unless an annotation has no effect. It runs none of the provider's code. */
  public ProviderDefinition checkAnnotations() {
    if (!unusedAnnotations.isEmpty()) {
      throw new DefinitionException(unusedAnnotations);
    }
    return this;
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
    unusedAnnotations.forEach(mistake -> LOG.warn("Provider {}: {}", name(), mistake));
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
