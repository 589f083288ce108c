package dev.loam.api;

import dev.loam.schema.AttributePath;
import org.jspecify.annotations.Nullable;

/**
 * A failure whose message is written for the provider's users, and that can point at an attribute.
 * Any other exception is reported too, with its class name.
 */
public class ProviderException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private transient @Nullable AttributePath path;

  /** Makes a failure with a message for users. */
  public ProviderException(String message) {
    super(message);
  }

  /** Makes a failure with a message for users, which the cause's message follows. */
  public ProviderException(String message, Throwable cause) {
    super(message, cause);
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
}
