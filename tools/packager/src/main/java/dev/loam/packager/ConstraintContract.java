package dev.loam.packager;

import dev.loam.schema.Constraint;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The constraints on one value as JSON, and whether they refuse what earlier ones allowed. Each is
 * kept as its JSON Schema keywords, or else by its description under {@code rules}.
 */
final class ConstraintContract {
  private static final String RULES = "rules";

  private ConstraintContract() {}

  static Value of(List<Constraint> constraints, Type type) {
    Map<String, Value> all = new HashMap<>();
    List<Value> rules = new ArrayList<>();
    for (Constraint constraint : constraints) {
      Map<String, Value> keywords = keywords(constraint, type);
      all.putAll(keywords);
      if (keywords.isEmpty() && !constraint.description().isEmpty()) {
        rules.add(Value.of(constraint.description()));
      }
    }
    allowed(constraints, type).ifPresent(values -> all.put("enum", Value.tuple(values)));
    if (!rules.isEmpty()) {
      all.put(RULES, Value.tuple(rules));
    }
    return Value.object(all);
  }

  /** Returns the values that are in every list of choices, if there is any such list. */
  static Optional<List<Value>> allowed(List<Constraint> constraints, Type type) {
    return constraints.stream()
        .flatMap(constraint -> choices(constraint, type).stream())
        .reduce((some, others) -> some.stream().filter(others::contains).toList());
  }

  static Optional<List<Value>> choices(Constraint constraint, Type type) {
    return Optional.ofNullable(keywords(constraint, type).get("enum")).map(Value::elements);
  }

  /** Returns a constraint's keywords, with those for a collection's elements at the top. */
  private static Map<String, Value> keywords(Constraint constraint, Type type) {
    Map<String, Value> keywords = constraint.keywords(type);
    while (keywords.containsKey("items") || keywords.containsKey("additionalProperties")) {
      keywords = keywords.values().iterator().next().entries();
    }
    return keywords;
  }

  /**
   * Describes each constraint that may refuse a value that was valid.
   *
   * @param was what a release recorded of a type, an attribute or a parameter
   */
  static List<String> tightened(Value was, Value is) {
    Value before = was.get("constraints");
    // Format 1 has no constraints, so nothing is known of them until the next release.
    if (before.isNull()) {
      return List.of();
    }
    List<String> found = new ArrayList<>();
    is.get("constraints")
        .entries()
        .forEach(
            (keyword, limit) -> {
              if (keyword.equals(RULES)) {
                List<String> earlier =
                    before.get(RULES).isNull() ? List.of() : texts(before.get(RULES));
                texts(limit).stream()
                    .filter(
                        rule ->
                            !earlier.contains(rule)
                                && !PresenceRule.follows(rule, earlier, was.get("attributes")))
                    .forEach(rule -> found.add("has a new rule: " + rule));
              } else if (!follows(keyword, limit, before)) {
                found.add(describe(keyword, before.get(keyword), limit));
              }
            });
    return found;
  }

  private static List<String> texts(Value list) {
    return list.elements().stream().map(Value::asString).toList();
  }

  private static boolean follows(String keyword, Value limit, Value before) {
    if (before.get("enum").isPresent() && !keyword.matches("m..(Items|Properties)")) {
      return before.get("enum").elements().stream().allMatch(value -> meets(keyword, limit, value));
    }
    Value earlier = before.get(keyword);
    if (earlier.isNull()) {
      return keyword.matches("min[A-Z].*") && limit.asNumber().signum() == 0;
    }
    return keyword.matches("(min|max).*")
        ? isWithin(keyword, limit, earlier.asNumber())
        : earlier.equals(limit);
  }

  private static boolean meets(String keyword, Value limit, Value value) {
    return switch (keyword) {
      case "enum" -> limit.elements().contains(value);
      case "pattern" -> Pattern.matches(limit.asString(), value.asString());
      case "minimum", "maximum" -> isWithin(keyword, limit, value.asNumber());
      case "minLength", "maxLength" ->
          isWithin(keyword, limit, BigDecimal.valueOf(value.asString().codePoints().count()));
      case "type" -> value.asNumber().stripTrailingZeros().scale() <= 0;
      default -> false;
    };
  }

  private static boolean isWithin(String keyword, Value limit, BigDecimal number) {
    int order = number.compareTo(limit.asNumber());
    return keyword.startsWith("min") ? order >= 0 : order <= 0;
  }

  private static String describe(String keyword, Value earlier, Value limit) {
    if (keyword.equals("enum")) {
      return earlier.isNull()
          ? "now allows only " + limit.elements()
          : "no longer allows "
              + earlier.elements().stream()
                  .filter(value -> !limit.elements().contains(value))
                  .toList();
    }
    if (keyword.equals("type")) {
      return "must now be a whole number";
    }
    String name = keyword.replaceFirst("^(min|max)[A-Z].*", "$1imum length");
    return earlier.isNull()
        ? "now has the " + name + " " + limit
        : "has changed its " + name + " from " + earlier + " to " + limit;
  }
}
