package dev.loam.engine.plan;

import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Literals;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Fills in what a configuration leaves out. Each nested object gets its own defaults. */
public final class Defaults {
  private Defaults() {}

  /** Returns whether a schema reads anything from the environment. */
  public static boolean readEnvironment(Schema schema) {
    return schema.contains(attribute -> attribute.environmentVariable().isPresent());
  }

  /** Fills in values from the environment, where an empty variable counts as unset. */
  public static Value fromEnvironment(
      Schema schema, Value config, Map<String, String> environment) {
    return fill(schema, config, attribute -> read(attribute, environment, (of, value) -> {}));
  }

  /**
   * Checks each value that the environment gives by itself, so that an error can name its variable.
   * This runs the author's validators.
   */
  public static void checkEnvironment(
      Schema schema, Value config, Map<String, String> environment) {
    fill(schema, config, attribute -> read(attribute, environment, Validation::checkAttribute));
  }

  /** Marks what the environment may give as unknown, since validation often runs without it. */
  public static Value environmentUnknown(Schema schema, Value config) {
    return fill(
        schema,
        config,
        attribute ->
            attribute.environmentVariable().map(variable -> Value.unknown(attribute.type())));
  }

  /**
   * Returns a configuration with its defaults, and with an unknown wherever the provider or its
   * environment has the last word.
   */
  public static Value foresee(Schema schema, Value config) {
    return NestedObjects.rewrite(
        schema,
        fixed(schema, config),
        (attribute, value) ->
            value.isNull() && attribute.isComputed() ? Value.unknown(attribute.type()) : value);
  }

  /** Fills in the defaults that the schema declares. */
  public static Value fixed(Schema schema, Value config) {
    return fill(schema, config, Attribute::defaultValue);
  }

  private static Value fill(
      Schema schema, Value config, Function<Attribute, Optional<Value>> source) {
    if (!schema.contains(
        attribute ->
            attribute.defaultValue().isPresent() || attribute.environmentVariable().isPresent())) {
      return config;
    }
    return NestedObjects.rewrite(
        schema,
        config,
        (attribute, value) -> value.isNull() ? source.apply(attribute).orElse(value) : value);
  }

  private static Optional<Value> read(
      Attribute attribute, Map<String, String> environment, BiConsumer<Attribute, Value> check) {
    Optional<String> variable = attribute.environmentVariable();
    String text = variable.map(environment::get).orElse("");
    if (text.isEmpty()) {
      return Optional.empty();
    }
    try {
      Value value = Literals.parse(attribute, text, AttributePath.of(attribute.name()));
      check.accept(attribute, value);
      return Optional.of(value);
    } catch (Failure e) {
      String source = " (from the environment variable " + variable.orElseThrow() + ")";
      Failure shown = Sensitivity.isSecret(attribute) ? e.map(DiagnosticText::withoutKeys) : e;
      throw shown.map(error -> Diagnostic.of(error.summary(), (error.detail() + source).strip()));
    }
  }
}
