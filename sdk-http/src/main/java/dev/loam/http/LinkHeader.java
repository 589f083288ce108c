package dev.loam.http;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the {@code Link} header of RFC 8288. */
final class LinkHeader {
  private static final String PARAMETER =
      ";\\s*+([^\\s=;,]*+)\\s*+(?:=\\s*+(?:\"((?:[^\"\\\\]|\\\\.)*+)\"|([^\\s;,]*+))\\s*+)?+";
  private static final Pattern PARAMETERS = Pattern.compile(PARAMETER);
  private static final Pattern LINK = Pattern.compile("<([^>]*+)>\\s*+((?:" + PARAMETER + ")*+)");

  private LinkHeader() {}

  /** Returns the target of the first link with a relation type. */
  static Optional<String> target(List<String> headers, String relation) {
    return headers.stream()
        .flatMap(header -> LINK.matcher(header).results())
        .filter(link -> has(link.group(2), relation))
        .map(link -> link.group(1).strip())
        .findFirst();
  }

  /** Only the first {@code rel} counts, and a link with an anchor is about something else. */
  private static boolean has(String parameters, String relation) {
    Map<String, String> values = new HashMap<>();
    PARAMETERS
        .matcher(parameters)
        .results()
        .forEach(
            each ->
                values.putIfAbsent(
                    each.group(1).toLowerCase(Locale.ROOT),
                    Objects.toString(each.group(2), Objects.toString(each.group(3), ""))));
    return values.getOrDefault("anchor", "").isEmpty()
        && Stream.of(values.getOrDefault("rel", "").split("\\s+"))
            .anyMatch(relation::equalsIgnoreCase);
  }
}
