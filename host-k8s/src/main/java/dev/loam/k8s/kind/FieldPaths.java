package dev.loam.k8s.kind;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Names;
import dev.loam.engine.value.PathText;
import dev.loam.engine.value.SecretPaths;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads and writes an object's fields by a path that a user typed. */
public final class FieldPaths {
  private FieldPaths() {}

  /** Returns the value at a path, if there is one. */
  public static Optional<Value> get(Value fields, String path) {
    Optional<Value> value = Optional.of(fields);
    for (String step : steps(path)) {
      value = value.flatMap(outer -> PathText.follow(outer, step));
    }
    return value.filter(Value::isPresent);
  }

  /**
   * Returns a path as one of the {@link SecretPaths}, which have the attributes' names and no
   * indexes.
   */
  public static String asSecretPath(Schema schema, String path) {
    String found = "";
    Type type = schema.type();
    for (String step : steps(path)) {
      if (type.kind() == Type.Kind.OBJECT) {
        String name =
            type.attributes().keySet().stream()
                .filter(each -> Names.camelCase(each).equals(step))
                .findFirst()
                .orElse(step);
        found = SecretPaths.child(found, name);
        type = type.attributes().getOrDefault(name, Type.DYNAMIC);
      } else {
        boolean isIndex =
            type.isCollection() ? type.kind() != Type.Kind.MAP : path.contains("[" + step + "]");
        found = isIndex ? found : SecretPaths.child(found, step);
        type = type.isCollection() ? type.element() : Type.DYNAMIC;
      }
    }
    return found;
  }

  /**
   * Returns fields with a value at a path. Missing objects are made, and a list may grow by one.
   */
  static Value set(Value fields, String path, Value value) {
    return set(fields, steps(path), value, path);
  }

  private static Value set(Value outer, List<String> steps, Value value, String path) {
    if (steps.isEmpty()) {
      return value;
    }
    String step = steps.get(0);
    Value inner =
        set(
            PathText.follow(outer, step).orElse(Value.nullOf(Type.DYNAMIC)),
            steps.subList(1, steps.size()),
            value,
            path);
    if (outer.hasElements() || (outer.isNull() && path.contains("[" + step + "]"))) {
      List<Value> elements = new ArrayList<>(JsonValues.elements(outer));
      if (step.equals(String.valueOf(elements.size()))) {
        elements.add(inner);
      } else {
        elements.set(
            PathText.index(outer, step)
                .orElseThrow(
                    () ->
                        Failure.of(
                            "Invalid path",
                            path + " names an element that the list does not have")),
            inner);
      }
      return Value.tuple(elements);
    }
    if (outer.isPresent() && !outer.hasEntries()) {
      throw Failure.of("Invalid path", path + " leads into a value that has no parts");
    }
    return (outer.isNull() ? Value.object(Map.of()) : outer).with(step, inner);
  }

  private static List<String> steps(String path) {
    return PathText.steps(path)
        .orElseThrow(
            () ->
                Failure.of(
                    "Invalid path",
                    path + " is not a path such as rules[0].port or labels[\"a.b\"]"));
  }
}
