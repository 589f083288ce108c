package dev.loam.export.shape;

import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds where a provider's schema, an API's description and a shape have drifted apart. */
final class ShapeCheck {
  private final Shape shape;
  private final Type whole;
  private final List<String> problems = new ArrayList<>();

  private ShapeCheck(Shape shape, Type whole) {
    this.shape = shape;
    this.whole = whole;
  }

  static List<String> problems(Shape shape, Schema schema) {
    return new ShapeCheck(shape, schema.type()).run();
  }

  /** Places an object that has every attribute set, and then looks at each move. */
  private List<String> run() {
    Value sample = sample(whole);
    Placement placement =
        new Placement(shape, new Links(shape.name(), sample, name -> true, Map.of()));
    placement.data();
    placement.unplaced.forEach(
        (path, expected) -> {
          int start = path.lastIndexOf('.') + 1;
          Optional<List<String>> to =
              shape.move(path.substring(0, start), path.substring(start)).to();
          if (!expected) {
            problems.add(
                to.map(
                        fields ->
                            "the move of "
                                + path
                                + " is stale: the API has no "
                                + String.join(".", fields)
                                + " that fits it")
                    .orElse(path + " has no place in the API"));
          }
        });
    shape
        .moves()
        .forEach(
            (block, moves) ->
                moves.forEach(
                    (name, move) -> {
                      String path = block + name;
                      if (move.inherited()) {
                        return;
                      }
                      if (!has(path)) {
                        problems.add(
                            "the move of "
                                + path
                                + " is stale: the provider has no such attribute");
                      } else if (move.noPlace() && !placement.unplaced.containsKey(path)) {
                        problems.add(path + " is stale in no_place: the API has it now");
                      } else {
                        destination(path)
                            .ifPresent(
                                type ->
                                    move.set().keySet().stream()
                                        .filter(field -> type.at(Move.steps(field)).isEmpty())
                                        .forEach(
                                            field ->
                                                problems.add(
                                                    "the move of "
                                                        + path
                                                        + " is stale: the API has no "
                                                        + field
                                                        + " to set")));
                      }
                    }));
    return problems;
  }

  private boolean has(String path) {
    Type type = whole;
    for (String name : Move.steps(path)) {
      Type block = type.isCollection() ? type.element() : type;
      Type inner = block.kind() == Type.Kind.OBJECT ? block.attributes().get(name) : null;
      if (inner == null) {
        return false;
      }
      type = inner;
    }
    return true;
  }

  /** Returns the type that a block goes to. */
  private Optional<ApiType> destination(String path) {
    Optional<ApiType> type = Optional.of(shape.root());
    StringBuilder block = new StringBuilder();
    for (String name : Move.steps(path)) {
      type =
          type.flatMap(outer -> shape.route(block.toString(), name, outer).flatMap(outer::at))
              .map(found -> found.isArray() || found.isMap() ? found.element() : found);
      block.append(name).append('.');
    }
    return type;
  }

  private static Value sample(Type type) {
    return switch (type.kind()) {
      case OBJECT ->
          Value.object(
              type.attributes().entrySet().stream()
                  .collect(Collectors.toMap(Map.Entry::getKey, entry -> sample(entry.getValue()))));
      case MAP -> Value.object(Map.of("a", sample(type.element())));
      case LIST, SET -> Value.tuple(List.of(sample(type.element())));
      case BOOL -> Value.of(true);
      // It passes for a string, a number and a boolean.
      default -> Value.of("1");
    };
  }
}
