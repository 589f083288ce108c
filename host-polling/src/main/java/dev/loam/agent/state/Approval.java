package dev.loam.agent.state;

import dev.loam.reconciler.change.Digests;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A person's answer to a hold, or consent to an edit.
 *
 * @param address the resource that shows the hold, or empty if none does yet
 * @param importId the object that an interrupted create made, or empty
 * @param who the database role or the user that gave it, once it is stored
 */
public record Approval(String token, String address, String importId, String who, Instant expires) {
  /** How long an approval lasts, unless it says. */
  public static final Duration DEFAULT_LIFE = Duration.ofDays(7);

  private static final int EDIT_DIGITS = 16;

  /** Makes one that is yet to be stored. */
  public Approval(String token, String address, String importId) {
    this(token, address, importId, "", Instant.MAX);
  }

  /**
   * Returns the token of an edit. It can be approved before any hold has it, so its last digits
   * check the others, and tell it from a slip or from the token of a hold that has ended.
   */
  public static String tokenOfEdit(String key, List<String> steps) {
    return withCheck(Digests.of(key, steps.toString()).substring(0, EDIT_DIGITS));
  }

  public static boolean isTokenOfEdit(String token) {
    return token.length() > EDIT_DIGITS && token.equals(withCheck(token.substring(0, EDIT_DIGITS)));
  }

  private static String withCheck(String digits) {
    return digits + Digests.of("edit", digits).substring(0, 4);
  }

  static Approval of(Map<String, String> row) {
    return new Approval(
        row.getOrDefault("token", ""),
        row.getOrDefault("address", ""),
        row.getOrDefault("import_id", ""),
        row.getOrDefault("who", ""),
        Optional.ofNullable(row.get("expires")).map(Approval::time).orElse(Instant.MAX));
  }

  /** An operator can write the table by hand, and a slip there must not stop the agent. */
  private static Instant time(String text) {
    try {
      return Instant.parse(text);
    } catch (DateTimeParseException e) {
      return Instant.MIN;
    }
  }
}
