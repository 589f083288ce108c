package dev.loam.schema;

import java.text.Normalizer;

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
}
