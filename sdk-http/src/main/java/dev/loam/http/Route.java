package dev.loam.http;

import static java.util.stream.Collectors.joining;

import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A method, and a path with {@code {names}} in it. */
record Route(String method, String template) {
  private static final Pattern VARIABLE = Pattern.compile("\\{(\\+?)([^{}]+)}");

  Route {
    if (!method.matches("[A-Z]+") || !template.startsWith("/")) {
      throw new IllegalArgumentException(
          "an endpoint is written like GET /teams/{id}, and not " + method + " " + template);
    }
  }

  /** Reads {@code METHOD /path}, or either alone in place of that of {@code usual}. */
  static Route parse(String text, Route usual) {
    String[] parts = text.strip().split("\\s+", 2);
    return parts.length == 2
        ? new Route(parts[0], parts[1])
        : parts[0].startsWith("/")
            ? new Route(usual.method, parts[0])
            : new Route(parts[0], usual.template);
  }

  /** Returns a path without its query or any last slash. */
  static String bare(String path) {
    return path.split("\\?", 2)[0].replaceFirst("(.)/+$", "$1");
  }

  static String parent(String path) {
    return bare(path).substring(0, bare(path).lastIndexOf('/'));
  }

  /** Returns the names in its path. Those in its query may be left out. */
  List<String> variables() {
    return namesIn(bare(template));
  }

  List<String> allVariables() {
    return namesIn(template);
  }

  private static List<String> namesIn(String text) {
    return VARIABLE.matcher(text).results().map(found -> found.group(2)).toList();
  }

  /**
   * Returns the path with its values, or empty if one is missing. A parameter of the query is left
   * out if its value is.
   */
  Optional<String> tryFill(Function<String, Optional<String>> values) {
    Predicate<String> complete =
        part -> namesIn(part).stream().allMatch(name -> values.apply(name).isPresent());
    String[] parts = template.split("\\?", 2);
    if (!complete.test(parts[0])) {
      return Optional.empty();
    }
    String query =
        parts.length == 1
            ? ""
            : Stream.of(parts[1].split("&")).filter(complete).collect(joining("&"));
    List<String> filling = new ArrayList<>();
    String slots =
        VARIABLE
            .matcher(parts[0] + (query.isEmpty() ? "" : "?" + query))
            .replaceAll(
                found -> {
                  String value = values.apply(found.group(2)).orElseThrow();
                  List<String> segments =
                      found.group(1).isEmpty() ? List.of(value) : List.of(value.split("/", -1));
                  filling.addAll(segments);
                  return String.join("/", Collections.nCopies(segments.size(), "{}"));
                });
    return Optional.of(HttpApi.path(slots, filling.toArray()));
  }

  /** Returns the values in a path that fits this one. */
  Optional<Map<String, String>> match(String path) {
    String regex =
        Stream.of(VARIABLE.split(bare(template), -1))
            .map(Pattern::quote)
            .collect(joining("([^/]+)"));
    Matcher parts = Pattern.compile(regex).matcher(bare(path));
    if (!parts.matches()) {
      return Optional.empty();
    }
    Map<String, String> values = new HashMap<>();
    for (int i = 0; i < parts.groupCount(); i++) {
      values.put(variables().get(i), URI.create("/" + parts.group(i + 1)).getPath().substring(1));
    }
    return Optional.of(values);
  }

  @Override
  public String toString() {
    return method + " " + template;
  }
}
