package dev.loam.samples.rest;

import dev.loam.api.Context;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.Secret;
import dev.loam.http.Answer;
import dev.loam.http.HttpApi;
import dev.loam.samples.rest.RestObject.Status;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Sends a create, and works out which object it has made. */
record Creation(HttpApi api, Spec spec, Context context) {
  Status run() throws Exception {
    Optional<Status> own = spec.ownId().map(id -> at(id, ""));
    boolean overwrites = spec.createMethod() == Spec.Method.PUT && own.isPresent();
    if (overwrites && new Reader(api, spec, context).read(own.get()).isPresent()) {
      throw new RejectedException(
          own.get().location() + " exists, and a PUT would overwrite it. Import it");
    }
    Answer begun =
        api.request(spec.createMethod().name(), overwrites ? own.get().location() : spec.path())
            .json(spec.data().reveal())
            .send(context);
    if (begun.status() == 202 || spec.job().isPresent()) {
      return afterJob(begun);
    }
    Optional<Status> named =
        Answers.createdId(Answers.json(begun), spec)
            .or(spec::ownId)
            .map(id -> at(id, begun.text()))
            .or(() -> located(begun));
    return named.isPresent() ? named.get() : search().orElseThrow(this::unidentified);
  }

  /** A job has an id and a location too, so only what can be read is taken for the object. */
  private Status afterJob(Answer begun) throws Exception {
    Answer ended = Job.await(api, begun, spec, context);
    Value json = Answers.json(ended);
    List<String> sure =
        Stream.of(
                spec.ownId(),
                spec.job().flatMap(Job.Rules::resultKey).flatMap(key -> Answers.text(json, key)),
                ended.location().flatMap(spec::idAt),
                spec.idAt(ended.path()))
            .flatMap(Optional::stream)
            .toList();
    List<String> guesses =
        sure.isEmpty()
            ? Stream.of(json, Answers.json(begun))
                .flatMap(each -> Answers.possibleIds(each, spec))
                .distinct()
                .limit(10)
                .toList()
            : sure;
    if (!sure.isEmpty()) {
      context.checkpoint(at(sure.get(0), ended.text()));
    }
    Callable<Optional<Status>> visible =
        () -> {
          for (String id : guesses) {
            Optional<Reader.Found> found =
                new Reader(api, spec, context)
                    .read(at(id, ""))
                    .filter(each -> !sure.isEmpty() || Answers.matches(each.object(), spec));
            if (found.isPresent()) {
              return Optional.of(at(id, found.get().text()));
            }
          }
          return search();
        };
    boolean mayYetAppear =
        !sure.isEmpty()
            || (ended.equals(begun) && (!guesses.isEmpty() || spec.searchKey().isPresent()));
    return mayYetAppear
        ? context.await("the accepted object to appear", visible)
        : visible.call().orElseThrow(this::unidentified);
  }

  /** A 303 may only lead back to the collection. */
  private Optional<Status> located(Answer answer) {
    return answer
        .location()
        .filter(location -> !location.equals(spec.path()) && location.lastIndexOf('/') > 0)
        .flatMap(
            location ->
                Spec.lastSegment(location)
                    .map(
                        id ->
                            new Status(
                                id,
                                spec.objectPath().isPresent() ? spec.location(id) : location,
                                Secret.of(answer.text()))));
  }

  private Optional<Status> search() throws InterruptedException {
    Optional<String> wanted =
        spec.searchKey().flatMap(key -> Answers.text(Value.fromJava(spec.data().plain()), key));
    return wanted.isEmpty()
        ? Optional.empty()
        : new Reader(api, spec, context)
            .inList(object -> Answers.text(object, spec.searchKey().orElseThrow()).equals(wanted))
            .flatMap(object -> Answers.id(object, spec).map(id -> at(id, object.toString())));
  }

  private Status at(String id, String response) {
    return new Status(id, spec.location(id), Secret.of(response));
  }

  private ProviderException unidentified() {
    return new ProviderException(
            "The server took the object, but gave no id at "
                + spec.idKey()
                + " and no Location that leads to it. Import it, and set id_key, search_key or job")
        .at("id_key");
  }
}
