package dev.loam.api;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An object's arguments and results together.
 *
 * @param <S> the arguments
 * @param <R> the results
 */
public final class State<S, R> {
  private final S spec;
  private final R status;
  private final @Nullable String drift;

  private State(S spec, R status, @Nullable String drift) {
    this.spec = requireNonNull(spec, "spec");
    this.status = requireNonNull(status, "status");
    this.drift = drift;
  }

  /** Returns the state with these arguments and results. */
  public static <S, R> State<S, R> of(S spec, R status) {
    return new State<>(spec, status, null);
  }

  /** Returns the arguments. */
  public S spec() {
    return spec;
  }

  /** Returns the results. */
  public R status() {
    return status;
  }

  /** Returns this state with other arguments. */
  public State<S, R> withSpec(S spec) {
    return new State<>(spec, status, drift);
  }

  /** Returns this state with other results. */
  public State<S, R> withStatus(R status) {
    return new State<>(spec, status, drift);
  }

  /**
   * Returns this state marked as needing repair, for {@code read} to report drift that no argument
   * shows. The next plan updates the object, or replaces it if it cannot be updated. The resource
   * must have a result, since Terraform acts only on a change that it can show.
   *
   * <p>A host may store what {@code read} returns without repairing anything, so every read must
   * report the drift again. Judge it against the arguments, or against results that such a read
   * leaves as they were.
   */
  public State<S, R> drifted(String reason) {
    return new State<>(spec, status, reason);
  }

  /** Returns the reason given to {@link #drifted}. */
  public Optional<String> drift() {
    return Optional.ofNullable(drift);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof State<?, ?> that
        && spec.equals(that.spec)
        && status.equals(that.status)
        && Objects.equals(drift, that.drift);
  }

  @Override
  public int hashCode() {
    return Objects.hash(spec, status, drift);
  }

  @Override
  public String toString() {
    return "State[" + spec + ", " + status + "]";
  }
}
