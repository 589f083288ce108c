package dev.loam.schema;

import java.util.Locale;

/**
 * Says which spellings of a string mean the same, so that they cause no drift and no replacement.
 * On a list, a set or a map it applies to each string inside.
 */
@FunctionalInterface
public interface Equivalence {
  /** Returns an equivalence that ignores the case of letters. */
  static Equivalence ignoreCase() {
    return text -> text.toLowerCase(Locale.ROOT);
  }

  /**
   * Returns the one spelling shared by all that mean the same as {@code text}. It is only compared,
   * never stored or sent. If this throws, the text is taken as its own normal form.
   */
  String normalize(String text);

  /**
   * Returns whether what {@code read} observed still is what the user wanted. Override it where the
   * server adds to a value. Plans do not call it, so removing part of a value remains a change.
   */
  default boolean matches(String wanted, String observed) {
    return normalize(wanted).equals(normalize(observed));
  }
}
