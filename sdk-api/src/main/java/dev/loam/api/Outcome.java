package dev.loam.api;

/** What an exception from a provider's client says about the call that threw it. */
public enum Outcome {
  /** The call made and changed nothing, as {@link RejectedException} says. */
  NOTHING_CHANGED,
  /** The same, and the problem should pass, as {@link RetryableException} says. */
  TRY_AGAIN,
  /** The call may or may not have taken effect. */
  UNKNOWN
}
