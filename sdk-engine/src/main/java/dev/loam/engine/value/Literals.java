package dev.loam.engine.value;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Value;

/**
 * Values written as one piece of text, in an annotation, an environment variable or an import id.
 */
public final class Literals {
  private Literals() {}

  /**
   * Reads plain text for a string, a number or a bool, and JSON for any other type.
   *
   * @throws Failure if the text is not a value of the attribute
   */
  public static Value parse(Attribute attribute, String text, AttributePath path) {
    Value value;
    try {
      value =
          switch (attribute.type().kind()) {
            case STRING -> Value.of(text);
            case NUMBER, BOOL -> Value.of(text.strip());
            default -> Json.parse(text);
          };
    } catch (IllegalArgumentException e) {
      throw Failure.invalid(path, String.valueOf(e.getMessage()));
    }
    return Configs.attribute(attribute, value, path);
  }
}
