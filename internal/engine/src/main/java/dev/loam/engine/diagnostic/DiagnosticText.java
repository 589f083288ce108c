package dev.loam.engine.diagnostic;

import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import java.util.function.UnaryOperator;

/** Words the diagnostics about wrong values, and takes secrets out of any. */
public final class DiagnosticText {

  private DiagnosticText() {}

  /**
   * Returns the error for a value that is wrong, where {@code problem} follows the place's name.
   */
  public static Diagnostic invalid(AttributePath path, String problem) {
    return new Diagnostic(
        "Invalid configuration", path.isRoot() ? problem : path + ": " + problem, path);
  }

  /** Returns the diagnostic for a plain message, whose first line is then its summary. */
  public static Diagnostic headed(String message) {
    String[] parts = message.strip().split("\\R", 2);
    return Diagnostic.of(parts[0], parts.length > 1 ? parts[1].strip() : "");
  }

  /**
   * Returns a diagnostic with its text rewritten. A path whose keys would be rewritten loses them.
   */
  public static Diagnostic rewrite(Diagnostic diagnostic, UnaryOperator<String> rewrite) {
    String place = diagnostic.path().toString();
    Diagnostic shown = rewrite.apply(place).equals(place) ? diagnostic : withoutKeys(diagnostic);
    return new Diagnostic(
        rewrite.apply(shown.summary()), rewrite.apply(shown.detail()), shown.path());
  }

  /** Returns a diagnostic whose path stops short of the first map key, for a map that is secret. */
  public static Diagnostic withoutKeys(Diagnostic diagnostic) {
    AttributePath outer = AttributePath.ROOT;
    for (AttributePath.Step step : diagnostic.path().steps()) {
      if (step.key().isPresent()) {
        return new Diagnostic(
            diagnostic.summary(),
            diagnostic.detail().replace(diagnostic.path().toString(), outer + "[...]"),
            outer);
      }
      outer =
          step.attribute().isPresent()
              ? outer.attribute(step.attribute().get())
              : step.index().isPresent() ? outer.index(step.index().getAsInt()) : outer.member();
    }
    return diagnostic;
  }

  /** Returns what an error says is wrong, without the place that {@link #invalid} puts first. */
  public static String problem(Diagnostic error) {
    String place = error.path() + ": ";
    return error.detail().startsWith(place)
        ? error.detail().substring(place.length())
        : error.detail();
  }
}
