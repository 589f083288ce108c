package dev.loam.bridge;

import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.redaction.Redactor;
import dev.loam.schema.Diagnostic;
import dev.loam.wire.AttributePaths;
import dev.loam.wire.proto.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A plugin's diagnostics, with the secrets that Loam knows of taken out. */
final class Diagnostics {
  private Diagnostics() {}

  /** Gives warnings to {@code call}, and returns the errors. */
  static List<Diagnostic> errors(
      List<Wire.Diagnostic> diagnostics, Call call, Set<String> secrets) {
    List<Diagnostic> errors = new ArrayList<>();
    for (Wire.Diagnostic given : diagnostics) {
      Consumer<Diagnostic> sink =
          given.getSeverity() == Wire.Diagnostic.Severity.WARNING ? call::warn : errors::add;
      sink.accept(
          DiagnosticText.rewrite(
              new Diagnostic(
                  given.getSummary(),
                  given.getDetail().strip(),
                  AttributePaths.decode(given.getAttribute())),
              text -> Redactor.redact(text, secrets)));
    }
    return errors;
  }

  static void check(List<Wire.Diagnostic> diagnostics, Call call, Set<String> secrets) {
    List<Diagnostic> errors = errors(diagnostics, call, secrets);
    if (!errors.isEmpty()) {
      throw Failure.of(errors);
    }
  }
}
