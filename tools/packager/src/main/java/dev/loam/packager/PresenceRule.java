package dev.loam.packager;

import static java.util.function.Predicate.not;

import dev.loam.schema.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A rule on how many of an object's attributes are set. {@code schemas/released.json} stores one as
 * a sentence, so the pattern here is part of that format.
 */
record PresenceRule(String quantity, List<String> names) {
  private static final Pattern DESCRIPTION =
      Pattern.compile(
          "(exactly one|at most one|at least one|all or none) of (.+) (?:must|may) be set");
  private static final PresenceRule NONE = new PresenceRule("all or none", List.of());

  /**
   * Returns whether every configuration that was valid meets a new rule, as when a new attribute
   * joins a choice.
   *
   * @param attributes what was recorded of the object's attributes
   */
  static boolean follows(String description, List<String> earlier, Value attributes) {
    return parse(description)
        .filter(
            rule ->
                Stream.concat(
                        Stream.of(NONE), earlier.stream().flatMap(text -> parse(text).stream()))
                    .anyMatch(old -> rule.follows(old, attributes)))
        .isPresent();
  }

  /** Tries each count of set attributes among those of both rules, the old one and this one. */
  private boolean follows(PresenceRule old, Value attributes) {
    return counts(names, old.names::contains, attributes)
        .allMatch(
            shared ->
                counts(old.names, not(names::contains), attributes)
                        .noneMatch(theirs -> old.allows(shared + theirs))
                    || counts(names, not(old.names::contains), attributes)
                        .allMatch(ours -> allows(shared + ours)));
  }

  private static Optional<PresenceRule> parse(String description) {
    return Optional.of(DESCRIPTION.matcher(description))
        .filter(Matcher::matches)
        .map(parts -> new PresenceRule(parts.group(1), List.of(parts.group(2).split(", ", -1))));
  }

  /** Returns how many of some attributes an earlier configuration can have set. */
  private static IntStream counts(List<String> names, Predicate<String> wanted, Value attributes) {
    List<String> uses =
        names.stream()
            .filter(wanted)
            .map(attributes::get)
            .filter(Value::isPresent)
            .map(attribute -> attribute.get("use").asString())
            .toList();
    return IntStream.rangeClosed(
        (int) uses.stream().filter("required"::equals).count(),
        (int) uses.stream().filter(not("result"::equals)).count());
  }

  private boolean allows(int set) {
    return switch (quantity) {
      case "exactly one" -> set == 1;
      case "at most one" -> set <= 1;
      case "at least one" -> set >= 1;
      default -> set == 0 || set == names.size();
    };
  }
}
