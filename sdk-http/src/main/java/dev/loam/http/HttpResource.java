package dev.loam.http;

import dev.loam.api.Context;
import dev.loam.api.Operation;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.Resource;
import dev.loam.api.State;
import dev.loam.api.spi.Echoes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A resource whose calls follow from its {@link Endpoints}. Any method can be overridden.
 *
 * <p>A member is sent and read under the key that Jackson gives it; see also {@link ReadAs}, {@link
 * SentWith} and {@link ResetTo}. To offer more than create, read and delete, extend {@link
 * CrudResource}, or implement {@code Updatable} or {@code Findable}, whose methods are here
 * already.
 *
 * @param <S> the arguments
 * @param <R> the results
 */
public abstract class HttpResource<S, R> implements Resource<S, R> {
  /** The API, for methods that a subclass overrides. */
  protected final HttpApi api;

  private final Endpoints endpoints;
  private final Models<S, R> models;
  private final Bodies bodies;

  /** Makes a resource whose models are the subclass's type arguments. */
  @SuppressWarnings("unchecked") // They are the classes of S and R.
  protected HttpResource(HttpApi api, Endpoints endpoints) {
    this.api = api;
    this.endpoints = endpoints;
    JavaType[] types =
        api.json
            .getTypeFactory()
            .findTypeParameters(api.json.constructType(getClass()), HttpResource.class);
    models =
        new Models<>(api, (Class<S>) types[0].getRawClass(), (Class<R>) types[1].getRawClass());
    bodies = new Bodies(models, endpoints);
  }

  private Remote remote(Context context) {
    return new Remote(api, endpoints, models, context);
  }

  @Override
  public R create(S spec, Context context) throws Exception {
    Map<String, String> given = models.values(spec);
    ObjectNode nothing = models.json.createObjectNode();
    Creation.Made made =
        endpoints.single
            ? new Creation.Made(given, nothing)
            : new Creation(
                    remote(context),
                    given,
                    found ->
                        context.checkpoint(status(found.values(), nothing, found.json(), context)))
                .run(bodies.create(spec));
    R status = status(made.values(), nothing, made.json(), context);
    List<Member> left = bodies.leftByCreate(spec);
    if (left.isEmpty()
        && models.results.stream().noneMatch(member -> member.in(made.json()).isMissingNode())) {
      return status;
    }
    if (!endpoints.single) {
      context.checkpoint(status);
    }
    return left.isEmpty()
        ? refreshed(made.values(), status, context)
        : send(left, nothing, spec, made.values(), status, context);
  }

  /** Sends the arguments that have changed, as {@link Endpoints#send} says. */
  public R update(S spec, State<S, R> prior, Context context) throws Exception {
    List<Member> changed = bodies.changed(prior.spec(), spec);
    return changed.isEmpty()
        ? prior.status()
        : send(
            changed,
            models.tree(prior.spec()),
            spec,
            models.values(prior.spec(), prior.status(), spec),
            prior.status(),
            context);
  }

  private R send(
      List<Member> changed,
      JsonNode before,
      S spec,
      Map<String, String> values,
      R prior,
      Context context)
      throws Exception {
    Remote remote = remote(context);
    Request request = remote.request(endpoints.update, values);
    JsonNode current = MissingNode.getInstance();
    if (endpoints.sends() == Endpoints.Send.MERGED) {
      Optional<Remote.Found> found = remote.read(values);
      if (found.isEmpty() && !endpoints.single) {
        throw new ProviderException("The object is not there to update");
      }
      found.flatMap(Remote.Found::etag).ifPresent(tag -> request.header("If-Match", tag));
      current = found.map(Remote.Found::json).orElse(current);
    }
    if (endpoints.sends() == Endpoints.Send.JSON_PATCH) {
      request.header("Content-Type", "application/json-patch+json");
    } else {
      request.repeatable();
    }
    endpoints.updateType.ifPresent(type -> request.header("Content-Type", type));
    Answer begun =
        request.json(bodies.update(changed, before, models.tree(spec), current)).send(context);
    boolean atOnce = remote.finish(Operation.UPDATE, begun).equals(begun) && begun.status() != 202;
    JsonNode answered =
        Keys.at(atOnce ? begun.json() : MissingNode.getInstance(), endpoints.envelope);
    R status =
        status(
            values,
            models.tree(prior),
            answered.isObject() ? answered : MissingNode.getInstance(),
            context);
    Map<String, String> renamed = models.values(spec, status);
    values.forEach(renamed::putIfAbsent);
    return models.results.stream().anyMatch(member -> member.in(answered).isMissingNode())
        ? refreshed(renamed, status, context)
        : status;
  }

  /**
   * Fills in the results that a write's answer lacked. The write has worked, whatever this finds.
   */
  private R refreshed(Map<String, String> values, R status, Context context)
      throws InterruptedException {
    try {
      Optional<Remote.Found> found = remote(context).read(values);
      return found.isEmpty()
          ? status
          : models.status(
              named(
                  models.results,
                  new Observation(models, new Echoes(new HashMap<>()))
                      .results(models.tree(status), found.get().json(), false),
                  values,
                  context),
              source());
    } catch (ProviderException e) {
      context.log().log(System.Logger.Level.INFO, "Cannot read the results yet: " + e.getMessage());
      return status;
    }
  }

  @Override
  public Optional<State<S, R>> read(State<S, R> last, Context context) throws Exception {
    Map<String, String> values = models.values(last.spec(), last.status());
    return remote(context)
        .read(values)
        .map(
            found ->
                state(
                    values,
                    models.tree(last.spec()),
                    models.tree(last.status()),
                    found.json(),
                    context));
  }

  @Override
  public void delete(State<S, R> last, Context context) throws Exception {
    if (endpoints.delete.isPresent()) {
      remote(context).delete(endpoints.delete.get(), models.values(last.spec(), last.status()));
    }
  }

  /** Finds an object by the arguments that are in its path, or else by {@link Endpoints#unique}. */
  public Optional<R> find(S spec, Context context) throws Exception {
    Optional<Map<String, String>> found = remote(context).lookUp(models.values(spec));
    return found.isEmpty()
        ? Optional.empty()
        : Optional.of(
            refreshed(
                found.get(),
                status(found.get(), MissingNode.getInstance(), MissingNode.getInstance(), context),
                context));
  }

  /**
   * Returns the whole object, as {@code Importable.load} and a data source need it.
   *
   * @param identity a model with a member for each name in the object's path
   */
  protected final Optional<State<S, R>> loadBy(Object identity, Context context)
      throws InterruptedException {
    return load(models.values(identity), context);
  }

  private Optional<State<S, R>> load(Map<String, String> values, Context context)
      throws InterruptedException {
    return remote(context).read(values).map(found -> whole(values, found.json(), context));
  }

  private State<S, R> whole(Map<String, String> values, JsonNode object, Context context) {
    ObjectNode known = models.json.createObjectNode();
    models.arguments.stream()
        .filter(member -> values.containsKey(member.name()))
        .forEach(member -> known.put(member.key(), values.get(member.name())));
    return state(values, known, MissingNode.getInstance(), object, context);
  }

  /**
   * Returns the objects in a collection, as {@code Listable.list} needs them. Each is read by
   * itself, since a list often has only summaries.
   *
   * @param query a model with a member for each name in the list's path
   */
  protected final Stream<State<S, R>> listBy(Object query, Context context)
      throws InterruptedException {
    Remote remote = remote(context);
    Map<String, String> parents = models.values(query);
    return remote
        .request(endpoints.list, parents)
        .readOnly()
        .list(endpoints.paging, JsonNode.class, context)
        .flatMap(
            item -> {
              Map<String, String> values = remote.named(parents, item);
              try {
                return endpoints.readsFromList
                    ? Stream.of(whole(values, item, context))
                    : load(values, context).stream();
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new ProviderException("Stopped listing", e);
              }
            });
  }

  /**
   * Returns one object for a data source.
   *
   * @param query a model whose members fill the object's path, or else the list's and the unique
   *     argument
   * @param type a model with any of the members of the arguments and the results
   * @throws RejectedException if there is no such object
   */
  protected final <T> T describe(Object query, Class<T> type, Context context)
      throws InterruptedException {
    Optional<Map<String, String>> found = Optional.of(models.values(query));
    if (!remote(context).isNamedBy(found.get())) {
      found = remote(context).lookUp(found.get());
    }
    State<S, R> state =
        (found.isEmpty() ? Optional.<State<S, R>>empty() : load(found.get(), context))
            .orElseThrow(() -> new RejectedException("There is no such object"));
    ObjectNode json = models.json.createObjectNode();
    ObjectNode arguments = models.tree(state.spec());
    ObjectNode results = models.tree(state.status());
    for (Member wanted : models.members(type)) {
      models
          .member(wanted.name())
          .flatMap(
              member ->
                  (models.arguments.contains(member) ? arguments : results).optional(member.key()))
          .ifPresent(value -> json.set(wanted.key(), value));
    }
    return models.read(json, type, source());
  }

  private State<S, R> state(
      Map<String, String> values,
      JsonNode spec,
      JsonNode status,
      JsonNode object,
      Context context) {
    Echoes echoes = new Echoes(context.privateState());
    Observation seen = new Observation(models, echoes);
    ObjectNode arguments = seen.arguments(spec, object);
    ObjectNode results = seen.results(status, object, false);
    echoes.save();
    return models.state(
        named(models.arguments, arguments, values, context),
        named(models.results, results, values, context),
        source());
  }

  /** Returns the results after a write. What its answer has is the newest, even a secret. */
  private R status(Map<String, String> values, JsonNode known, JsonNode object, Context context) {
    ObjectNode results =
        new Observation(models, new Echoes(new HashMap<>())).results(known, object, true);
    return models.status(named(models.results, results, values, context), source());
  }

  /** What names an object is as it was asked for, whatever an answer has under the same key. */
  private ObjectNode named(
      List<Member> members, ObjectNode json, Map<String, String> values, Context context) {
    Set<String> names =
        remote(context).naming().stream().map(Member::name).collect(Collectors.toSet());
    members.stream()
        .filter(member -> names.contains(member.name()) && values.containsKey(member.name()))
        .forEach(member -> json.put(member.key(), values.get(member.name())));
    return json;
  }

  private String source() {
    return "The answer for " + endpoints.object.template();
  }
}
