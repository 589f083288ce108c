package dev.loam.api;

import dev.loam.schema.Diagnostic;
import java.util.List;

/**
 * A failure that made and changed nothing since the last checkpoint, such as an HTTP 400. After it
 * a create may safely run again.
 */
public class RejectedException extends ProviderException {
  private static final long serialVersionUID = 1;

  /** Makes a failure with a message for users. */
  public RejectedException(String message) {
    super(message);
  }

  /** Makes a failure with a message for users, which the cause's message follows. */
  public RejectedException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Makes a failure of one or more errors, each with its own summary and attribute. */
  public RejectedException(List<Diagnostic> errors) {
    super(errors);
  }
}
