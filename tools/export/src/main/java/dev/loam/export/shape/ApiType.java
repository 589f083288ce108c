package dev.loam.export.shape;

import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One type in a discovery document. */
final class ApiType {
  private final Value schemas;
  private final Value schema;
  private final Map<String, Optional<List<String>>> matches = new HashMap<>();
  private final Map<String, ApiType> children = new HashMap<>();

  ApiType(Value schemas, Value schema) {
    this.schemas = schemas;
    this.schema =
        schema.get("$ref").isPresent() ? schemas.get(schema.get("$ref").asString()) : schema;
  }

  /** Returns {@code object}, {@code array}, {@code string} and so on. */
  String kind() {
    return JsonValues.bare(schema.get("type"));
  }

  boolean isInt64() {
    return JsonValues.bare(schema.get("format")).endsWith("int64");
  }

  boolean isArray() {
    return kind().equals("array");
  }

  boolean isMap() {
    return schema.get("additionalProperties").isPresent();
  }

  /** Returns the type of an array's or a map's elements. */
  ApiType element() {
    return children.computeIfAbsent(
        "[]",
        any -> new ApiType(schemas, schema.get(isArray() ? "items" : "additionalProperties")));
  }

  Set<String> fields() {
    return schema.get("properties").hasEntries()
        ? schema.get("properties").entries().keySet()
        : Set.of();
  }

  /** Returns the type that some fields lead to, each inside the last. */
  Optional<ApiType> at(List<String> path) {
    if (path.isEmpty()) {
      return Optional.of(this);
    }
    return fields().contains(path.get(0))
        ? field(path.get(0)).at(path.subList(1, path.size()))
        : Optional.empty();
  }

  private ApiType field(String name) {
    return children.computeIfAbsent(
        name, any -> new ApiType(schemas, schema.get("properties").get(name)));
  }

  /** Returns the field that has an argument's own name, whatever its case and underscores. */
  Optional<String> namesake(String argument) {
    return fields().stream().filter(argument.replace("_", "")::equalsIgnoreCase).findFirst();
  }

  /**
   * Returns the path that an argument's name gives: its namesake, its plural, that with {@code
   * Config} after it, or the only such field one level down. A single word, such as {@code
   * enabled}, is too common to be looked for there.
   */
  Optional<List<String>> match(String argument) {
    return matches.computeIfAbsent(
        argument,
        name ->
            near(name)
                .map(List::of)
                .or(
                    () -> {
                      List<List<String>> below =
                          fields().stream()
                              .flatMap(
                                  outer ->
                                      field(outer)
                                          .near(name)
                                          .map(inner -> List.of(outer, inner))
                                          .stream())
                              .toList();
                      return name.contains("_") && below.size() == 1
                          ? Optional.of(below.get(0))
                          : Optional.empty();
                    }));
  }

  private Optional<String> near(String argument) {
    return namesake(argument)
        .or(() -> namesake(argument + "s"))
        .or(() -> namesake(argument + "config"));
  }
}
