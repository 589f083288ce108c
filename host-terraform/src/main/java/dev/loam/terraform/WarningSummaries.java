package dev.loam.terraform;

import dev.loam.schema.Diagnostic;
import java.util.HashMap;
import java.util.Map;

/**
 * Terraform shows only the first of the warnings that share a summary. This numbers those that say
 * something else, or say it of another object.
 */
final class WarningSummaries {
  private record Saying(String detail, int subject) {}

  private final Map<String, Map<Saying, Integer>> numbers = new HashMap<>();

  /**
   * Returns a warning with a summary that no different one has had. The subject is a hash of its
   * object's values.
   */
  synchronized Diagnostic distinct(Diagnostic warning, int subject) {
    Map<Saying, Integer> seen = numbers.computeIfAbsent(warning.summary(), any -> new HashMap<>());
    int next = seen.size() + 1;
    int number = seen.computeIfAbsent(new Saying(warning.detail(), subject), any -> next);
    return number == 1
        ? warning
        : new Diagnostic(warning.summary() + " (" + number + ")", warning.detail(), warning.path());
  }
}
