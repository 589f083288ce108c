package dev.loam.api;

import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.function.Supplier;

/**
 * Where a provider declares what it offers. Loam implements this interface, and may add methods.
 *
 * <p>Names are given without the provider's prefix: "topic" in provider "kafka" becomes {@code
 * kafka_topic}. Loam reads a class's models and abilities from the interfaces that it implements,
 * and calls its factory only when there is work for it.
 */
public interface Registry {
  /**
   * Declares the provider's settings and how to make a client from them.
   *
   * <p>There is one client per provider configuration. It is made on first use, never for a schema
   * or a validation, and is closed at the end if it is {@link AutoCloseable}. If {@code connector}
   * throws, the next operation tries again.
   */
  <S, C> Connected<C> connect(Class<S> settings, Factory<S, C> connector);

  /** Like {@link #connect(Class, Factory)}, for settings whose schema is known only at run time. */
  <C> Connected<C> connect(Schema settings, Factory<Value, C> connector);

  /**
   * Like {@link #connect(Class, Factory)}, for a client that wants to know the versions of the
   * provider and its host.
   */
  <S, C> Connected<C> connectWithVersions(Class<S> settings, Connector<S, C> connector);

  /**
   * Like {@link #connectWithVersions(Class, Connector)}, for settings whose schema is known only at
   * run time.
   */
  <C> Connected<C> connectWithVersions(Schema settings, Connector<Value, C> connector);

  /** Declares a resource type that needs no client. */
  <S, R, T extends Resource<S, R>> ResourceOptions<S, R, None> resource(
      String name, Class<T> type, Supplier<T> factory);

  /** Declares a data source that needs no client. */
  <T extends DataSource<?, ?>> TypeOptions dataSource(
      String name, Class<T> type, Supplier<T> factory);

  /** Declares an ephemeral resource that needs no client. */
  <T extends Ephemeral<?, ?>> TypeOptions ephemeral(
      String name, Class<T> type, Supplier<T> factory);

  /** Declares an action that needs no client. */
  <T extends Action<?>> TypeOptions action(String name, Class<T> type, Supplier<T> factory);

  /** Declares a function. Its name gets no prefix, since users call {@code provider::p::name}. */
  void function(String name, ProviderFunction<?, ?> function);
}
