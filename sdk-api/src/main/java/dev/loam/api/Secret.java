package dev.loam.api;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A value that does not print. A model's member of this type is a sensitive attribute: it is stored
 * in state, but kept out of plans, logs, errors and status.
 *
 * @param <T> the type of the value
 */
public final class Secret<T> {
  private final T value;

  private Secret(T value) {
    this.value = requireNonNull(value, "value");
  }

  /** Wraps a value. */
  public static <T> Secret<T> of(T value) {
    return new Secret<>(value);
  }

  /** Returns the value. */
  public T reveal() {
    return value;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Secret<?> that && Objects.deepEquals(value, that.value);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(new Object[] {value});
  }

  @Override
  public String toString() {
    return "(sensitive)";
  }
}
