package dev.loam.api.model;

import dev.loam.schema.Diagnostic;
import java.util.List;

/**
 * Checks a configured value. It runs without a client, and may run several times.
 *
 * @param <T> the type of the member or the model
 */
public interface Validator<T> {
  /**
   * Throws if the value is wrong. Users see the exception's message; the path of a {@link
   * dev.loam.api.ProviderException} is taken from the value that is checked, and one can carry
   * several errors.
   */
  void validate(T value) throws Exception;

  /**
   * Returns warnings about a value that has passed {@link #validate}. Their paths start at that
   * value.
   */
  default List<Diagnostic> warnings(T value) throws Exception {
    return List.of();
  }
}
