package dev.loam.engine.version;

import dev.loam.engine.diagnostic.Failure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A version constraint in Terraform's notation, such as {@code >= 1.2, != 1.5.0} or {@code ~> 3.6}.
 */
public final class VersionConstraint {
  private static final Pattern TERM =
      Pattern.compile(
          "(=|!=|>=|<=|>|<|~>)?\\s*v?(\\d{1,9}(\\.\\d{1,9})?(\\.\\d{1,9})?(-[\\w.-]+)?)");

  private final List<Predicate<String>> terms = new ArrayList<>();
  private final Set<String> named = new HashSet<>();

  private VersionConstraint() {}

  /**
   * Reads a constraint. An empty one allows anything.
   *
   * @throws Failure if the text is not one
   */
  public static VersionConstraint parse(String text) {
    VersionConstraint constraint = new VersionConstraint();
    for (String part : text.isBlank() ? List.<String>of() : List.of(text.split(",", -1))) {
      Matcher term = TERM.matcher(part.strip());
      if (!term.matches()) {
        throw Failure.of(
            "Invalid version constraint",
            "\"" + text + "\" is not a constraint such as 3.6.0, ~> 3.6 or >= 1.2, < 2.");
      }
      String bound = term.group(2);
      String operator = Objects.toString(term.group(1), "=");
      int fixed = term.group(4) != null ? 2 : 1;
      if (operator.equals("=")) {
        constraint.named.add(bound);
      }
      constraint.terms.add(
          version -> {
            int order = compare(version, bound);
            return switch (operator) {
              case "=" -> order == 0;
              case "!=" -> order != 0;
              case ">" -> order > 0;
              case ">=" -> order >= 0;
              case "<" -> order < 0;
              case "<=" -> order <= 0;
              default ->
                  order >= 0
                      && Arrays.equals(
                          Versions.numbers(version), 0, fixed, Versions.numbers(bound), 0, fixed);
            };
          });
    }
    return constraint;
  }

  /** A pre-release comes before its release. Two of them are ordered by name. */
  private static int compare(String a, String b) {
    return Comparator.<String, String>comparing(version -> version, Versions::compare)
        .thenComparing(version -> !version.contains("-"))
        .thenComparing(version -> version.replaceFirst("[^-]*", ""))
        .compare(a, b);
  }

  /**
   * Returns whether a version fits. Under a constraint, a pre-release fits only where it is asked
   * for exactly.
   */
  public boolean allows(String version) {
    return terms.isEmpty()
        || (!version.isEmpty()
            && (!version.contains("-") || named.contains(version))
            && terms.stream().allMatch(term -> term.test(version)));
  }
}
