package dev.loam.schema;

import static java.util.stream.Collectors.joining;

import java.util.HexFormat;

/**
 * Prints values and paths for their {@code toString}. Stored digests are made from this text too,
 * through {@code Canonical}, so a change here needs a new record format.
 */
final class ValueText {
  private ValueText() {}

  static String of(Value value) {
    if (!value.isPresent()) {
      return value.isNull() ? "null" : "(unknown)";
    }
    if (value.hasEntries()) {
      return value.entries().entrySet().stream()
          .map(entry -> quote(entry.getKey()) + ": " + of(entry.getValue()))
          .collect(joining(", ", "{", "}"));
    }
    if (value.hasElements()) {
      return value.elements().stream().map(ValueText::of).collect(joining(", ", "[", "]"));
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

  /** Returns the text of a path, as in {@code disks[0].labels["team"]}. */
  static String of(AttributePath path) {
    String text = path.steps().stream().map(ValueText::of).collect(joining());
    return text.startsWith(".") ? text.substring(1) : text;
  }

  /** Returns the text of one step of a path. A set's element is {@code [*]}. */
  static String of(AttributePath.Step step) {
    if (step.index().isPresent()) {
      return "[" + step.index().getAsInt() + "]";
    }
    return step.attribute()
        .map(name -> "." + name)
        .orElseGet(() -> "[" + step.key().map(ValueText::quote).orElse("*") + "]");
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
