package dev.loam.engine.value;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Values written as one piece of text, in an annotation, an environment variable or an import id.
 */
public final class Literals {
  /** An IPv6 address starts with a bracket too. */
  private static final Pattern JSON =
      Pattern.compile("(?s)\\s*(null\\s*|\\{.*|\\[(?![\\p{XDigit}.]*:).*)");

  private Literals() {}

  /**
   * Reads plain text for a string, a number or a bool, and JSON for any other type. A collection of
   * plain values may also be written {@code a,b}, or {@code k=v,l=w} if it is a map.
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
            default ->
                isFlat(attribute.type()) && !JSON.matcher(text).matches()
                    ? commaSeparated(text, attribute.type())
                    : Json.parse(text);
          };
    } catch (IllegalArgumentException e) {
      throw Failure.invalid(path, String.valueOf(e.getMessage()));
    }
    return Configs.attribute(attribute, value, path);
  }

  private static boolean isFlat(Type type) {
    return type.isCollection()
        && List.of(Type.STRING, Type.NUMBER, Type.BOOL).contains(type.element());
  }

  private static Value commaSeparated(String text, Type type) {
    List<String> items =
        Arrays.stream(text.split(",")).map(String::strip).filter(item -> !item.isEmpty()).toList();
    if (type.kind() != Type.Kind.MAP) {
      return Value.tuple(items.stream().map(Value::of).toList());
    }
    Map<String, Value> entries = new HashMap<>();
    for (String item : items) {
      String[] parts = item.split("=", 2);
      if (parts.length < 2 || entries.put(parts[0].strip(), Value.of(parts[1].strip())) != null) {
        throw new IllegalArgumentException(
            "must be key=value pairs with commas between them and each key once, or a JSON object");
      }
    }
    return Value.object(entries);
  }
}
