package dev.loam.api.model;

/**
 * Checks a configured value. It runs without a client, and may run several times.
 *
 * @param <T> the type of the member or the model
 */
public interface Validator<T> {
  /**
   * Throws if the value is wrong. Users see the exception's message; the path of a {@link
   * dev.loam.api.ProviderException} is taken from the value that is checked.
   */
  void validate(T value) throws Exception;
}
