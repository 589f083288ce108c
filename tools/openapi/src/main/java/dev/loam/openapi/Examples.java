package dev.loam.openapi;

import dev.loam.openapi.document.JsonSchema;
import dev.loam.openapi.resource.Clearing;
import dev.loam.openapi.resource.Field;
import dev.loam.openapi.resource.FieldType;
import dev.loam.openapi.resource.ResourceModel;
import dev.loam.openapi.resource.Words;
import dev.loam.schema.Value;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Makes up values that a document allows. */
final class Examples {
  private Examples() {}

  /** Returns an object with each required field. */
  static Map<String, Object> required(List<Field> fields, String salt) {
    Map<String, Object> values = new LinkedHashMap<>();
    fields.stream()
        .filter(field -> field.use == Field.Use.REQUIRED)
        .forEach(field -> values.put(field.attribute, of(field.type, field.schema, salt)));
    return values;
  }

  /** Returns one argument that can be changed, and another value for it, if there is any such. */
  static Map<String, Object> change(
      ResourceModel resource, Set<String> given, Value state, String salt) {
    return resource.fields().stream()
        .filter(
            field ->
                field.inUpdate
                    && field.comesBack
                    && !field.isResult()
                    && !field.replaces
                    && !field.secret
                    && !field.schema.is("deprecated"))
        .filter(
            field ->
                field.type.is(JsonSchema.Kind.BOOLEAN)
                    || (field.type.is(JsonSchema.Kind.STRING)
                        && field.schema.allowed().isEmpty()
                        && field.schema.keyword("pattern").isEmpty()
                        && field.schema.keyword("format").isEmpty()))
        .min(
            Comparator.comparing(
                    (Field field) ->
                        !field.attribute.matches(
                            "description|comment|note|summary|body|banner|full_name|display_name"))
                .thenComparing(field -> !field.type.is(JsonSchema.Kind.BOOLEAN))
                .thenComparing(field -> given.contains(field.attribute)))
        .map(
            field ->
                Map.<String, Object>of(
                    field.attribute,
                    field.type.is(JsonSchema.Kind.BOOLEAN)
                        ? !state.get(field.attribute).equals(Value.of(true))
                        : text(field.schema, "b" + salt)))
        .orElse(Map.of());
  }

  private static Object of(FieldType type, JsonSchema schema, String salt) {
    if (type instanceof FieldType.Scalar scalar) {
      // An example of plain text may be a name that is taken.
      boolean constrained =
          scalar.kind() != JsonSchema.Kind.STRING
              || schema.keyword("pattern").isPresent()
              || schema.keyword("format").isPresent();
      Object made =
          scalar.kind() == JsonSchema.Kind.STRING
              ? text(schema, salt)
              : scalar.kind() == JsonSchema.Kind.BOOLEAN
                  ? (Object) true
                  : schema
                      .number("minimum")
                      .map(
                          least ->
                              least
                                  .add(BigDecimal.ONE)
                                  .min(schema.number("maximum").orElse(least.add(BigDecimal.ONE))))
                      .orElse(BigDecimal.ONE);
      Optional<String> shown =
          schema.allowed().stream()
              .findFirst()
              .or(
                  () ->
                      schema
                          .text("example")
                          .or(() -> schema.text("default"))
                          .filter(any -> constrained));
      return shown
          .flatMap(text -> Clearing.literal(scalar.kind(), text))
          .map(Object.class::cast)
          .orElse(made);
    } else if (type instanceof FieldType.Many many) {
      return List.of(of(many.element(), schema.element(), salt));
    } else if (type instanceof FieldType.Keyed keyed) {
      return Map.of("key", of(keyed.element(), schema.element(), salt));
    } else if (type instanceof FieldType.Nested nested) {
      return required(nested.fields(), salt);
    } else if (type instanceof FieldType.Choice choice) {
      Map.Entry<String, FieldType.Nested> first = choice.variants().entrySet().iterator().next();
      return Map.of(Words.snake(first.getKey()), required(first.getValue().fields(), salt));
    }
    return "{}";
  }

  private static String text(JsonSchema schema, String salt) {
    String word = "loam" + salt;
    return switch (schema.text("format").orElse("")) {
      case "email" -> word + "@example.com";
      case "uri", "url" -> "https://example.com/" + word;
      case "uuid" -> UUID.randomUUID().toString();
      case "date" -> "2040-01-02";
      case "date-time" -> "2040-01-02T03:04:05Z";
      default -> {
        String padded =
            word
                + "x"
                    .repeat(
                        Math.min(
                            1000,
                            schema
                                .number("minLength")
                                .map(least -> Math.max(0, least.intValue() - word.length()))
                                .orElse(0)));
        yield padded.substring(
            Math.max(
                0,
                padded.length()
                    - schema
                        .number("maxLength")
                        .map(
                            most ->
                                most.min(BigDecimal.valueOf(1000)).max(BigDecimal.ZERO).intValue())
                        .orElse(padded.length())));
      }
    };
  }
}
