package dev.loam.openapi.document;

import dev.loam.expressions.yaml.Syntax;
import dev.loam.schema.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A schema, with its {@code $ref}s and {@code allOf} merged.
 *
 * @param parts all that describes the value, with the most specific first
 */
public record JsonSchema(List<Node> parts) {
  /** What kind of value a schema describes. */
  public enum Kind {
    STRING,
    INTEGER,
    NUMBER,
    BOOLEAN,
    ARRAY,
    OBJECT,
    MAP,
    CHOICE,
    ANY;

    boolean isScalar() {
      return this == STRING || this == INTEGER || this == NUMBER || this == BOOLEAN;
    }
  }

  /** The schema that says nothing. */
  public static final JsonSchema NONE = new JsonSchema(List.of());

  private static final int MOST_PARTS = 1000;

  static JsonSchema of(List<Node> nodes) {
    Set<Node> parts = new LinkedHashSet<>();
    nodes.forEach(node -> collect(node, parts));
    return new JsonSchema(List.copyOf(parts));
  }

  private static void collect(Node node, Set<Node> parts) {
    if (parts.size() > MOST_PARTS) {
      throw node.mistake("this schema is made of more than " + MOST_PARTS + " others");
    }
    if (parts.add(node)) {
      node.referent().ifPresent(target -> collect(target, parts));
      node.elements("allOf").forEach(each -> collect(each, parts));
      List<Node> options = options(node);
      if (options.size() == 1) {
        collect(options.get(0), parts);
      }
    }
  }

  /** Returns what a node offers a choice of, apart from null. */
  private static List<Node> options(Node node) {
    return Stream.of("oneOf", "anyOf")
        .flatMap(key -> node.elements(key).stream())
        .filter(option -> !isNull(option))
        .toList();
  }

  private static boolean isNull(Node option) {
    return option
        .syntax()
        .member("type")
        .filter(type -> type instanceof Syntax.Scalar word && word.text().equals("null"))
        .isPresent();
  }

  /** Returns a schema for values that fit both. */
  public JsonSchema and(JsonSchema other) {
    return new JsonSchema(Stream.concat(parts.stream(), other.parts.stream()).distinct().toList());
  }

  /** Returns the most specific value of a keyword. */
  public Optional<Node> keyword(String name) {
    return parts.stream().flatMap(part -> part.get(name).stream()).findFirst();
  }

  /** Like {@link #keyword}, as text. */
  public Optional<String> text(String name) {
    return keyword(name).flatMap(Node::text);
  }

  /** Like {@link #keyword}, as a number. */
  public Optional<BigDecimal> number(String name) {
    return text(name)
        .filter(text -> text.matches("-?\\d{1,30}(\\.\\d{1,30})?([eE][-+]?\\d{1,3})?"))
        .map(BigDecimal::new);
  }

  /** Returns whether any part sets a keyword to true. */
  public boolean is(String flag) {
    return parts.stream().anyMatch(part -> part.isTrue(flag));
  }

  /** Returns whether the document says that null is a value of it. */
  public boolean isNullable() {
    return is("nullable")
        || is("x-nullable")
        || parts.stream()
            .anyMatch(
                part ->
                    part.elements("type").stream()
                            .anyMatch(
                                type ->
                                    type.syntax() instanceof Syntax.Scalar word
                                        && word.text().equals("null"))
                        || Stream.of("oneOf", "anyOf")
                            .flatMap(key -> part.elements(key).stream())
                            .anyMatch(JsonSchema::isNull));
  }

  /** Returns its properties in their order. */
  public Map<String, JsonSchema> properties() {
    Map<String, List<Node>> nodes = new LinkedHashMap<>();
    parts.forEach(
        part ->
            part.entries("properties")
                .forEach(
                    (name, node) ->
                        nodes.computeIfAbsent(name, any -> new ArrayList<>()).add(node)));
    Map<String, JsonSchema> properties = new LinkedHashMap<>();
    nodes.forEach((name, all) -> properties.put(name, of(all)));
    return properties;
  }

  /** Returns the names of the properties that it requires. */
  public Set<String> required() {
    return parts.stream()
        .flatMap(part -> part.elements("required").stream())
        .flatMap(name -> name.text().stream())
        .collect(Collectors.toSet());
  }

  /** Returns the schema of an array's items, or of a map's values. */
  public JsonSchema element() {
    String key = kind() == Kind.ARRAY ? "items" : "additionalProperties";
    return of(parts.stream().flatMap(part -> part.get(key).stream()).toList());
  }

  /** Returns the parts that have properties, by which a schema is known inside itself. */
  public List<Node> definitions() {
    return parts.stream().filter(part -> part.get("properties").isPresent()).toList();
  }

  /** Returns the name that the document gives it, if it is a reference. */
  public Optional<String> name() {
    return text("$ref")
        .map(
            reference ->
                reference.replaceFirst("(?s).*[/#]", "").replaceFirst("\\.(json|ya?ml)$", ""));
  }

  /** Returns the only values that it allows, if it names any. */
  public List<String> allowed() {
    List<Node> options = choice();
    if (!options.isEmpty() && keyword("enum").isEmpty()) {
      List<List<String>> each =
          options.stream().map(option -> of(List.of(option)).ownAllowed()).toList();
      return each.stream().anyMatch(List::isEmpty)
          ? List.of()
          : each.stream().flatMap(List::stream).distinct().toList();
    }
    return ownAllowed();
  }

  private List<String> ownAllowed() {
    return keyword("const").or(() -> keyword("enum")).stream()
        .flatMap(
            values ->
                values.syntax().oneOrMany().stream()
                    .flatMap(value -> values.part(value).text().stream()))
        .distinct()
        .toList();
  }

  /**
   * Returns the options of its choice. A variant is not itself the choice that its parent offers.
   */
  private List<Node> choice() {
    return parts.stream()
        .map(part -> options(part).isEmpty() ? mapped(part) : options(part))
        .filter(
            options ->
                options.size() > 1
                    && options.stream().noneMatch(option -> parts.contains(option.resolved())))
        .findFirst()
        .orElse(List.of());
  }

  private static List<Node> mapped(Node part) {
    return List.copyOf(new LinkedHashSet<>(mapping(part).values()));
  }

  private static Map<String, Node> mapping(Node part) {
    Map<String, Node> mapping = new LinkedHashMap<>();
    part.get("discriminator")
        .ifPresent(
            discriminator ->
                discriminator
                    .entries("mapping")
                    .forEach(
                        (tag, target) ->
                            target
                                .text()
                                .ifPresent(
                                    name ->
                                        mapping.put(
                                            tag,
                                            part.sources()
                                                .follow(
                                                    target,
                                                    name.matches(
                                                            "[\\w.-]+(?<!\\.json|\\.yaml|\\.yml)")
                                                        ? "#/components/schemas/" + name
                                                        : name)
                                                .resolved()))));
    return mapping;
  }

  /** Returns each option of its choice, with what all of them share. */
  public List<JsonSchema> variants() {
    return choice().stream().map(option -> of(List.of(option)).and(this)).toList();
  }

  /** Returns the property that says which variant a value is, if the document names one. */
  public Optional<String> discriminator() {
    return keyword("discriminator")
        .flatMap(named -> named.text().or(() -> named.text("propertyName")));
  }

  /** Returns the value that the discriminator's mapping has for this variant. */
  public Optional<String> tag() {
    Node own = parts.get(0).resolved();
    return parts.stream()
        .flatMap(part -> mapping(part).entrySet().stream())
        .filter(entry -> entry.getValue().equals(own))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /**
   * Returns one object with the properties of all its variants, and what it requires of them all.
   */
  public JsonSchema.Fields fields() {
    Map<String, JsonSchema> properties = properties();
    Set<String> required = new HashSet<>(required());
    List<JsonSchema> variants = variants();
    for (JsonSchema variant : variants) {
      variant
          .properties()
          .forEach(
              (name, schema) -> {
                properties.merge(
                    name,
                    schema,
                    (first, other) ->
                        first.allowed().equals(other.allowed()) ? first : first.withoutChoices());
                if (variants.stream().allMatch(each -> each.required().contains(name))) {
                  required.add(name);
                }
              });
    }
    return new Fields(properties, required);
  }

  /** Returns only its type, for a property whose variants allow different values. */
  private JsonSchema withoutChoices() {
    Syntax.Scalar type =
        new Syntax.Scalar(
            kind().name().toLowerCase(Locale.ROOT), false, parts.get(0).syntax().place());
    return new JsonSchema(
        List.of(
            parts
                .get(0)
                .part(
                    new Syntax.Mapping(
                        Map.of("type", new Syntax.Entry("type", type.place(), type)),
                        type.place()))));
  }

  /** The properties of an object, and the names of those that it requires. */
  public record Fields(Map<String, JsonSchema> properties, Set<String> required) {}

  /** Returns what kind of value it describes. */
  public Kind kind() {
    Kind own = ownKind();
    List<Node> options = choice();
    if (options.isEmpty() || own.isScalar() || own == Kind.ARRAY) {
      return own;
    }
    Set<Kind> kinds =
        options.stream().map(option -> of(List.of(option)).ownKind()).collect(Collectors.toSet());
    if (kinds.equals(Set.of(Kind.OBJECT))) {
      return Kind.CHOICE;
    }
    Kind only = kinds.size() == 1 ? kinds.iterator().next() : Kind.ANY;
    // Options that only say which properties go together leave an object as it is.
    return own == Kind.OBJECT && kinds.equals(Set.of(Kind.ANY))
        ? own
        : only.isScalar() ? only : Kind.ANY;
  }

  private Kind ownKind() {
    List<String> types =
        keyword("type").stream()
            .flatMap(
                type ->
                    type.syntax().oneOrMany().stream()
                        .flatMap(each -> type.part(each).text().stream()))
            .filter(type -> !type.equals("null"))
            .toList();
    String type =
        types.size() == 1
            ? types.get(0)
            : !types.isEmpty()
                ? ""
                : keyword("items").isPresent()
                    ? "array"
                    : ownAllowed().isEmpty() ? "object" : literalType();
    return switch (type) {
      case "string", "integer", "number", "boolean", "array" ->
          Kind.valueOf(type.toUpperCase(Locale.ROOT));
      case "object" ->
          parts.stream().anyMatch(part -> !part.entries("properties").isEmpty())
              ? Kind.OBJECT
              : keyword("additionalProperties")
                      .filter(values -> values.text().isEmpty())
                      .isPresent()
                  ? Kind.MAP
                  : Kind.ANY;
      default -> Kind.ANY;
    };
  }

  private String literalType() {
    Set<Type.Kind> kinds =
        keyword("const").or(() -> keyword("enum")).stream()
            .flatMap(values -> values.syntax().oneOrMany().stream())
            .filter(value -> !value.isNull())
            .map(value -> value.toJson().kind())
            .collect(Collectors.toSet());
    return kinds.equals(Set.of(Type.Kind.STRING))
        ? "string"
        : kinds.equals(Set.of(Type.Kind.NUMBER))
            ? "number"
            : kinds.equals(Set.of(Type.Kind.BOOL)) ? "boolean" : "";
  }

  /** Returns whether it is a string, a number or a bool. */
  public boolean isScalar() {
    return kind().isScalar();
  }
}
