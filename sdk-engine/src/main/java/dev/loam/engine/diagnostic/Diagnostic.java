package dev.loam.engine.diagnostic;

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

  /** Returns this with its text rewritten. A path whose keys would be rewritten loses them. */
  public Diagnostic map(UnaryOperator<String> rewrite) {
    Diagnostic shown =
        rewrite.apply(path.toString()).equals(path.toString()) ? this : withoutKeys();
    return new Diagnostic(isError, rewrite.apply(summary), rewrite.apply(shown.detail), shown.path);
  }

  /** Returns this with a path that stops short of the first map key, for a map that is secret. */
  public Diagnostic withoutKeys() {
    AttributePath outer = AttributePath.ROOT;
    for (AttributePath.Step step : path.steps()) {
      if (step.key().isPresent()) {
        return new Diagnostic(
            isError, summary, detail.replace(path.toString(), outer + "[...]"), outer);
      }
      outer =
          step.attribute().isPresent()
              ? outer.attribute(step.attribute().get())
              : step.index().isPresent() ? outer.index(step.index().getAsInt()) : outer.member();
    }
    return this;
  }

  @Override
  public String toString() {
    String place = path.isRoot() || detail.contains(path.toString()) ? "" : " (at " + path + ")";
    return summary + place + (detail.isEmpty() ? "" : ": " + detail);
  }
}
