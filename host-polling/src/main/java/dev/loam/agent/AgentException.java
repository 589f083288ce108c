package dev.loam.agent;

/**
 * A reason why an agent cannot work at all, such as a mistake in its configuration or a locked
 * state file.
 */
public final class AgentException extends RuntimeException {
  private static final long serialVersionUID = 1;

  AgentException(Throwable cause) {
    super(cause.getMessage(), cause);
  }
}
