package dev.loam.openapi.resource;

import dev.loam.openapi.document.JsonSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The Java type that stands for a schema. */
public sealed interface FieldType {

  /** A string, a number or a bool. */
  record Scalar(JsonSchema.Kind kind) implements FieldType {}

  /** A list, or a set if its order means nothing. */
  record Many(FieldType element, boolean set) implements FieldType {}

  /** A map from strings. */
  record Keyed(FieldType element) implements FieldType {}

  /** A record. */
  record Nested(List<Field> fields) implements FieldType {}

  /**
   * A sealed interface.
   *
   * @param discriminator the key whose value is a variant's name. Without one, each variant
   *     requires a key that no other has.
   */
  record Choice(Optional<String> discriminator, Map<String, Nested> variants)
      implements FieldType {}

  /** JSON that has no fixed shape. */
  record Free() implements FieldType {}

  /** Returns what is inside any collections. */
  default FieldType leaf() {
    return this instanceof Many many
        ? many.element().leaf()
        : this instanceof Keyed keyed ? keyed.element().leaf() : this;
  }

  /** Returns whether it is a scalar of one kind. */
  default boolean is(JsonSchema.Kind kind) {
    return this instanceof Scalar scalar && scalar.kind() == kind;
  }
}
