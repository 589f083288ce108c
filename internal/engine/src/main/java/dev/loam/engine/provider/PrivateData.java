package dev.loam.engine.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.schema.Value;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What Loam stores beside an object's state, as versioned JSON.
 *
 * @param authors the author's private state
 * @param resettable the server defaults that were configured at the last apply and reset on removal
 * @param drift why the last read asked for a repair
 */
record PrivateData(Map<String, String> authors, Set<String> resettable, Optional<String> drift) {
  static final PrivateData EMPTY = new PrivateData(Map.of(), Set.of(), Optional.empty());

  private static final long FORMAT = 1;

  static PrivateData of(Bytes bytes) {
    // State that was taken over from another SDK's provider has private data that means nothing
    // here.
    if (!bytes.text().contains("\"loam_format\"")) {
      return EMPTY;
    }
    try {
      Value json = Json.parse(bytes.text());
      if (!json.get("loam_format").equals(Value.of(FORMAT))) {
        throw Failure.of(
            "State from a newer provider",
            "This object's private data has format "
                + json.get("loam_format")
                + ", and this provider reads format "
                + FORMAT
                + ". Use the version that wrote it, or a later one.");
      }
      Map<String, String> authors = new HashMap<>();
      json.get("authors")
          .entries()
          .forEach((key, value) -> authors.put(unwrap(key), unwrap(value.asString())));
      Set<String> resettable =
          json.get("resettable").elements().stream()
              .map(Value::asString)
              .collect(Collectors.toSet());
      return new PrivateData(
          authors,
          resettable,
          Optional.of(json.get("drift")).filter(Value::isPresent).map(Value::asString));
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw Failure.of(
          "Damaged state",
          "This object's private data cannot be read ("
              + e.getMessage()
              + "). Restore the state from a backup.");
    }
  }

  Bytes toBytes() {
    if (equals(EMPTY)) {
      return Bytes.EMPTY;
    }
    JsonObject wrapped = new JsonObject();
    authors.forEach((key, value) -> wrapped.put(wrap(key), wrap(value)));
    return Bytes.of(
        new JsonObject()
            .put("loam_format", FORMAT)
            .put("authors", wrapped)
            .put("resettable", new TreeSet<>(resettable))
            .put("drift", drift.orElse(null))
            .toString());
  }

  PrivateData withAuthors(Map<String, String> other) {
    return new PrivateData(Map.copyOf(other), resettable, drift);
  }

  /** Values normalise Unicode, and an author's text must come back exactly as it was. */
  private static String wrap(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  private static String unwrap(String text) {
    return java.net.URLDecoder.decode(text, UTF_8);
  }
}
