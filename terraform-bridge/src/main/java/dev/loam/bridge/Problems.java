package dev.loam.bridge;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.redaction.Redactor;
import dev.loam.wire.Places;
import dev.loam.wire.proto.Wire;
import java.util.List;
import java.util.Set;

/** A plugin's diagnostics, with the secrets that Loam knows of taken out. */
final class Problems {
  private Problems() {}

  /** Gives warnings to {@code call}, and returns the errors. */
  static List<Diagnostic> errors(List<Wire.Problem> problems, Call call, Set<String> secrets) {
    List<Diagnostic> all =
        problems.stream()
            .map(
                problem ->
                    new Diagnostic(
                            problem.getSeverity() != Wire.Problem.Severity.WARNING,
                            problem.getSummary(),
                            problem.getDetail().strip(),
                            Places.decode(problem.getPlace()))
                        .map(text -> Redactor.redact(text, secrets)))
            .toList();
    all.stream().filter(diagnostic -> !diagnostic.isError()).forEach(call::warn);
    return all.stream().filter(Diagnostic::isError).toList();
  }

  static void check(List<Wire.Problem> problems, Call call, Set<String> secrets) {
    List<Diagnostic> errors = errors(problems, call, secrets);
    if (!errors.isEmpty()) {
      throw Failure.of(errors);
    }
  }
}
