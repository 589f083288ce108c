package dev.loam.schema;

import java.text.Normalizer;
import java.util.HexFormat;

/** The rules for text that types and values share. */
final class Text {
  private Text() {}

  /** Terraform holds all text in Unicode form NFC, so other forms would look like drift. */
  static String normalize(String text) {
    for (int i = 0, length = text.length(); i < length; i++) {
      // Nothing below the combining marks changes under NFC, and most text stays below them.
      if (text.charAt(i) >= 0x300) {
        return Normalizer.normalize(text, Normalizer.Form.NFC);
      }
    }
    return text;
  }

  /** Returns the text as a JSON string. */
  static String quote(String text) {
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
