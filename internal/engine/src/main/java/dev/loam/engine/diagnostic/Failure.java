package dev.loam.engine.diagnostic;

import static java.util.stream.Collectors.joining;

import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One or more errors for the user, with what is known about their effect. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What a failed call is known to have done. */
  public enum Effect {
    /** The call may have done anything, such as after a timeout. */
    UNCERTAIN,
    /**
     * A plugin answered with an error and no object. Terraform takes that to mean that nothing was
     * made, but the plugin answers so too when only the server's reply went wrong.
     */
    NO_OBJECT_RETURNED,
    /** The call did nothing. */
    REJECTED,
    /** The call did nothing, because there is no object with the id that it was given. */
    NOT_FOUND,
    /** The call did nothing, and should work later. */
    RETRYABLE,
    /** The call did nothing, because the provider's settings are not known yet. */
    SETTINGS_UNKNOWN
  }

  private final transient List<Diagnostic> errors;
  private final Effect effect;
  private final Duration retryAfter;

  /** Makes a failure that should not be retried sooner than {@code retryAfter}. */
  public Failure(List<Diagnostic> errors, Effect effect, Duration retryAfter) {
    super(errors.stream().map(Diagnostic::toString).collect(joining("\n")));
    this.errors = List.copyOf(errors);
    this.effect = effect;
    this.retryAfter = retryAfter;
  }

  /** Returns a failure that had no effect. */
  public static Failure of(List<Diagnostic> errors) {
    return new Failure(errors, Effect.REJECTED, Duration.ZERO);
  }

  /** Returns a failure that had no effect. */
  public static Failure of(String summary, String detail) {
    return of(List.of(Diagnostic.of(summary, detail)));
  }

  /** Returns the failure of an import whose id names no object. */
  public static Failure notFound(String type, String detail) {
    return new Failure(
        List.of(Diagnostic.of("Cannot import " + type, detail)), Effect.NOT_FOUND, Duration.ZERO);
  }

  /** Returns the failure for a value that is wrong. */
  public static Failure invalid(AttributePath path, String problem) {
    return of(List.of(DiagnosticText.invalid(path, problem)));
  }

  /** Returns the failure of a provider that cannot connect while it is being planned for. */
  public static Failure settingsUnknown(String provider) {
    String detail =
        "The settings of provider "
            + provider
            + " depend on values that are not known yet. Apply what they depend on first.";
    return new Failure(
        List.of(Diagnostic.of("Provider settings are unknown", detail)),
        Effect.SETTINGS_UNKNOWN,
        Duration.ZERO);
  }

  /** Returns the failure that says so, if something was thrown because memory ran out. */
  public static Optional<Failure> ifOutOfMemory(Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(10)
        .filter(OutOfMemoryError.class::isInstance)
        .findFirst()
        .map(
            error ->
                of(
                    "Out of memory",
                    "Java's heap may have "
                        + (Runtime.getRuntime().maxMemory() >> 20)
                        + " MiB, and this needs more ("
                        + error.getMessage()
                        + "). Raise the limit with -Xmx in LOAM_JAVA_OPTS."));
  }

  /** Returns this with each error reworded, and with the same effect. */
  public Failure map(UnaryOperator<Diagnostic> reword) {
    return new Failure(errors.stream().map(reword).toList(), effect, retryAfter);
  }

  /** Returns the errors. */
  public List<Diagnostic> errors() {
    return errors;
  }

  /** Returns what the call is known to have done. */
  public Effect effect() {
    return effect;
  }

  /** Returns the least pause before another try. */
  public Duration retryAfter() {
    return retryAfter;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
