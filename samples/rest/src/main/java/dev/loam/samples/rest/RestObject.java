package dev.loam.samples.rest;

import dev.loam.api.Context;
import dev.loam.api.Document;
import dev.loam.api.Importable;
import dev.loam.api.Plan;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.Secret;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Description;
import dev.loam.api.model.Stable;
import dev.loam.api.model.ValidatedBy;
import dev.loam.http.Answer;
import dev.loam.http.HttpApi;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A free JSON document with a lifecycle. */
@Description(
    "A JSON object that is posted to a collection. Only the keys that are set here are tracked.")
final class RestObject
    implements Updatable<Spec, RestObject.Status>,
        Importable<RestObject.Id, Spec, RestObject.Status> {
  record Status(
      @Stable String id,
      @Description("The path of the object, which is also its import id.") @Stable String location,
      @Description("The server's last answer, with all that it added.") Secret<String> response) {
    /** Returns a path of this object's, which by default is its location. */
    String path(Optional<String> template) {
      return template.map(path -> Paths.fill(path, id)).orElse(location);
    }
  }

  record Id(@ValidatedBy(Paths.Plain.class) String location) {}

  private final HttpApi api;

  RestObject(HttpApi api) {
    this.api = api;
  }

  static void plan(Plan<Spec, Status, HttpApi> plan) {
    for (String place : places(plan.planned("secret_keys"))) {
      if (plan.planned("data", place).isPresent()) {
        throw new RejectedException(place + " is secret; set it only in sensitive_data").at("data");
      }
    }
    if (plan.prior().isEmpty()) {
      return;
    }
    Spec prior = plan.prior().get().spec();
    // An import tracks no keys yet, and can only guess the collection, which is no reason to
    // destroy the object.
    boolean imported = prior.data().reveal().isEmpty();
    if (!imported || plan.planned("object_path").isNull()) {
      plan.replaceOn("path");
    }
    if (!imported) {
      places(plan.planned("replace_on")).forEach(place -> plan.replaceOn("data", place));
    }
    Status status = plan.prior().get().status();
    // With another id or path, the object would be at another location, and be taken for gone.
    if (prior.ownId().equals(Optional.of(status.id()))) {
      plan.replaceOn("data", "[\"" + prior.idKey().replace(".", "\"][\"") + "\"]");
    }
    Value template = plan.planned("object_path");
    if (template.isUnknown()
        || (template.isPresent()
            && !Paths.fill(template.asString(), status.id()).equals(status.location()))) {
      plan.replaceOn("object_path");
    }
  }

  private static List<String> places(Value set) {
    return set.hasElements()
        ? set.elements().stream().filter(Value::isPresent).map(Value::asString).toList()
        : List.of();
  }

  @Override
  public Status create(Spec spec, Context context) throws Exception {
    return new Creation(api, spec, context).run();
  }

  @Override
  public Status update(Spec spec, State<Spec, Status> prior, Context context) throws Exception {
    Status status = prior.status();
    Map<String, ?> patch = spec.data().revealPatchFrom(prior.spec().data());
    if (patch.isEmpty()) {
      return status;
    }
    Answer answer =
        api.request(spec.updateMethod().name(), status.path(spec.updatePath()))
            .repeatable()
            .json(spec.updateMethod() == Spec.Method.PATCH ? patch : spec.data().reveal())
            .send(context);
    return new Status(
        status.id(), status.location(), Secret.of(JobRules.await(answer, spec, context).text()));
  }

  @Override
  public Optional<State<Spec, Status>> read(State<Spec, Status> last, Context context)
      throws InterruptedException {
    Spec spec = last.spec();
    Status status = last.status();
    return new Reader(api, spec, context)
        .read(status)
        .map(
            found ->
                State.of(
                    spec.withData(spec.data().observe(found.object().entries(), context)),
                    new Status(status.id(), status.location(), Secret.of(found.text()))));
  }

  @Override
  public Optional<State<Spec, Status>> load(Id id, Context context) throws InterruptedException {
    String collection = Paths.collection(id.location());
    if (collection.isEmpty()) {
      throw new RejectedException("An import id is a collection and an id, such as /hosts/7");
    }
    Spec untracked =
        new Spec(
            collection,
            Document.of(Map.of()),
            "id",
            Spec.Method.POST,
            Spec.Method.PATCH,
            Set.of(),
            Set.of(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty());
    return read(
        State.of(
            untracked,
            new Status(
                Paths.lastSegment(id.location()).orElseThrow(), id.location(), Secret.of(""))),
        context);
  }

  @Override
  public void delete(State<Spec, Status> last, Context context) throws Exception {
    Spec spec = last.spec();
    Optional<Answer> answer =
        api.request(
                spec.delete().flatMap(Spec.Route::method).orElse(Spec.Method.DELETE).name(),
                last.status().path(spec.delete().flatMap(Spec.Route::path)))
            .repeatable()
            .inCollection(spec.path())
            .find(context);
    if (answer.isEmpty()) {
      return;
    }
    Answer begun = answer.get();
    boolean misled = begun.status() == 303 || begun.text().stripLeading().startsWith("<");
    if (misled && new Reader(api, spec, context).read(last.status()).isPresent()) {
      throw new ProviderException(
          "The delete got HTTP "
              + begun.status()
              + ", and the object is still there. Check the provider's login.");
    }
    // A job's path takes an id, and the answer to a plain delete may have the object's.
    boolean isObject =
        Answers.idInside(Answers.json(begun), spec).equals(Optional.of(last.status().id()));
    boolean hadJob =
        !(isObject && begun.status() != 202) && !JobRules.await(begun, spec, context).equals(begun);
    if (hadJob
        || begun.status() == 202
        || Answers.text(Answers.json(begun), "metadata.deletionTimestamp").isPresent()) {
      context.await(
          "the object to go",
          () ->
              new Reader(api, spec, context).read(last.status()).isEmpty()
                  ? Optional.of(true)
                  : Optional.empty());
    }
  }
}
