package dev.loam.schema.json;

import dev.loam.schema.AttributePath;
import dev.loam.schema.Value;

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
    return value.toString();
  }

  /** Returns the canonical text of a path, as in {@code disks[0].labels["team"]}. */
  public static String text(AttributePath path) {
    return path.toString();
  }
}
