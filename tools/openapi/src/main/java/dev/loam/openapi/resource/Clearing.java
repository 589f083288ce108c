package dev.loam.openapi.resource;

import dev.loam.engine.value.Json;
import dev.loam.openapi.config.Entry;
import dev.loam.openapi.document.Endpoint;
import dev.loam.openapi.document.JsonSchema;
import dev.loam.schema.Value;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What an update has for an argument that the user has removed, as {@code Endpoints.Clear} names
 * it.
 */
public enum Clearing {
  NULL,
  OMIT,
  EMPTY;

  /** Outside a merge patch, most servers take a null or a missing field to mean no change. */
  static Clearing of(Entry entry, Optional<Endpoint> update) {
    return entry
        .text("clear")
        .map(name -> valueOf(name.toUpperCase(Locale.ROOT)))
        .or(
            () ->
                update.map(
                    endpoint ->
                        endpoint.method().equals("PUT")
                            ? OMIT
                            : endpoint
                                    .body()
                                    .filter(body -> body.type().contains("-patch"))
                                    .isPresent()
                                ? NULL
                                : EMPTY))
        .orElse(NULL);
  }

  /** Returns the JSON that resets one field, where the document knows better than this. */
  Optional<String> resetTo(Field field) {
    JsonSchema schema = field.schema;
    if (field.use != Field.Use.OPTIONAL || field.secret) {
      return Optional.empty();
    }
    Optional<Value> usual =
        schema
            .keyword("default")
            .flatMap(
                given ->
                    field.type instanceof FieldType.Scalar scalar
                        ? given.text().flatMap(text -> literal(scalar.kind(), text))
                        : Optional.of(given.syntax().toJson())
                            .filter(value -> value.hasElements() || value.hasEntries()));
    return usual
        .map(Json::print)
        .or(() -> Optional.of("null").filter(any -> this == EMPTY && schema.isNullable()));
  }

  /**
   * Returns whether this resets a field. False and zero are values like any other, and need not be
   * the server's own.
   */
  boolean resets(Field field) {
    JsonSchema schema = field.schema;
    boolean cannotBeEmpty =
        !schema.allowed().isEmpty()
            || schema.keyword("pattern").isPresent()
            || Stream.of("minLength", "minItems")
                .flatMap(bound -> schema.number(bound).stream())
                .anyMatch(least -> least.signum() > 0)
            || schema.text("format").orElse("").matches("date.*|time|uuid|ur[il]|email")
            || (field.type instanceof FieldType.Scalar scalar
                && scalar.kind() != JsonSchema.Kind.STRING)
            || field.type instanceof FieldType.Nested
            || field.type instanceof FieldType.Choice;
    return this != EMPTY || field.secret || !cannotBeEmpty;
  }

  /** Returns text from a document as a value of a kind, if it is one. */
  public static Optional<Value> literal(JsonSchema.Kind kind, String text) {
    return switch (kind) {
      case STRING -> Optional.of(Value.of(text));
      case BOOLEAN ->
          Optional.of(text)
              .filter(word -> word.matches("(?i)true|false"))
              .map(word -> Value.of(Boolean.parseBoolean(word)));
      default ->
          Optional.of(text)
              .filter(
                  number ->
                      number.matches(
                          kind == JsonSchema.Kind.INTEGER
                              ? "-?\\d{1,18}"
                              : "-?\\d{1,30}(\\.\\d{1,30})?"))
              .map(number -> Value.of(new BigDecimal(number)));
    };
  }
}
