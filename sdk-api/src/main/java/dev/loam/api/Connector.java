package dev.loam.api;

/**
 * Makes a provider's client.
 *
 * @param <S> the settings
 * @param <C> the client
 */
@FunctionalInterface
public interface Connector<S, C> {
  /** Makes the client. */
  C connect(S settings, Versions versions) throws Exception;
}
