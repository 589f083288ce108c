package dev.loam.engine.value;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;

/** Turns what a user wrote into a configuration of a schema's type, as Terraform's core does. */
public final class Configs {
  private Configs() {}

  /**
   * Converts types, fills in nulls and empty blocks, and accepts a block as a map or a list of
   * maps.
   *
   * @throws Failure naming the place that does not fit
   */
  public static Value conform(Schema schema, Value given) {
    return object(schema, given.isNull() ? Value.object(Map.of()) : given, AttributePath.ROOT);
  }

  /** Returns what an attribute holds when it is left out. */
  public static Value absent(Attribute attribute) {
    if (!attribute.isBlock()) {
      return Value.nullOf(attribute.type());
    }
    return switch (attribute.nesting()) {
      case SINGLE -> Value.nullOf(attribute.type());
      case GROUP -> conform(attribute.nested(), Value.object(Map.of()));
      case LIST, SET, MAP -> NestedObjects.collect(attribute, List.of(), List.of());
    };
  }

  private static Value object(Schema schema, Value given, AttributePath path) {
    if (!given.isPresent()) {
      return Conversion.GIVEN.convert(given, schema.type(), path);
    }
    if (!given.hasEntries()) {
      throw Conversion.mismatch(given, "a map", path);
    }
    Conversion.refuseExtras(given, schema.type(), path);
    return schema.objectOf(
        attribute ->
            attribute(attribute, given.get(attribute.name()), path.attribute(attribute.name())));
  }

  static Value attribute(Attribute attribute, Value given, AttributePath path) {
    if (given.isNull()) {
      return absent(attribute);
    }
    // YAML has no jsonencode, so there an object stands for its JSON text.
    if (attribute.isJson()
        && attribute.type().equals(Type.STRING)
        && (given.hasEntries() || given.hasElements())) {
      return given.isWhollyKnown() ? Value.of(Json.print(given)) : Value.unknown(Type.STRING);
    }
    if (!attribute.isNested() || given.isUnknown()) {
      return Conversion.GIVEN.convert(given, attribute.type(), path);
    }
    Value shaped = reshape(attribute, given, path);
    if (shaped.isNull()) {
      return absent(attribute);
    }
    NestedObjects elements = NestedObjects.of(attribute, shaped);
    boolean set = attribute.nesting() == Nesting.SET;
    return elements.map(
        i ->
            object(
                attribute.nested(), elements.get(i), set ? path.index(i) : elements.path(path, i)));
  }

  private static Value reshape(Attribute attribute, Value given, AttributePath path) {
    switch (attribute.nesting()) {
      case SINGLE, GROUP -> {
        if (attribute.isBlock() && given.hasElements()) {
          if (given.elements().size() > 1) {
            throw Failure.invalid(path, "at most one such block is allowed");
          }
          return given.elements().isEmpty() ? Value.nullOf(Type.DYNAMIC) : given.elements().get(0);
        }
      }
      case LIST, SET -> {
        if (attribute.isBlock() && given.hasEntries()) {
          return Value.tuple(List.of(given));
        }
        if (!given.hasElements()) {
          throw Conversion.mismatch(given, "a list", path);
        }
      }
      case MAP -> {
        if (!given.hasEntries()) {
          throw Conversion.mismatch(given, "a map", path);
        }
      }
    }
    return given;
  }
}
