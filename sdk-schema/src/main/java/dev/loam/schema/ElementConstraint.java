package dev.loam.schema;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A rule for a single value, or for each value at any depth of a collection. */
record ElementConstraint(String description, Predicate<Value> test, Map<String, Value> own)
    implements Constraint {

  static Constraint range(@Nullable BigDecimal min, @Nullable BigDecimal max) {
    Map<String, Value> keywords = new HashMap<>();
    StringJoiner text = new StringJoiner(" and ", "must be ", "");
    if (min != null) {
      keywords.put("minimum", Value.of(min));
      text.add("at least " + Value.of(min));
    }
    if (max != null) {
      keywords.put("maximum", Value.of(max));
      text.add("at most " + Value.of(max));
    }
    return new ElementConstraint(
        text.toString(),
        value ->
            (min == null || ValueOrder.compare(value, Value.of(min)) >= 0)
                && (max == null || ValueOrder.compare(value, Value.of(max)) <= 0),
        keywords);
  }

  static Constraint matches(String regex) {
    Pattern pattern = Pattern.compile(regex);
    return new ElementConstraint(
        "must match " + regex,
        value -> pattern.matcher(value.asString()).matches(),
        Map.of("pattern", Value.of("^(?:" + regex + ")$")));
  }

  static Constraint oneOf(List<Value> allowed) {
    return new ElementConstraint(
        allowed.stream().map(Value::toString).collect(joining(", ", "must be one of ", "")),
        Set.copyOf(allowed)::contains,
        Map.of("enum", Value.tuple(allowed)));
  }

  @Override
  public void check(Value value, BiConsumer<AttributePath, String> problems) {
    check(value, AttributePath.ROOT, problems);
  }

  private void check(Value value, AttributePath path, BiConsumer<AttributePath, String> problems) {
    if (value.hasEntries()) {
      value.entries().forEach((key, entry) -> check(entry, path.key(key), problems));
    } else if (value.hasElements()) {
      for (int i = 0; i < value.elements().size(); i++) {
        check(
            value.elements().get(i),
            value.kind() == Type.Kind.SET ? path.member() : path.index(i),
            problems);
      }
    } else if (value.isPresent() && !test.test(value)) {
      problems.accept(path, description);
    }
  }

  @Override
  public Map<String, Value> keywords(Type type) {
    if (!type.isCollection()) {
      return own;
    }
    return Map.of(
        type.kind() == Type.Kind.MAP ? "additionalProperties" : "items",
        Value.object(keywords(type.element())));
  }
}
