package dev.loam.schema;

/**
 * An error or a warning for a provider's users, which can point at an attribute.
 *
 * <pre>{@code
 * plan.warn(Diagnostic.of("Keys will move", "More partitions change where each key goes.").at("partitions"));
 * }</pre>
 *
 * @param summary a short heading
 * @param detail whole sentences that say more, or an empty string
 * @param path the place in the configuration, or {@link AttributePath#ROOT} for the whole object
 */
public record Diagnostic(String summary, String detail, AttributePath path) {
  /** Returns a diagnostic about the whole object. */
  public static Diagnostic of(String summary, String detail) {
    return new Diagnostic(summary, detail, AttributePath.ROOT);
  }

  /** Returns this diagnostic pointing at a top-level attribute, named as in the schema. */
  public Diagnostic at(String attribute) {
    return at(AttributePath.of(attribute));
  }

  /** Returns this diagnostic pointing at a place in the configuration. */
  public Diagnostic at(AttributePath place) {
    return new Diagnostic(summary, detail, place);
  }

  @Override
  public String toString() {
    String place = path.isRoot() || detail.contains(path.toString()) ? "" : " (at " + path + ")";
    return summary + place + (detail.isEmpty() ? "" : ": " + detail);
  }
}
