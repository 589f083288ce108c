package dev.loam.engine.lifecycle;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.schema.Schema;
import java.util.Map;

/**
 * Everything that a provider offers, by full type name.
 *
 * @param version the provider's version, or empty if it has none
 * @param others the schemas of data sources, ephemeral resources, list queries and actions
 */
public record ProviderSchema(
    String name,
    String version,
    Schema settings,
    Map<String, ResourceType> resources,
    Map<Category, Map<String, Schema>> others,
    Map<String, FunctionType> functions) {

  /** Returns the configuration schemas of a category by type name. */
  public Map<String, Schema> all(Category category) {
    if (category == Category.RESOURCE) {
      return new LazyMap<>(resources.keySet(), type -> resource(type).schema());
    }
    return category == Category.PROVIDER
        ? Map.of(name, settings)
        : others.getOrDefault(category, Map.of());
  }

  /** Returns whether it has a type, without working out any schema. */
  public boolean has(Category category, String type) {
    return (category == Category.RESOURCE ? resources : all(category)).containsKey(type);
  }

  /** Returns the configuration schema of one type, or fails naming the nearest. */
  public Schema of(Category category, String type) {
    return category == Category.RESOURCE
        ? resource(type).schema()
        : lookUp(all(category), category.label(), type);
  }

  /** Returns a resource type, or fails naming the nearest. */
  public ResourceType resource(String type) {
    return lookUp(resources, Category.RESOURCE.label(), type);
  }

  /** Returns a function, or fails naming the nearest. */
  public FunctionType function(String function) {
    return lookUp(functions, "function", function);
  }

  private <T> T lookUp(Map<String, T> known, String what, String wanted) {
    T found = known.get(wanted);
    if (found == null) {
      throw Failure.of(
          "Unknown " + what,
          "Provider "
              + name
              + " has no "
              + what
              + " "
              + wanted
              + "."
              + Suggestion.among(known.keySet(), wanted));
    }
    return found;
  }
}
