package dev.loam.samples.rest;

import dev.loam.api.Context;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.Secret;
import dev.loam.http.Answer;
import dev.loam.http.HttpApi;
import dev.loam.http.Job;
import dev.loam.samples.rest.RestObject.Status;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Sends a create, and works out which object it has made. */
record Creation(HttpApi api, Spec spec, Context context) {
  private static final int LONGEST_ERROR = 4000;

  Status run() throws Exception {
    boolean puts = spec.createMethod() == Spec.Method.PUT;
    if (puts
        && spec.ownId().isEmpty()
        && Answers.text(Value.fromJava(spec.data().plain()), spec.idKey()).isPresent()) {
      throw new RejectedException(
              "The id in data is empty, . or .., so a PUT would reach the collection or its parent")
          .at("data");
    }
    Optional<Status> own = spec.ownId().map(id -> at(id, ""));
    boolean overwrites = puts && own.isPresent();
    if (overwrites && new Reader(api, spec, context).read(own.get()).isPresent()) {
      throw new RejectedException(
          own.get().location() + " exists, and a PUT would overwrite it. Import it");
    }
    Answer begun =
        api.request(spec.createMethod().name(), overwrites ? own.get().location() : spec.path())
            .json(spec.data().reveal())
            .allow(500)
            .send(context);
    if (begun.status() == 500) {
      throw afterFailure(
          new ProviderException(
              "The create at "
                  + begun.path()
                  + " got HTTP 500 "
                  + (begun.json().isContainer() && begun.text().length() < LONGEST_ERROR
                      ? begun.text()
                      : "")));
    }
    Answer ended;
    try {
      ended = JobRules.await(begun, spec, context);
    } catch (Job.FailedException e) {
      throw afterFailure(e);
    }
    if (begun.status() == 202 || spec.job().isPresent() || !ended.equals(begun)) {
      return afterJob(begun, ended);
    }
    Optional<Status> named =
        Answers.createdId(Answers.json(begun), spec)
            .or(spec::ownId)
            .map(id -> at(id, begun.text()))
            .or(() -> located(begun));
    return named.isPresent() ? named.get() : search().orElseThrow(this::unidentified);
  }

  /**
   * The server has said that it failed, which is a rejection if the object is seen not to be there.
   */
  private ProviderException afterFailure(ProviderException failure) throws InterruptedException {
    Reader reader = new Reader(api, spec, context);
    try {
      boolean absent =
          spec.ownId().isPresent()
              ? reader.read(at(spec.ownId().get(), "")).isEmpty()
              : wanted().isPresent() ? search().isEmpty() : reader.isListEmpty();
      return absent ? new RejectedException(String.valueOf(failure.getMessage())) : failure;
    } catch (ProviderException e) {
      failure.addSuppressed(e);
      return failure;
    }
  }

  private Optional<String> wanted() {
    return spec.searchKey().flatMap(key -> Answers.text(Value.fromJava(spec.data().plain()), key));
  }

  /** A job has an id and a location too, so only what can be read is taken for the object. */
  private Status afterJob(Answer begun, Answer ended) throws Exception {
    Value json = Answers.json(ended);
    List<String> sure =
        Stream.of(
                spec.ownId(),
                spec.job().flatMap(JobRules::resultKey).flatMap(key -> Answers.text(json, key)),
                ended.location().flatMap(spec::idAt),
                spec.idAt(ended.path()),
                begun.location().flatMap(spec::idAt))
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
        .filter(
            location ->
                !Paths.inside(location).equals(Paths.inside(spec.path()))
                    && !Paths.collection(location).isEmpty())
        .filter(location -> answer.status() != 303 || spec.idAt(location).isPresent())
        .flatMap(
            location ->
                Paths.lastSegment(location)
                    .map(
                        id ->
                            new Status(
                                id,
                                spec.objectPath().isPresent() ? spec.location(id) : location,
                                Secret.of(answer.text()))));
  }

  private Optional<Status> search() throws InterruptedException {
    Optional<String> wanted = wanted();
    return wanted.isEmpty()
        ? Optional.empty()
        : new Reader(api, spec, context)
            .inList(object -> Answers.text(object, spec.searchKey().orElseThrow()).equals(wanted))
            .flatMap(object -> Answers.idInside(object, spec).map(id -> at(id, object.toString())));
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
