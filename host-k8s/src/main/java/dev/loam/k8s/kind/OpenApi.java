package dev.loam.k8s.kind;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Names;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Attribute;
import dev.loam.schema.Constraint;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes schemas as the structural OpenAPI that a CRD needs.
 *
 * @param describes whether attributes have descriptions
 * @param depth how many levels of nested objects have their fields listed. Deeper ones take any
 */
record OpenApi(Use use, boolean describes, int depth) {
  /** What a schema is for. */
  enum Use {
    /** A resource's arguments, or the settings of a namespaced provider config. */
    ARGUMENTS,
    /** The settings of a cluster provider config, whose Secrets say which namespace they are in. */
    CLUSTER_ARGUMENTS,
    /** What is observed. It is never validated, so it has no constraints. */
    STATUS
  }

  /**
   * What Java's regular expressions have and Go's lack or read differently. Loam still checks
   * those.
   */
  private static final Pattern JAVA_ONLY =
      Pattern.compile("\\(\\?(?!:)|[*+?}]\\+|\\\\[^dDwWsSrnt\\W]|&&|\\{\\d*,?\\d{4}");

  static Map<String, Object> schemaOf(String type, String description, Object... more) {
    Map<String, Object> schema = new TreeMap<>(Map.of("type", type));
    if (!description.isEmpty()) {
      schema.put("description", description);
    }
    for (int i = 0; i < more.length; i += 2) {
      schema.put((String) more[i], more[i + 1]);
    }
    // The API server drops these, and then takes the same text from another client for a conflict.
    schema.remove("required", List.of());
    schema.remove("x-kubernetes-validations", List.of());
    schema.remove("properties", Map.of());
    return schema;
  }

  OpenApi forUse(Use other) {
    return new OpenApi(other, describes, depth);
  }

  Map<String, Object> object(Schema schema, String description) {
    if (depth == 0) {
      return schemaOf("object", description, "x-kubernetes-preserve-unknown-fields", true);
    }
    Map<String, Object> properties = new TreeMap<>();
    Map<String, String> sources = new HashMap<>();
    for (Attribute attribute : schema.attributes()) {
      boolean secret = Sensitivity.isSecret(attribute);
      if (use == Use.STATUS ? secret : attribute.isResult()) {
        continue;
      }
      String field = Fields.name(attribute);
      String other = sources.put(field, attribute.name());
      if (other != null) {
        throw Failure.of(
            "Name clash",
            "The attributes "
                + other
                + " and "
                + attribute.name()
                + " would both be the field "
                + field
                + ". Leave their type out with --kinds.");
      }
      properties.put(field, secret ? secretReference(attribute) : attribute(attribute));
    }
    return schemaOf("object", description, "properties", properties);
  }

  private Map<String, Object> secretReference(Attribute attribute) {
    Map<String, Object> properties =
        new TreeMap<>(
            Map.of(
                "name",
                schemaOf("string", "The Secret."),
                "key",
                schemaOf(
                    "string",
                    "The key that holds the value. For a map of strings, leave it out to take the"
                        + " whole Secret.")));
    List<String> required =
        new ArrayList<>(
            attribute.type().equals(Type.map(Type.STRING))
                ? List.of("name")
                : List.of("name", "key"));
    if (use == Use.CLUSTER_ARGUMENTS) {
      properties.put("namespace", schemaOf("string", "The Secret's namespace."));
      required.add("namespace");
    }
    return schemaOf("object", describe(attribute), "properties", properties, "required", required);
  }

  private Map<String, Object> attribute(Attribute attribute) {
    Map<String, Object> schema;
    if (!attribute.isNested()) {
      schema = type(attribute.type());
    } else {
      Map<String, Object> object =
          new OpenApi(use, describes, depth - 1).object(attribute.nested(), "");
      schema =
          NestedObjects.isSingle(attribute)
              ? object
              : attribute.nesting() == Nesting.MAP
                  ? schemaOf("object", "", "additionalProperties", object)
                  : schemaOf("array", "", "items", object);
    }
    if (use != Use.STATUS) {
      for (Constraint constraint : attribute.constraints()) {
        addKeywords(schema, constraint.keywords(attribute.type()));
      }
    }
    String description = describe(attribute);
    if (!description.isEmpty()) {
      schema.put("description", description);
    }
    return schema;
  }

  /** A default is only described, because the API server would write a real one into each spec. */
  private String describe(Attribute attribute) {
    if (!describes) {
      return "";
    }
    StringJoiner text = new StringJoiner(" ").add(attribute.description());
    if (use != Use.STATUS) {
      text.add(
          attribute.isRequired()
              ? "Required."
              : attribute
                  .defaultValue()
                  .filter(fixed -> !Sensitivity.holdsSecret(attribute))
                  .map(fixed -> "The default is " + fixed + ".")
                  .orElse(""));
      attribute.replaceRule().ifPresent(rule -> text.add("A change may need a replacement."));
    }
    attribute.deprecation().ifPresent(advice -> text.add("Deprecated: " + advice));
    return text.toString().strip().replace("  ", " ");
  }

  @SuppressWarnings("unchecked") // This class made every map in the schema.
  private static void addKeywords(Map<String, Object> schema, Map<String, Value> keywords) {
    keywords.forEach(
        (keyword, value) -> {
          if (value.hasEntries() && schema.get(keyword) instanceof Map<?, ?> inner) {
            addKeywords((Map<String, Object>) inner, value.entries());
          } else if (!keyword.equals("pattern") || !JAVA_ONLY.matcher(value.asString()).find()) {
            schema.put(keyword, value);
          }
        });
  }

  private static Map<String, Object> type(Type type) {
    return switch (type.kind()) {
      case STRING -> schemaOf("string", "");
      case NUMBER -> schemaOf("number", "");
      case BOOL -> schemaOf("boolean", "");
      case LIST, SET -> schemaOf("array", "", "items", element(type));
      case MAP -> schemaOf("object", "", "additionalProperties", type(type.element()));
      case OBJECT ->
          schemaOf(
              "object",
              "",
              "properties",
              type.attributes().entrySet().stream()
                  .collect(
                      Collectors.toMap(
                          entry -> Names.camelCase(entry.getKey()),
                          entry -> type(entry.getValue()),
                          (a, b) -> a)));
      case TUPLE ->
          schemaOf(
              "array",
              "",
              "items",
              element(Type.list(Type.DYNAMIC)),
              "minItems",
              type.elements().size(),
              "maxItems",
              type.elements().size());
      case DYNAMIC -> new TreeMap<>(Map.of("x-kubernetes-preserve-unknown-fields", true));
    };
  }

  private static Map<String, Object> element(Type list) {
    Map<String, Object> element = type(list.element());
    element.put("nullable", true);
    return element;
  }
}
