package dev.loam.schema;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A rule that a configured value must meet. Observed values are never checked.
 *
 * <p>A problem's text should not quote the value, which may be a secret.
 */
public interface Constraint {
  /** Returns the rule as the end of a sentence about the value, such as "must be at least 1". */
  String description();

  /**
   * Reports each problem with its path inside {@code value}. The value is present, but may hold
   * unknowns; pass over those, because it is checked again once they are known.
   */
  void check(Value value, BiConsumer<AttributePath, String> problems);

  /** Returns warnings about a value that has passed {@link #check}, with their paths inside it. */
  default List<Diagnostic> warnings(Value value) {
    return List.of();
  }

  /** Returns this rule as JSON Schema keywords for a value of {@code type}, if it can be put so. */
  default Map<String, Value> keywords(Type type) {
    return Map.of();
  }

  /** Returns a rule that {@code test} decides once the value is wholly known. */
  static Constraint of(String description, Predicate<Value> test) {
    return new Constraint() {
      @Override
      public String description() {
        return description;
      }

      @Override
      public void check(Value value, BiConsumer<AttributePath, String> problems) {
        if (value.isWhollyKnown() && !test.test(value)) {
          problems.accept(AttributePath.ROOT, description);
        }
      }
    };
  }

  /**
   * Bounds a number, or each number in a collection. A null bound is open; others are inclusive.
   */
  static Constraint range(@Nullable BigDecimal min, @Nullable BigDecimal max) {
    return ElementConstraint.range(min, max);
  }

  /**
   * Requires a string, or each string in a collection, to match a regular expression as a whole.
   */
  static Constraint matches(String regex) {
    return ElementConstraint.matches(regex);
  }

  /** Requires a value, or each value in a collection, to be one of those given. */
  static Constraint oneOf(List<Value> allowed) {
    return ElementConstraint.oneOf(allowed);
  }

  /** Bounds the characters in a string or the elements in a collection, inclusively. */
  static Constraint size(int min, int max) {
    return new SizeConstraint(min, max);
  }

  /** Requires exactly one of an object's named attributes to be set. */
  static Constraint exactlyOneOf(String... names) {
    return new PresenceConstraint("exactly one of %s must be set", List.of(names), set -> set == 1);
  }

  /** Allows at most one of an object's named attributes to be set. */
  static Constraint atMostOneOf(String... names) {
    return new PresenceConstraint("at most one of %s may be set", List.of(names), set -> set <= 1);
  }

  /** Requires at least one of an object's named attributes to be set. */
  static Constraint atLeastOneOf(String... names) {
    return new PresenceConstraint(
        "at least one of %s must be set", List.of(names), set -> set >= 1);
  }

  /** Requires an object's named attributes to be set together or not at all. */
  static Constraint allOrNoneOf(String... names) {
    return new PresenceConstraint(
        "all or none of %s must be set", List.of(names), set -> set == 0 || set == names.length);
  }
}
