package dev.loam.engine.plan;

import dev.loam.engine.value.NestedObjects;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;

/** The shortest configuration that describes an existing object. */
public final class GeneratedConfig {
  private GeneratedConfig() {}

  /**
   * Returns {@code state} without results, and without arguments that leaving out would not change.
   */
  public static Value of(Schema schema, Value state) {
    return NestedObjects.rewrite(
        schema,
        state,
        (attribute, value) -> {
          boolean isDefault =
              attribute.environmentVariable().isEmpty()
                  && attribute
                      .defaultValue()
                      .map(fixed -> SemanticEquality.same(attribute, fixed, value))
                      .orElse(false);
          return attribute.isResult() || isDefault ? Value.nullOf(attribute.type()) : value;
        });
  }
}
