package dev.loam.samples.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.api.model.Validator;
import dev.loam.http.HttpApi;
import java.net.URLDecoder;
import java.util.Optional;
import java.util.regex.Pattern;

/** The paths that users write, which may end in a slash and may have a query. */
final class Paths {
  private static final Pattern ALLOWED =
      Pattern.compile("/(?:[\\w.~:@!$&'()*+,;=/?\\[\\]-]|%\\p{XDigit}{2})*+");
  private static final Pattern DOTS = Pattern.compile("(?i)/(\\.|%2e){1,2}(/|$)");
  private static final Pattern END = Pattern.compile("/?(\\?.*)?$");

  private Paths() {}

  /** Checks a path. */
  static class Plain implements Validator<String> {
    @Override
    public void validate(String path) {
      if (!isValid(path)) {
        throw new IllegalArgumentException(
            "must be a path such as /hosts: it starts with /, has no . or .. segment, and escapes"
                + " spaces and other special characters with %");
      }
    }
  }

  /** Checks a path that may have {@code {id}} in it. */
  static final class Template extends Plain {
    @Override
    public void validate(String path) {
      super.validate(path.replace("{id}", "id"));
    }
  }

  private static boolean isValid(String path) {
    return ALLOWED.matcher(path).matches() && !DOTS.matcher(bare(path)).find();
  }

  private static String bare(String path) {
    return END.matcher(path).replaceFirst("");
  }

  /** Returns the path of an object in a collection, which keeps its last slash and its query. */
  static String inside(String collection) {
    return bare(collection) + "/{id}" + collection.substring(bare(collection).length());
  }

  /** Returns the collection of an object's path, or an empty text if it is in none. */
  static String collection(String location) {
    String bare = bare(location);
    int slash = bare.lastIndexOf('/');
    return slash <= 0 ? "" : bare.substring(0, slash) + location.substring(bare.length());
  }

  static Optional<String> lastSegment(String location) {
    String bare = bare(location);
    return Optional.of(location)
        .filter(Paths::isValid)
        .map(
            any ->
                URLDecoder.decode(
                    bare.substring(bare.lastIndexOf('/') + 1).replace("+", "%2B"), UTF_8))
        .filter(id -> !id.isEmpty());
  }

  /** Returns a path with an id in place of each {@code {id}}. */
  static String fill(String template, String id) {
    return template.contains("{id}")
        ? template.replace("{id}", HttpApi.path("/{}", id).substring(1))
        : template;
  }
}
