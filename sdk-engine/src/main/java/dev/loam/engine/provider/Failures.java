package dev.loam.engine.provider;

import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.RetryableException;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.redaction.Redactor;
import dev.loam.schema.AttributePath;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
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
   */
  static Failure of(String what, Throwable thrown, boolean mayHaveActed, Redactor redactor) {
    if (thrown instanceof Failure own) {
      return new Failure(
          own.errors().stream().map(error -> error.map(redactor::redact)).toList(),
          mayHaveActed ? Failure.Effect.UNCERTAIN : own.effect(),
          own.retryAfter());
    }
    // Redacted here as well, because an application that embeds Loam has its own log.
    if (LOG.isDebugEnabled()) {
      StringWriter trace = new StringWriter();
      thrown.printStackTrace(new PrintWriter(trace));
      LOG.debug("Cannot {}\n{}", what, redactor.redact(trace.toString()));
    }
    AttributePath path =
        causes(thrown)
            .filter(ProviderException.class::isInstance)
            .map(own -> ((ProviderException) own).path())
            .findFirst()
            .orElse(AttributePath.ROOT);
    List<Diagnostic> errors =
        List.of(Diagnostic.error("Cannot " + what, describe(thrown), path).map(redactor::redact));
    if (thrown instanceof RetryableException retryable) {
      return new Failure(errors, Failure.Effect.RETRYABLE, retryable.delay());
    }
    return new Failure(
        errors,
        mayHaveActed && !(thrown instanceof RejectedException)
            ? Failure.Effect.UNCERTAIN
            : Failure.Effect.REJECTED,
        Duration.ZERO);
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

  private static Stream<Throwable> causes(Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(MOST_CAUSES);
  }
}
