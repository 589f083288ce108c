package dev.loam.agent.config;

import dev.loam.agent.config.block.LifecycleOptions;
import dev.loam.agent.config.block.ProviderBlock;
import dev.loam.agent.config.block.TerraformData;
import dev.loam.agent.config.reference.Declaration;
import dev.loam.agent.config.variable.Variables;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.value.Documents;
import dev.loam.engine.value.JsonObject;
import dev.loam.engine.value.Schemas;
import dev.loam.engine.value.Sensitivity;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The JSON Schema of a configuration, with which editors complete and check it. It admits whatever
 * the agent does, so any value may be a reference, and any scalar may stand for text.
 */
public final class JsonSchema {
  private static final Map<String, Object> REFERENCE =
      Map.of("type", "string", "pattern", "\\$\\{\\{");
  private static final List<String> SCALAR = List.of("string", "number", "boolean", "null");
  private static final Map<String, Object> TEXT = Map.of("type", SCALAR);
  private static final Map<String, Object> ANYTHING = Map.of();

  private JsonSchema() {}

  /** Returns the schema for configurations that use these providers. */
  public static Value of(Collection<ProviderSource> providers) {
    Map<String, Object> settings = new TreeMap<>();
    Map<String, Object> resources = new TreeMap<>();
    Map<String, Object> data = new TreeMap<>();
    for (ProviderSource provider :
        Stream.concat(Stream.of(TerraformData.PROVIDER), providers.stream()).toList()) {
      ProviderSchema schema = provider.schema();
      settings.put(
          provider.name(),
          oneOrMany(
              body(
                  schema.settings(),
                  Map.of("alias", TEXT, "lifecycle", oneOrMany(keys(ProviderBlock.LIFECYCLE))))));
      schema
          .all(Category.RESOURCE)
          .forEach(
              (type, arguments) ->
                  resources.put(type, blocks(arguments, LifecycleOptions.FOR_RESOURCES)));
      schema
          .all(Category.DATA_SOURCE)
          .forEach(
              (type, arguments) -> data.put(type, blocks(arguments, LifecycleOptions.FOR_DATA)));
    }
    Map<String, Object> sections =
        new TreeMap<>(
            Map.of(
                "$schema",
                TEXT,
                "provider",
                oneOrMany(closed(settings)),
                "resource",
                oneOrMany(closed(resources)),
                "data",
                oneOrMany(closed(data)),
                "variable",
                labelled(keys(Variables.KEYS)),
                "output",
                labelled(oneOrMany(keys(ConfigReader.OUTPUT_KEYS))),
                "removed",
                oneOrMany(keys(List.of("from", "lifecycle"))),
                "moved",
                oneOrMany(keys(List.of("from", "to"))),
                "import",
                oneOrMany(keys(List.of("to", "id", "identity")))));
    ConfigReader.SECTIONS.forEach(section -> sections.putIfAbsent(section, ANYTHING));
    return closed(sections)
        .put("$schema", "http://json-schema.org/draft-07/schema#")
        .put("patternProperties", Map.of("^x-", ANYTHING))
        .build();
  }

  private static Object blocks(Schema arguments, List<String> lifecycle) {
    return labelled(
        oneOrMany(
            body(
                arguments,
                Map.of(
                    "provider",
                    TEXT,
                    "depends_on",
                    oneOrMany(TEXT),
                    Declaration.FOR_EACH,
                    ANYTHING,
                    Declaration.COUNT,
                    TEXT,
                    "lifecycle",
                    oneOrMany(keys(lifecycle))))));
  }

  private static JsonObject body(Schema schema, Map<String, Object> more) {
    Map<String, Object> properties = new TreeMap<>(more);
    List<Attribute> arguments =
        schema.attributes().stream().filter(attribute -> !attribute.isResult()).toList();
    arguments.forEach(attribute -> properties.put(attribute.name(), attribute(attribute)));
    return closed(properties)
        .put("description", schema.description().isEmpty() ? null : schema.description())
        .put(
            "required",
            arguments.stream()
                .filter(attribute -> Schemas.mustBeWritten(attribute))
                .map(Attribute::name)
                .toList());
  }

  private static JsonObject attribute(Attribute attribute) {
    Object value;
    if (attribute.isNested()) {
      Object object = Map.of("anyOf", List.of(body(attribute.nested(), Map.of()), REFERENCE));
      value =
          switch (attribute.nesting()) {
            case MAP -> Map.of("type", "object", "additionalProperties", object);
            case LIST, SET -> Map.of("type", List.of("array", "object"), "items", object);
            case SINGLE, GROUP -> oneOrMany(object);
          };
    } else {
      JsonObject plain = type(attribute.isJson() ? Type.DYNAMIC : attribute.type());
      if (!attribute.type().isCollection()) {
        attribute
            .constraints()
            .forEach(
                constraint ->
                    constraint
                        .keywords(attribute.type())
                        .forEach(
                            (keyword, rule) -> {
                              // Java's regular expressions are not JavaScript's, and a number may
                              // be written as text.
                              if (keyword.equals("enum")) {
                                plain.put(
                                    keyword,
                                    rule.elements().stream()
                                        .flatMap(JsonSchema::spellings)
                                        .toList());
                              } else if (!keyword.equals("pattern") && !keyword.equals("type")) {
                                plain.put(keyword, rule);
                              }
                            }));
      }
      value = plain;
    }
    return new JsonObject()
        .put("anyOf", List.of(value, REFERENCE, Map.of("type", "null")))
        .put("description", attribute.description().isEmpty() ? null : attribute.description())
        .put("deprecationMessage", attribute.deprecation().orElse(null))
        .put(
            "default",
            attribute
                .defaultValue()
                .filter(fixed -> !Sensitivity.holdsSecret(attribute) && !fixed.isInfinite())
                .orElse(null));
  }

  /** An editor reads an unquoted {@code 1} as a number, where the agent takes it for the text. */
  private static Stream<Value> spellings(Value allowed) {
    return Stream.of(
            allowed,
            Documents.isText(allowed)
                ? new Syntax.Scalar(allowed.asString(), true, new SourceLocation("", 0)).toJson()
                : allowed)
        .distinct();
  }

  private static JsonObject type(Type type) {
    Function<Type, Object> part = inner -> Map.of("anyOf", List.of(type(inner), REFERENCE));
    JsonObject schema = new JsonObject();
    return switch (type.kind()) {
      case STRING -> schema.put("type", SCALAR);
      case NUMBER ->
          schema.put("type", List.of("number", "string")).put("pattern", "^[-+.0-9eE]+$");
      case BOOL ->
          schema.put("type", List.of("boolean", "string")).put("examples", List.of(true, false));
      case LIST, SET -> schema.put("type", "array").put("items", part.apply(type.element()));
      case MAP ->
          schema.put("type", "object").put("additionalProperties", part.apply(type.element()));
      case OBJECT ->
          closed(
              type.attributes().entrySet().stream()
                  .collect(
                      Collectors.toMap(
                          Map.Entry::getKey, member -> part.apply(member.getValue()))));
      case TUPLE -> schema.put("type", "array");
      case DYNAMIC -> schema;
    };
  }

  private static JsonObject keys(List<String> names) {
    return closed(names.stream().collect(Collectors.toMap(name -> name, name -> ANYTHING)));
  }

  private static JsonObject closed(Map<String, Object> properties) {
    return new JsonObject()
        .put("type", List.of("object", "null"))
        .put("properties", properties)
        .put("additionalProperties", false);
  }

  private static Object labelled(Object each) {
    return oneOrMany(Map.of("type", List.of("object", "null"), "additionalProperties", each));
  }

  /**
   * A list form that repeated the schema at each level would multiply its size, so it is not looked
   * into.
   */
  private static Object oneOrMany(Object one) {
    return Map.of("anyOf", List.of(one, Map.of("type", "array")));
  }
}
