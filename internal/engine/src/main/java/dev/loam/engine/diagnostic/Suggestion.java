package dev.loam.engine.diagnostic;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Finds the valid name that a user probably meant. */
public final class Suggestion {
  private static final int LONGEST_LIST = 8;

  private Suggestion() {}

  /**
   * Returns a sentence, with a space before it, that gives the nearest name or a short list of all.
   */
  public static String among(Collection<String> names, String given) {
    Optional<String> nearest = nearest(names, given);
    if (nearest.isPresent()) {
      return " Did you mean " + nearest.get() + "?";
    }
    return names.isEmpty() || names.size() > LONGEST_LIST
        ? ""
        : " Valid names: " + String.join(", ", new TreeSet<>(names)) + ".";
  }

  /** Returns the name that a given one is most likely a slip for, if any is near. */
  public static Optional<String> nearest(Collection<String> names, String given) {
    String plain = plain(given);
    return names.stream()
        .filter(name -> Math.abs(name.length() - given.length()) <= name.length())
        .filter(name -> distance(plain(name), plain) <= Math.max(2, name.length() / 3))
        .min(
            Comparator.<String>comparingInt(name -> distance(plain(name), plain))
                .thenComparing(Comparator.naturalOrder()));
  }

  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
  }

  private static int distance(String a, String b) {
    int[] row = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int substituted = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(substituted, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }
}
