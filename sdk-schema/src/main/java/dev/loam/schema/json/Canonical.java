package dev.loam.schema.json;

import static java.util.stream.Collectors.joining;

import dev.loam.schema.AttributePath;
import dev.loam.schema.Value;
import java.util.HexFormat;

/**
 * The text from which Loam makes every digest, token, target and label that it stores. Stored state
 * depends on each character of it, so a change here needs a new record format.
 *
 * <ul>
 *   <li>A null is {@code null}, an unknown is {@code (unknown)}, and a bool is {@code true} or
 *       {@code false}.
 *   <li>A number is a decimal with no exponent and no trailing zeros, or {@code Infinity} or {@code
 *       -Infinity}.
 *   <li>A string is in NFC, between double quotes. A quote, a backslash and a line feed have JSON's
 *       short escapes, and any other control character has its six-character one, in lower case.
 *   <li>A list, a tuple and a set are {@code [a, b]}. A set is in the order of {@link
 *       Value#elements}.
 *   <li>A map and an object are <code>{"a": 1, "b": 2}</code>, in the order of their keys.
 * </ul>
 */
public final class Canonical {
  private Canonical() {}

  /** Returns the canonical text of a value. */
  public static String text(Value value) {
    if (!value.isPresent()) {
      return value.isNull() ? "null" : "(unknown)";
    }
    if (value.hasEntries()) {
      return value.entries().entrySet().stream()
          .map(entry -> quote(entry.getKey()) + ": " + text(entry.getValue()))
          .collect(joining(", ", "{", "}"));
    }
    if (value.hasElements()) {
      return value.elements().stream().map(Canonical::text).collect(joining(", ", "[", "]"));
    }
    if (value.isInfinite()) {
      return value.asDouble() > 0 ? "Infinity" : "-Infinity";
    }
    return switch (value.kind()) {
      case STRING -> quote(value.asString());
      case NUMBER -> value.asNumber().toPlainString();
      default -> value.asBoolean() ? "true" : "false";
    };
  }

  /** Returns the canonical text of a path, as in {@code disks[0].labels["team"]}. */
  public static String text(AttributePath path) {
    String text = path.steps().stream().map(Canonical::text).collect(joining());
    return text.startsWith(".") ? text.substring(1) : text;
  }

  /** Returns the canonical text of one step of a path. A set's element is {@code [*]}. */
  public static String text(AttributePath.Step step) {
    if (step.index().isPresent()) {
      return "[" + step.index().getAsInt() + "]";
    }
    return step.attribute()
        .map(name -> "." + name)
        .orElseGet(() -> "[" + step.key().map(Canonical::quote).orElse("*") + "]");
  }

  /** Returns the text as a JSON string. */
  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder(text.length() + 2).append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' || c == '\\') {
        quoted.append('\\').append(c);
      } else if (Character.isISOControl(c)) {
        quoted.append(c == '\n' ? "\\n" : "\\u" + HexFormat.of().toHexDigits(c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append('"').toString();
  }
}
