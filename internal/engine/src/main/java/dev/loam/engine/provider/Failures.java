package dev.loam.engine.provider;

import dev.loam.api.Outcome;
import dev.loam.api.ProviderException;
import dev.loam.api.RetryableException;
import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.redaction.Redactor;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns what an author's code throws into errors for users. The stack trace goes to the log only.
 */
final class Failures {
  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);
  private static final int MOST_CAUSES = 5;

  private Failures() {}

  /**
   * Returns the failure for {@code thrown}.
   *
   * @param mayHaveActed whether the code had started work that can change things
   * @param shown makes an author's error fit to show
   */
  static Failure of(
      String what,
      Throwable thrown,
      Outcome outcome,
      boolean mayHaveActed,
      UnaryOperator<Diagnostic> shown,
      Redactor redactor) {
    if (thrown instanceof Failure known) {
      return new Failure(
          known.errors().stream()
              .map(error -> DiagnosticText.rewrite(error, redactor::redact))
              .toList(),
          mayHaveActed ? Failure.Effect.UNCERTAIN : known.effect(),
          known.retryAfter());
    }
    // Redacted here as well, because an application that embeds Loam has its own log.
    if (LOG.isDebugEnabled()) {
      StringWriter trace = new StringWriter();
      thrown.printStackTrace(new PrintWriter(trace));
      LOG.debug("Cannot {}\n{}", what, redactor.redact(trace.toString()));
    }
    List<ProviderException> own =
        causes(thrown)
            .filter(ProviderException.class::isInstance)
            .map(ProviderException.class::cast)
            .toList();
    List<Diagnostic> errors =
        own.stream()
            .map(ProviderException::errors)
            .filter(listed -> !listed.isEmpty())
            .findFirst()
            .orElseGet(
                () ->
                    List.of(
                        new Diagnostic(
                            "Cannot " + what,
                            describe(thrown),
                            own.isEmpty() ? AttributePath.ROOT : own.get(0).path())))
            .stream()
            .map(shown)
            .toList();
    if (outcome == Outcome.TRY_AGAIN) {
      return new Failure(errors, Failure.Effect.RETRYABLE, delay(thrown));
    }
    return new Failure(
        errors,
        mayHaveActed && outcome == Outcome.UNKNOWN
            ? Failure.Effect.UNCERTAIN
            : Failure.Effect.REJECTED,
        Duration.ZERO);
  }

  /** Returns the least pause that an exception asks for before the next try. */
  static Duration delay(Throwable thrown) {
    return thrown instanceof RetryableException retryable ? retryable.delay() : Duration.ZERO;
  }

  private static String describe(Throwable thrown) {
    StringBuilder text = new StringBuilder();
    causes(thrown)
        .forEach(
            cause -> {
              String message = cause.getMessage();
              if (message == null || text.indexOf(message) < 0) {
                String name = cause.getClass().getSimpleName();
                text.append(text.isEmpty() ? "" : ": ")
                    .append(
                        message == null
                            ? name
                            : cause instanceof ProviderException ? message : name + ": " + message);
              }
            });
    return text.toString();
  }

  static Stream<Throwable> causes(Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(MOST_CAUSES);
  }
}
