package dev.loam.engine.value;

import dev.loam.schema.AttributePath;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Paths as users type them: {@code name.list[0].map["key"]}. */
public final class PathText {
  private static final Pattern STEP =
      Pattern.compile("\\.([\\p{L}\\p{N}_-]++)|\\[(\\d++)]|\\[\"([^\"]*+)\"]|\\['([^']*+)']");

  private PathText() {}

  /** Returns the names, keys and indexes of a path, or empty if the text is not one. */
  public static Optional<List<String>> steps(String path) {
    String text = (path.strip().startsWith("[") ? "" : ".") + path.strip();
    Matcher step = STEP.matcher(text);
    List<String> steps = new ArrayList<>();
    for (int at = 0; at < text.length(); at = step.end()) {
      if (!step.region(at, text.length()).lookingAt() || steps.size() == Value.MAX_DEPTH) {
        return Optional.empty();
      }
      steps.add(
          Value.of(
                  IntStream.rangeClosed(1, step.groupCount())
                      .mapToObj(step::group)
                      .filter(Objects::nonNull)
                      .findFirst()
                      .orElseThrow())
              .asString());
    }
    return Optional.of(steps);
  }

  /** Returns the part of a value that one step leads to, if it has one. */
  public static Optional<Value> follow(Value value, String step) {
    if (value.hasEntries()) {
      return Optional.ofNullable(value.entries().get(step));
    }
    return index(value, step).map(i -> value.elements().get(i));
  }

  /** Returns the index that a step names in a value's elements, if it has such an element. */
  public static Optional<Integer> index(Value value, String step) {
    return value.hasElements()
            && step.matches("\\d{1,9}")
            && Integer.parseInt(step) < value.elements().size()
        ? Optional.of(Integer.parseInt(step))
        : Optional.empty();
  }

  /** Returns the part of a value that a path leads to. A set is not looked into. */
  public static Value at(Value whole, AttributePath path) {
    Value value = whole;
    for (AttributePath.Step step : path.steps()) {
      if (!value.isPresent() || value.kind() == Type.Kind.SET) {
        break;
      }
      String name =
          step.index().isPresent()
              ? String.valueOf(step.index().getAsInt())
              : step.attribute().or(step::key).orElse("");
      value = follow(value, name).orElse(Value.nullOf(Type.DYNAMIC));
    }
    return value;
  }

  /** Returns the top-level attribute that a path leads to or into. */
  public static String attribute(AttributePath path) {
    return path.isRoot() ? "" : path.steps().get(0).attribute().orElse("");
  }

  /** Returns the same for several paths. */
  public static Set<String> attributes(Collection<AttributePath> paths) {
    return paths.stream().map(PathText::attribute).collect(Collectors.toSet());
  }
}
