package dev.loam.schema;

import static java.util.Objects.requireNonNull;

import java.text.Normalizer;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;

/** The rules for text that types and values share. */
final class Text {
  private Text() {}

  /** Terraform holds all text in Unicode form NFC, so other forms would look like drift. */
  static String normalize(String text) {
    for (int i = 0; i < text.length(); i++) {
      // Nothing below the combining marks changes under NFC, and most text stays below them.
      if (text.charAt(i) >= 0x300) {
        return Normalizer.normalize(text, Normalizer.Form.NFC);
      }
    }
    return text;
  }

  static <T> Map<String, T> sortedByKey(Map<String, ? extends T> entries) {
    Map<String, T> sorted = new TreeMap<>();
    entries.forEach(
        (key, value) -> {
          if (sorted.put(normalize(key), requireNonNull(value, key)) != null) {
            throw new IllegalArgumentException(
                "two keys are the same text once normalised to Unicode NFC");
          }
        });
    return Collections.unmodifiableMap(sorted);
  }

  /** Returns the text as a JSON string. */
  static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '"', '\\' -> quoted.append('\\').append(c);
        case '\n' -> quoted.append("\\n");
        default ->
            quoted.append(
                Character.isISOControl(c)
                    ? "\\u" + HexFormat.of().toHexDigits(c)
                    : String.valueOf(c));
      }
    }
    return quoted.append('"').toString();
  }
}
