package dev.loam.http;

import dev.loam.api.Context;
import dev.loam.api.Findable;
import dev.loam.api.Importable;
import dev.loam.api.Listable;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An ordinary resource of an HTTP API, which can be updated, imported, listed and found.
 *
 * <pre>{@code
 * final class Labels extends CrudResource<Labels.Id, Labels.Org, Labels.Spec, Labels.Status> {
 *   record Spec(@Replaces String org, String name, String color) {}
 *   record Status(@Stable long id) {}
 *   record Id(String org, long id) {}
 *   record Org(String org) {}
 *
 *   Labels(HttpApi api) {
 *     super(api, Endpoints.at("/orgs/{org}/labels/{id}").unique("name"));
 *   }
 * }
 * }</pre>
 *
 * <p>Its arguments must be enough to find an object: they fill its path, or one of them is {@link
 * Endpoints#unique}. Where they are not, extend {@link HttpResource}.
 *
 * @param <I> the identity, with a member for each name in the object's path
 * @param <Q> the query of a list, with a member for each name in the list's path; or {@code None}
 * @param <S> the arguments
 * @param <R> the results
 */
public abstract class CrudResource<I, Q, S, R> extends HttpResource<S, R>
    implements Updatable<S, R>, Importable<I, S, R>, Listable<Q, S, R>, Findable<S, R> {
  /** Makes a resource whose models are the subclass's type arguments. */
  protected CrudResource(HttpApi api, Endpoints endpoints) {
    super(api, endpoints);
  }

  @Override
  public Optional<State<S, R>> load(I identity, Context context) throws Exception {
    return loadBy(identity, context);
  }

  @Override
  public Stream<State<S, R>> list(Q query, Context context) throws Exception {
    return listBy(query, context);
  }
}
