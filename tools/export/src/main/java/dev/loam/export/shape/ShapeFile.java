package dev.loam.export.shape;

import static java.util.Objects.requireNonNull;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.value.Documents;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads the YAML that describes shapes. */
final class ShapeFile {
  private static final List<String> KEYS =
      List.of(
          "asset_type", "name", "api", "schema", "int64_as_number", "extra", "moves", "no_place");
  private static final List<String> MOVE_KEYS =
      List.of("to", "default", "values", "link", "set", "key", "entry", "order", "like");

  private final Discovery discovery;
  private final Map<String, Value> declared = new TreeMap<>();
  private final Map<String, SourceLocation> places = new HashMap<>();

  ShapeFile(Discovery discovery) {
    this.discovery = discovery;
  }

  /** Adds a file's types, each in place of any earlier one of that name. */
  void add(String file, Map<SourceLocation, Value> documents) {
    if (documents.isEmpty() || !documents.values().stream().allMatch(Value::hasEntries)) {
      throw Failure.of(file, "it must be a map from resource types to their shapes");
    }
    documents.forEach(
        (place, types) ->
            types
                .entries()
                .forEach(
                    (type, shape) -> {
                      declared.put(type, shape);
                      places.put(type, new SourceLocation(place.source(), 0));
                    }));
  }

  Map<String, Shape> shapes() {
    Map<String, Shape> shapes = new TreeMap<>();
    places.forEach(
        (type, place) -> {
          try {
            shapes.put(type, shape(type));
          } catch (IllegalArgumentException e) {
            throw place.mistake(type + ": " + e.getMessage());
          }
        });
    return shapes;
  }

  private Shape shape(String type) {
    Value given = allowing(KEYS, requireNonNull(declared.get(type)), "a shape");
    String assetType =
        required(given, "asset_type", "[\\w.-]+/\\w+", "pubsub.googleapis.com/Topic");
    String name =
        required(
            given,
            "name",
            "//[^{}]+(\\{[\\w|]+}[^{}]*)+",
            "//pubsub.googleapis.com/projects/{project}/topics/{name}");
    String api = required(given, "api", "\\w+\\.\\w+", "pubsub.v1");
    String schema = text(given, "schema").orElse(assetType.substring(assetType.indexOf('/') + 1));
    Value schemas =
        discovery
            .schemas(api)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "give the discovery document of " + api + " with --discovery"));
    if (schemas.get(schema).isNull()) {
      throw new IllegalArgumentException(
          "the description of "
              + api
              + " has no schema "
              + schema
              + ". Set schema, or give the whole discovery document with --discovery."
              + Suggestion.among(schemas.entries().keySet(), schema));
    }
    Map<String, Map<String, Move>> byBlock = new TreeMap<>();
    moves(type, true)
        .forEach(
            (path, move) -> {
              int start = path.lastIndexOf('.') + 1;
              byBlock
                  .computeIfAbsent(path.substring(0, start), any -> new TreeMap<>())
                  .put(path.substring(start), move);
            });
    return new Shape(
        assetType,
        name,
        api,
        schema,
        new ApiType(schemas, schemas.get(schema)),
        given.get("int64_as_number").equals(Value.of(true)),
        map(given, "extra"),
        byBlock);
  }

  /** Returns a type's moves by argument. A {@code like} does not lead on to another. */
  private Map<String, Move> moves(String type, boolean withCopies) {
    Value given = allowing(KEYS, requireNonNull(declared.get(type)), "a shape");
    Map<String, Move> moves = new TreeMap<>();
    if (given.get("no_place").isPresent() && !given.get("no_place").hasElements()) {
      throw new IllegalArgumentException("no_place must be a list of arguments");
    }
    JsonValues.elements(given.get("no_place"))
        .forEach(path -> moves.put(JsonValues.bare(path), Move.NO_PLACE));
    map(given, "moves")
        .forEach(
            (path, written) -> {
              Value move =
                  allowing(
                      MOVE_KEYS,
                      Documents.isText(written) ? Value.object(Map.of("to", written)) : written,
                      "the move of " + path);
              moves.put(
                  path,
                  new Move(
                      text(move, "to").map(Move::steps),
                      move.get("default"),
                      map(move, "values"),
                      text(move, "link"),
                      map(move, "set"),
                      text(move, "key"),
                      text(move, "entry"),
                      order(move),
                      false,
                      false));
              text(move, "like")
                  .filter(any -> withCopies)
                  .ifPresent(other -> copy(other, path, moves));
            });
    return moves;
  }

  private void copy(String from, String to, Map<String, Move> into) {
    String[] parts = from.split("\\.", 2);
    if (!declared.containsKey(parts[0])) {
      throw new IllegalArgumentException(
          to
              + " is like "
              + parts[0]
              + ", which has no shape."
              + Suggestion.among(declared.keySet(), parts[0]));
    }
    String block = parts.length == 1 ? "" : parts[1] + ".";
    moves(parts[0], false)
        .forEach(
            (path, move) -> {
              if (path.startsWith(block)) {
                into.putIfAbsent(to + "." + path.substring(block.length()), move.copied());
              }
            });
  }

  private static Value allowing(List<String> keys, Value given, String what) {
    if (!given.hasEntries()) {
      throw new IllegalArgumentException(
          what + " must be a map with some of " + String.join(", ", keys));
    }
    for (String key : given.entries().keySet()) {
      if (!keys.contains(key)) {
        throw new IllegalArgumentException(
            what + " has no " + key + "." + Suggestion.among(keys, key));
      }
    }
    return given;
  }

  private static String required(Value given, String key, String pattern, String example) {
    return text(given, key)
        .filter(text -> text.matches(pattern))
        .orElseThrow(
            () -> new IllegalArgumentException(key + " must be given, in the form " + example));
  }

  private static Optional<String> text(Value given, String key) {
    if (given.get(key).isPresent() && !Documents.isText(given.get(key))) {
      throw new IllegalArgumentException(
          key + " must be a string. Put quotes around one that starts with {");
    }
    return Optional.of(given.get(key)).filter(Value::isPresent).map(Value::asString);
  }

  private static Map<String, Value> map(Value given, String key) {
    if (given.get(key).isPresent() && !given.get(key).hasEntries()) {
      throw new IllegalArgumentException(key + " must be a map");
    }
    return given.get(key).isPresent() ? given.get(key).entries() : Map.of();
  }

  private static int order(Value move) {
    String order = move.get("order").isNull() ? "0" : JsonValues.bare(move.get("order"));
    if (!order.matches("-?\\d{1,9}")) {
      throw new IllegalArgumentException("order must be a whole number");
    }
    return Integer.parseInt(order);
  }
}
