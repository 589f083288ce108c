package dev.loam.engine.plan;

import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.NestedObjects;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.Optional;
import java.util.function.BinaryOperator;

/**
 * Write-only attributes, which live in the configuration alone, and the versions that trigger them.
 */
public final class WriteOnlyValues {
  /** What a trigger's name adds to that of its write-only attribute. */
  public static final String TRIGGER_SUFFIX = "_version";

  private WriteOnlyValues() {}

  /** Returns the write-only attribute that {@code attribute} triggers, if it is a trigger. */
  public static Optional<Attribute> triggeredBy(Schema schema, Attribute attribute) {
    String name = attribute.name().substring(0, Math.max(0, attribute.name().lastIndexOf('_')));
    return triggerOf(schema, name).filter(attribute::equals).flatMap(any -> schema.attribute(name));
  }

  /**
   * Returns the trigger of the write-only attribute with a name. The kubernetes provider calls its
   * triggers revisions.
   */
  public static Optional<Attribute> triggerOf(Schema schema, String name) {
    return schema
        .attribute(name)
        .filter(Attribute::isWriteOnly)
        .flatMap(
            any ->
                schema
                    .attribute(name + TRIGGER_SUFFIX)
                    .or(() -> schema.attribute(name + "_revision")));
  }

  static boolean isTrigger(Schema schema, Attribute attribute) {
    return triggeredBy(schema, attribute).isPresent();
  }

  /** Returns a planned state with the write-only values of {@code config} put back in. */
  public static Value restore(Schema schema, Value planned, Value config) {
    if (!planned.isPresent() || !config.isPresent() || !schema.contains(Attribute::isWriteOnly)) {
      return planned;
    }
    return schema.objectOf(
        attribute -> {
          Value value = planned.get(attribute.name());
          if (attribute.isWriteOnly() || !attribute.isNested()) {
            return attribute.isWriteOnly() ? config.get(attribute.name()) : value;
          }
          NestedObjects elements = NestedObjects.of(attribute, value);
          NestedObjects configured = NestedObjects.of(attribute, config.get(attribute.name()));
          return elements.map(
              i ->
                  restore(
                      attribute.nested(), elements.get(i), elements.counterpart(i, configured)));
        });
  }

  /**
   * Returns an object with each trigger set to what {@code version} makes of it and its write-only
   * value.
   */
  public static Value withTriggers(Schema schema, Value object, BinaryOperator<Value> version) {
    if (!object.isPresent() || !schema.contains(Attribute::isWriteOnly)) {
      return object;
    }
    return schema.objectOf(
        attribute -> {
          Value value = object.get(attribute.name());
          if (!attribute.isNested()) {
            return triggeredBy(schema, attribute)
                .map(
                    secret ->
                        Conversion.GIVEN.convert(
                            version.apply(value, object.get(secret.name())),
                            attribute.type(),
                            AttributePath.ROOT))
                .orElse(value);
          }
          NestedObjects elements = NestedObjects.of(attribute, value);
          return elements.map(i -> withTriggers(attribute.nested(), elements.get(i), version));
        });
  }

  /**
   * Returns a configuration for validation, in which each version that Loam will supply is unknown.
   */
  public static Value withUnknownTriggers(Schema schema, Value config) {
    return withTriggers(
        schema,
        config,
        (version, secret) ->
            version.isNull() && !secret.isNull() ? Value.unknown(Type.DYNAMIC) : version);
  }
}
