package dev.loam.bridge;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.redaction.Redactor;
import dev.loam.wire.AttributePaths;
import dev.loam.wire.proto.Wire;
import java.util.List;
import java.util.Set;

/** A plugin's diagnostics, with the secrets that Loam knows of taken out. */
final class Diagnostics {
  private Diagnostics() {}

  /** Gives warnings to {@code call}, and returns the errors. */
  static List<Diagnostic> errors(
      List<Wire.Diagnostic> diagnostics, Call call, Set<String> secrets) {
    List<Diagnostic> all =
        diagnostics.stream()
            .map(
                problem ->
                    new Diagnostic(
                            problem.getSeverity() != Wire.Diagnostic.Severity.WARNING,
                            problem.getSummary(),
                            problem.getDetail().strip(),
                            AttributePaths.decode(problem.getAttribute()))
                        .map(text -> Redactor.redact(text, secrets)))
            .toList();
    all.stream().filter(diagnostic -> !diagnostic.isError()).forEach(call::warn);
    return all.stream().filter(Diagnostic::isError).toList();
  }

  static void check(List<Wire.Diagnostic> diagnostics, Call call, Set<String> secrets) {
    List<Diagnostic> errors = errors(diagnostics, call, secrets);
    if (!errors.isEmpty()) {
      throw Failure.of(errors);
    }
  }
}
