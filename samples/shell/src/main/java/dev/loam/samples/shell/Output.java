package dev.loam.samples.shell;

import static java.util.stream.Collectors.joining;

import dev.loam.schema.Value;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** What a script printed, as strings by name. */
final class Output {
  /** The name of what a read printed when that is not JSON. */
  private static final String TEXT = "stdout";

  private static final int LONGEST_SHOWN = 200;

  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
          .build();

  private Output() {}

  /** Returns the members of the JSON object that ends the text, if one does. */
  static Optional<Map<String, String>> json(String printed) {
    return json(printed, Map.of());
  }

  /**
   * The same, where a member that is no string keeps its text in {@code last} if that means the
   * same. The original provider stored it as it was printed.
   */
  private static Optional<Map<String, String>> json(String printed, Map<String, String> last) {
    String text = printed.stripTrailing();
    try {
      return startOfLastObject(text)
          .map(
              start ->
                  JSON.readTree(text.substring(start))
                      .propertyStream()
                      .collect(
                          Collectors.toMap(
                              member -> normal(member.getKey()),
                              member ->
                                  Optional.ofNullable(last.get(member.getKey()))
                                      .filter(old -> means(old, member.getValue()))
                                      .orElseGet(() -> normal(text(member.getValue()))),
                              (first, second) -> second)));
    } catch (JacksonException notJson) {
      return Optional.empty();
    }
  }

  /** Returns what comes before the JSON object that ends the text, if one does. */
  static Optional<String> chatter(String printed) {
    return json(printed)
        .flatMap(any -> startOfLastObject(printed.stripTrailing()))
        .map(start -> printed.substring(0, start).strip());
  }

  static boolean isText(Map<String, String> output) {
    return output.keySet().equals(Set.of(TEXT));
  }

  /** Returns what a read found, which is nothing if it printed nothing. */
  static Optional<Map<String, String>> found(String printed) {
    return found(printed, Map.of());
  }

  static Optional<Map<String, String>> found(String printed, Map<String, String> last) {
    return printed.isBlank()
        ? Optional.empty()
        : json(printed, last)
            .or(() -> Optional.of(Map.of(TEXT, normal(printed.replaceFirst("\r?\n\\z", "")))));
  }

  static String print(Map<String, String> output) {
    return JSON.writeValueAsString(new TreeMap<>(output));
  }

  /** Says how two outputs differ, without any value that has one of {@code secrets} in it. */
  static String difference(
      Map<String, String> applied, Map<String, String> now, List<String> secrets) {
    UnaryOperator<String> show =
        value ->
            secrets.stream()
                        .anyMatch(
                            secret -> value.contains(secret) || value.contains(escaped(secret)))
                    || value.length() > LONGEST_SHOWN
                ? "(not shown)"
                : Value.of(value).toString();
    return Stream.concat(applied.keySet().stream(), now.keySet().stream())
        .distinct()
        .sorted()
        .filter(key -> !Objects.equals(applied.get(key), now.get(key)))
        .map(
            key ->
                show.apply(key)
                    + " was "
                    + Optional.ofNullable(applied.get(key)).map(show).orElse("absent")
                    + " and is "
                    + Optional.ofNullable(now.get(key)).map(show).orElse("absent"))
        .collect(joining(", "));
  }

  private static boolean means(String text, JsonNode value) {
    try {
      return !value.isString()
          && !text.isBlank()
          && Value.fromJava(JSON.readValue(text, Object.class))
              .equals(Value.fromJava(JSON.treeToValue(value, Object.class)));
    } catch (JacksonException | IllegalArgumentException notJson) {
      return false;
    }
  }

  /**
   * Returns the members that have no secret in them, or those that have. A very short secret is in
   * too many by chance, unless it is all of one.
   */
  static Map<String, String> withSecrets(
      Map<String, String> output, Collection<String> secrets, boolean wanted) {
    Map<String, String> part = new HashMap<>(output);
    part.entrySet()
        .removeIf(
            member ->
                wanted
                    != secrets.stream()
                        .anyMatch(
                            secret ->
                                Stream.of(member.getKey(), member.getValue())
                                    .anyMatch(
                                        text ->
                                            secret.length() < 4
                                                ? text.equals(secret)
                                                : text.contains(secret)
                                                    || text.contains(escaped(secret)))));
    return part;
  }

  private static String escaped(String text) {
    String quoted = JSON.writeValueAsString(text);
    return quoted.substring(1, quoted.length() - 1);
  }

  private static String text(JsonNode value) {
    return value.isString()
        ? value.stringValue()
        : value.isNull() ? "" : JSON.writeValueAsString(value);
  }

  /** State holds text in Unicode form NFC, so any other form would look like drift. */
  private static String normal(String text) {
    return Value.of(text).asString();
  }

  /** Matches braces backwards, so that those in earlier text cannot mislead. */
  private static Optional<Integer> startOfLastObject(String text) {
    boolean quoted = false;
    int depth = 0;
    for (int at = text.endsWith("}") ? text.length() - 1 : -1; at >= 0; at--) {
      char c = text.charAt(at);
      // Inside a string every quote follows a backslash, and the one that opens it cannot.
      if (c == '"' && !(quoted && at > 0 && text.charAt(at - 1) == '\\')) {
        quoted = !quoted;
      } else if (!quoted && c == '}') {
        depth++;
      } else if (!quoted && c == '{' && --depth == 0) {
        return Optional.of(at);
      }
    }
    return Optional.empty();
  }
}
