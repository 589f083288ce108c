package dev.loam.engine.lifecycle;

import dev.loam.schema.AttributePath;
import java.util.function.UnaryOperator;

/** An error or a warning for the user, about a place in a configuration. */
public record Diagnostic(boolean isError, String summary, String detail, AttributePath path) {
  /** Returns an error. */
  public static Diagnostic error(String summary, String detail, AttributePath path) {
    return new Diagnostic(true, summary, detail, path);
  }

  /** Returns a warning. */
  public static Diagnostic warning(String summary, String detail, AttributePath path) {
    return new Diagnostic(false, summary, detail, path);
  }

  /**
   * Returns the error for a value that is wrong, where {@code problem} follows the place's name.
   */
  public static Diagnostic invalid(AttributePath path, String problem) {
    return error("Invalid configuration", path.isRoot() ? problem : path + ": " + problem, path);
  }

  /** Returns this with its text rewritten. */
  public Diagnostic map(UnaryOperator<String> rewrite) {
    return new Diagnostic(isError, rewrite.apply(summary), rewrite.apply(detail), path);
  }

  @Override
  public String toString() {
    String place = path.isRoot() || detail.contains(path.toString()) ? "" : " (at " + path + ")";
    return summary + place + (detail.isEmpty() ? "" : ": " + detail);
  }
}
