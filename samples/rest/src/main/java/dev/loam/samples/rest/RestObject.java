package dev.loam.samples.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.api.Context;
import dev.loam.api.Document;
import dev.loam.api.Importable;
import dev.loam.api.Plan;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.Secret;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Default;
import dev.loam.api.model.Description;
import dev.loam.api.model.Matches;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.Stable;
import dev.loam.schema.Value;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A free JSON document with a lifecycle. */
@Description(
    "A JSON object that is posted to a collection. Only the keys that are set here are tracked.")
final class RestObject
    implements Updatable<RestObject.Spec, RestObject.Status>,
        Importable<RestObject.Id, RestObject.Spec, RestObject.Status> {
  static final String PATH = "(?!.*/\\.\\.?(/|$))(/([\\w.~:@!$&'()*+,;=-]|%[0-9A-Fa-f]{2})+)+";

  enum Method {
    PATCH,
    PUT
  }

  record Spec(
      @Description("The collection, such as `/hosts`. The object is then at `/hosts/ID`.")
          @Replaces
          @Matches(PATH)
          String path,
      @Description("The object.") Document data,
      @Description(
              "The keys that lead to the id in the answer to the create, or else in `data`, with"
                  + " dots between.")
          @Default("id")
          String idKey,
      @Description("Whether an update sends a merge patch or the whole object.") @Default("patch")
          Method updateMethod,
      @Description("The places in `data`, such as `config.zone`, whose change replaces the object.")
          Set<String> replaceOn,
      @Description("The places that may be set only in `sensitive_data`.")
          Set<String> secretKeys) {}

  record Status(
      @Stable String id,
      @Description("The path of the object, which is also its import id.") @Stable String location,
      @Description("The server's last answer, with all that it added.") Secret<String> response) {}

  record Id(@Matches(PATH) String location) {}

  private final Api api;

  RestObject(Api api) {
    this.api = api;
  }

  /** Builds the body of a create, for the server and for the export alike. */
  static Map<String, Object> request(Spec spec) {
    return spec.data().reveal();
  }

  static void plan(Plan<Spec, Status, Api> plan) {
    for (String place : places(plan.planned("secret_keys"))) {
      if (plan.planned("data", place).isPresent()) {
        throw new RejectedException(place + " is secret; set it only in sensitive_data").at("data");
      }
    }
    // The object would move to another location, and be taken for gone.
    plan.prior()
        .filter(
            prior ->
                idIn(prior.spec().data().plain(), prior.spec())
                    .equals(Optional.of(prior.status().id())))
        .ifPresent(
            prior ->
                plan.replaceOn(
                    "data", "[\"" + prior.spec().idKey().replace(".", "\"][\"") + "\"]"));
    // An import tracks no keys yet, which is no reason to destroy the object.
    if (plan.prior().filter(prior -> prior.spec().data().reveal().isEmpty()).isEmpty()) {
      places(plan.planned("replace_on")).forEach(place -> plan.replaceOn("data", place));
    }
  }

  private static List<String> places(Value set) {
    return set.hasElements()
        ? set.elements().stream().filter(Value::isPresent).map(Value::asString).toList()
        : List.of();
  }

  @Override
  public Status create(Spec spec, Context context) throws IOException, InterruptedException {
    String answer =
        api.send("POST", spec.path(), Optional.of(request(spec)), context)
            .orElseThrow(
                () ->
                    new RejectedException("The server has no collection " + spec.path())
                        .at("path"));
    String id =
        idIn(answer.stripLeading().startsWith("{") ? Api.parse(answer) : Map.of(), spec)
            .or(() -> idIn(spec.data().plain(), spec))
            .orElseThrow(
                () ->
                    new ProviderException(
                            "The object was made, but neither the answer nor data has an id at "
                                + spec.idKey()
                                + ". Import it")
                        .at("id_key"));
    return new Status(
        id,
        spec.path() + "/" + URLEncoder.encode(id, UTF_8).replace("+", "%20"),
        Secret.of(answer));
  }

  private static Optional<String> idIn(Map<String, Object> object, Spec spec) {
    Object found = object;
    for (String key : spec.idKey().split("\\.", -1)) {
      found = found instanceof Map<?, ?> map ? map.get(key) : null;
    }
    // Such ids would name the collection or its parent, which a delete must never reach.
    return Optional.ofNullable(found)
        .filter(id -> id instanceof String || id instanceof Number)
        .map(Object::toString)
        .filter(id -> !id.matches("\\.{0,2}"));
  }

  @Override
  public Status update(Spec spec, State<Spec, Status> prior, Context context)
      throws IOException, InterruptedException {
    Status status = prior.status();
    if (request(spec).equals(request(prior.spec()))) {
      return status;
    }
    Map<String, ?> body =
        spec.updateMethod() == Method.PUT
            ? request(spec)
            : spec.data().revealPatchFrom(prior.spec().data());
    String answer =
        api.send(spec.updateMethod().name(), status.location(), Optional.of(body), context)
            .orElseThrow(() -> new RejectedException(status.location() + " is gone"));
    return new Status(status.id(), status.location(), Secret.of(answer));
  }

  @Override
  public Optional<State<Spec, Status>> read(State<Spec, Status> last, Context context)
      throws IOException, InterruptedException {
    Spec spec = last.spec();
    Status status = last.status();
    return api.send("GET", status.location(), Optional.empty(), context)
        .map(
            answer ->
                State.of(
                    new Spec(
                        spec.path(),
                        spec.data().observe(Api.parse(answer), context),
                        spec.idKey(),
                        spec.updateMethod(),
                        spec.replaceOn(),
                        spec.secretKeys()),
                    new Status(status.id(), status.location(), Secret.of(answer))));
  }

  @Override
  public Optional<State<Spec, Status>> load(Id id, Context context)
      throws IOException, InterruptedException {
    int slash = id.location().lastIndexOf('/');
    if (slash == 0) {
      throw new RejectedException("An import id is a collection and an id, such as /hosts/7");
    }
    Spec untracked =
        new Spec(
            id.location().substring(0, slash),
            Document.of(Map.of()),
            "id",
            Method.PATCH,
            Set.of(),
            Set.of());
    return read(
        State.of(
            untracked,
            new Status(
                URLDecoder.decode(id.location().substring(slash + 1).replace("+", "%2B"), UTF_8),
                id.location(),
                Secret.of(""))),
        context);
  }

  @Override
  public void delete(State<Spec, Status> last, Context context)
      throws IOException, InterruptedException {
    api.send("DELETE", last.status().location(), Optional.empty(), context);
  }
}
