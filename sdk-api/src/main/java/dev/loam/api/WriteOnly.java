package dev.loam.api;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A secret argument that is never stored, so it is there in {@code create} and {@code update} only.
 *
 * <p>Since nothing can be compared, a member {@code password} comes with a second attribute, {@code
 * password_version}. Terraform users change that to send a new value. The agent and the controller
 * change it themselves when the value changes.
 *
 * @param <T> the type of the value
 */
public final class WriteOnly<T> {
  private final @Nullable T value;
  private final @Nullable Long version;

  private WriteOnly(@Nullable T value, @Nullable Long version) {
    this.value = value;
    this.version = version;
  }

  /** Returns one with no value, as {@code read} and an import give. */
  public static <T> WriteOnly<T> absent() {
    return new WriteOnly<>(null, null);
  }

  /** Returns one with a value, as {@code create} gets. */
  public static <T> WriteOnly<T> of(T value) {
    return new WriteOnly<>(requireNonNull(value, "value"), null);
  }

  /** Returns this with the given value of its version attribute. */
  public WriteOnly<T> withVersion(long version) {
    return new WriteOnly<>(value, version);
  }

  /** Returns the value, if the user gave one and this is a create or an update. */
  public Optional<T> reveal() {
    return Optional.ofNullable(value);
  }

  /**
   * Returns whether the version differs from that of {@code prior}, so the value should be sent.
   */
  public boolean changedSince(WriteOnly<T> prior) {
    return !Objects.equals(version, prior.version);
  }

  /** Returns the value of the version attribute. */
  public Optional<Long> version() {
    return Optional.ofNullable(version);
  }

  /** Compares versions only, so that a spec equals its stored form. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof WriteOnly<?> that && Objects.equals(version, that.version);
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(version);
  }

  @Override
  public String toString() {
    return "(write-only)";
  }
}
