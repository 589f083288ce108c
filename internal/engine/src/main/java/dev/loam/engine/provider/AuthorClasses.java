package dev.loam.engine.provider;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.loam.engine.binding.Model;
import dev.loam.engine.binding.Models;
import dev.loam.engine.binding.ResultType;
import dev.loam.engine.lifecycle.Category;
import java.util.Map;

/** The classes and models behind a provider's names, for the testing kit. */
public record AuthorClasses(ProviderDefinition definition) {
  /** Returns the class of each type of a category, by the type's full name. */
  public Map<String, Class<?>> types(Category category) {
    return definition.schema().all(category).keySet().stream()
        .collect(
            toMap(
                type -> type,
                type ->
                    (isManaged(category)
                            ? definition.resource(type).declared
                            : definition.simple(category, type).declared())
                        .type()));
  }

  /** Returns the models of a type. A list has those of its resource type. */
  public Models models(Category category, String type) {
    return isManaged(category)
        ? definition.resource(type).models
        : definition.simple(category, type).models();
  }

  /** Returns the model of what a user writes for a type, or for the provider itself. */
  public Model arguments(Category category, String type) {
    return switch (category) {
      case PROVIDER -> definition.declared.settings;
      case LIST -> definition.resource(type).query.orElseThrow();
      default -> models(category, type).arguments();
    };
  }

  /** Returns the class of each function, by the function's name. */
  public Map<String, Class<?>> functions() {
    return definition.declared.functions.keySet().stream()
        .collect(toMap(name -> name, name -> function(name).function.getClass()));
  }

  /** Returns the model of a function's parameters. */
  public Model parameters(String function) {
    return function(function).parameters;
  }

  /** Returns the type of a function's result. */
  public ResultType result(String function) {
    return function(function).result;
  }

  private BoundFunction function(String name) {
    return requireNonNull(definition.declared.functions.get(name));
  }

  private static boolean isManaged(Category category) {
    return category == Category.RESOURCE || category == Category.LIST;
  }
}
