package dev.loam.api;

/**
 * Where a provider declares the types that use its client. Loam implements this interface, and may
 * add methods. Each method is like its namesake in {@link Registry}.
 *
 * @param <C> the client
 */
public interface Connected<C> {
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
