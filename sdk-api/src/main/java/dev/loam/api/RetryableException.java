package dev.loam.api;

import java.time.Duration;

/**
 * A rejection that should pass, such as an HTTP 429. Loam tries again with growing pauses: under
 * Terraform until the operation's deadline, unless it has made a checkpoint; under the agent for
 * five minutes, or the resource's timeout; and under Kubernetes without end.
 */
public final class RetryableException extends RejectedException {
  private static final long serialVersionUID = 1;

  private Duration delay = Duration.ZERO;

  /** Makes a failure with a message for users. */
  public RetryableException(String message) {
    super(message);
  }

  /** Makes a failure with a message for users, which the cause's message follows. */
  public RetryableException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Asks for a pause of at least {@code delay} before the next try, and returns this failure. */
  public RetryableException after(Duration delay) {
    this.delay = delay;
    return this;
  }

  /** Returns the least pause before the next try. */
  public Duration delay() {
    return delay;
  }
}
