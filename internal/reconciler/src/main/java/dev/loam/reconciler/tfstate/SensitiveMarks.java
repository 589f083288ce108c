package dev.loam.reconciler.tfstate;

import dev.loam.engine.value.Documents;
import dev.loam.engine.value.SecretPaths;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Converts between a Terraform state's {@code sensitive_attributes} and {@link SecretPaths}. */
public final class SensitiveMarks {
  private SensitiveMarks() {}

  static Set<String> read(Value marks, Value attributes) {
    Set<List<Value>> marked =
        JsonValues.elements(marks).stream()
            .map(
                steps ->
                    JsonValues.elements(steps).stream()
                        .map(step -> step.get("value"))
                        .map(key -> key.hasEntries() ? key.get("value") : key)
                        .toList())
            .collect(Collectors.toSet());
    Set<String> paths =
        marked.stream().map(SensitiveMarks::path).collect(Collectors.toCollection(HashSet::new));
    if (!paths.isEmpty()) {
      addPlain(attributes, List.of(), marked, paths);
    }
    return paths;
  }

  private static void addPlain(
      Value value, List<Value> steps, Set<List<Value>> marked, Set<String> paths) {
    if (marked.contains(steps) || value.isNull()) {
      return;
    }
    if (value.hasEntries()) {
      value
          .entries()
          .forEach((key, entry) -> addPlain(entry, then(steps, Value.of(key)), marked, paths));
    } else if (value.hasElements()) {
      for (int i = 0; i < value.elements().size(); i++) {
        addPlain(value.elements().get(i), then(steps, Value.of(i)), marked, paths);
      }
    } else if (paths.contains(path(steps))) {
      paths.add(SecretPaths.plain(path(steps), value));
    }
  }

  private static String path(List<Value> steps) {
    return steps.stream()
        .filter(Documents::isText)
        .map(Value::asString)
        .collect(Collectors.joining("."));
  }

  /** Terraform plans an update where its configuration marks other places than the state does. */
  public static List<List<Object>> write(Set<String> paths, Value object) {
    List<List<Object>> marks = new ArrayList<>();
    if (!paths.isEmpty()) {
      addMarks(paths, "", object, List.of(), marks);
    }
    return marks;
  }

  private static void addMarks(
      Set<String> paths, String path, Value value, List<Object> steps, List<List<Object>> marks) {
    if (value.isNull()) {
      return;
    }
    // An element of a set has no path, so the whole set is marked.
    if (SecretPaths.hides(paths, path, value)
        || (value.kind() == Type.Kind.SET && hasSecret(paths, path, value))) {
      marks.add(steps);
    }
    if (value.hasEntries()) {
      value
          .entries()
          .forEach(
              (key, entry) ->
                  addMarks(
                      paths,
                      SecretPaths.child(path, key),
                      entry,
                      then(
                          steps,
                          value.kind() == Type.Kind.MAP
                              ? index(key, "string")
                              : Map.of("type", "get_attr", "value", key)),
                      marks));
    } else if (value.hasElements()
        && value.kind() != Type.Kind.SET
        && !SecretPaths.hides(paths, path, value)) {
      for (int i = 0; i < value.elements().size(); i++) {
        addMarks(paths, path, value.elements().get(i), then(steps, index(i, "number")), marks);
      }
    }
  }

  private static boolean hasSecret(Set<String> paths, String path, Value value) {
    return SecretPaths.hides(paths, path, value)
        || (value.hasEntries()
            && value.entries().entrySet().stream()
                .anyMatch(
                    entry ->
                        hasSecret(
                            paths, SecretPaths.child(path, entry.getKey()), entry.getValue())))
        || (value.hasElements()
            && value.elements().stream().anyMatch(element -> hasSecret(paths, path, element)));
  }

  private static Object index(Object key, String type) {
    return Map.of("type", "index", "value", Map.of("type", type, "value", key));
  }

  private static <T> List<T> then(List<T> steps, T step) {
    return Stream.concat(steps.stream(), Stream.of(step)).toList();
  }
}
