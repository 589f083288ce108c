package dev.loam.api;

import static java.util.stream.Collectors.joining;

import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A failure whose message is written for the provider's users, and that can point at an attribute.
 * Any other exception is reported too, with its class name.
 */
public class ProviderException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private transient @Nullable AttributePath path;
  private final transient @Nullable List<Diagnostic> errors;

  /** Makes a failure with a message for users. */
  public ProviderException(String message) {
    super(message);
    errors = null;
  }

  /** Makes a failure with a message for users, which the cause's message follows. */
  public ProviderException(String message, Throwable cause) {
    super(message, cause);
    errors = null;
  }

  /** Makes a failure of one or more errors, each with its own summary and attribute. */
  public ProviderException(List<Diagnostic> errors) {
    super(errors.stream().map(Diagnostic::toString).collect(joining("\n")));
    if (errors.isEmpty()) {
      throw new IllegalArgumentException("a failure needs at least one error");
    }
    this.errors = List.copyOf(errors);
  }

  /** Points this failure at a top-level attribute, named as in the schema, and returns it. */
  public final ProviderException at(String attribute) {
    return at(AttributePath.of(attribute));
  }

  /** Points this failure at a place in the configuration, and returns it. */
  public final ProviderException at(AttributePath path) {
    this.path = path;
    return this;
  }

  /** Returns the place at fault, which is the root unless one was given. */
  public final AttributePath path() {
    return path == null ? AttributePath.ROOT : path;
  }

  /**
   * Returns the errors that this was made of, or none if it was made of a message. Those that name
   * no attribute point at {@link #path}.
   */
  public final List<Diagnostic> errors() {
    return errors == null
        ? List.of()
        : errors.stream().map(error -> error.path().isRoot() ? error.at(path()) : error).toList();
  }
}
