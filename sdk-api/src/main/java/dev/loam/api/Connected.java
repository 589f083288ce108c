package dev.loam.api;

import java.util.function.Function;

/**
 * Where a provider declares the types that use its client. Loam implements this interface, and may
 * add methods. Each method is like its namesake in {@link Registry}.
 *
 * @param <C> the client
 */
public interface Connected<C> {
  /**
   * Lets the client say which system it has reached, such as by a cluster's or an account's id. The
   * agent and the controller then go by that, and not by the settings that are marked {@link
   * dev.loam.api.model.IdentifiesTarget}: another address for the same system holds nothing, and
   * another system at the same address holds everything.
   *
   * @param id returns the same string for as long as the system has the same objects. It is stored
   *     and shown, so it must not be secret. It is asked before each change, and every few seconds
   *     while objects are read.
   */
  Connected<C> targetId(Factory<C, String> id);

  /**
   * Says what one of the client's exceptions means, so that no resource needs to catch it.
   *
   * <pre>{@code
   * connected.classify(ApiException.class, e -> e.code() == 401 ? Outcome.NOTHING_CHANGED : Outcome.UNKNOWN);
   * }</pre>
   *
   * <p>It applies to subclasses, and to an exception that is the cause of another, unless that is a
   * {@link ProviderException}. The first rule that applies decides. Once an operation has made a
   * {@linkplain Context#checkpoint(Object) checkpoint} or has {@linkplain Context#await waited},
   * its outcome is unknown whatever the rule says. So a create of several calls must make a
   * checkpoint after the first.
   */
  <E extends Exception> Connected<C> classify(Class<E> type, Function<E, Outcome> outcome);

  /** Declares a resource type. */
  <S, R, T extends Resource<S, R>> ResourceOptions<S, R, C> resource(
      String name, Class<T> type, Factory<C, T> factory);

  /** Declares a data source. */
  <T extends DataSource<?, ?>> TypeOptions dataSource(
      String name, Class<T> type, Factory<C, T> factory);

  /** Declares an ephemeral resource. */
  <T extends Ephemeral<?, ?>> TypeOptions ephemeral(
      String name, Class<T> type, Factory<C, T> factory);

  /** Declares an action. */
  <T extends Action<?>> TypeOptions action(String name, Class<T> type, Factory<C, T> factory);
}
