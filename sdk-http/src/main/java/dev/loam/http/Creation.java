package dev.loam.http;

import static java.util.stream.Collectors.joining;

import dev.loam.api.Operation;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Sends one create, and works out which object it has made.
 *
 * @param given the values of its arguments
 * @param checkpoint hears of the object as soon as it is known
 */
record Creation(Remote remote, Map<String, String> given, Consumer<Creation.Made> checkpoint) {
  /**
   * A new object.
   *
   * @param json what the create's answer said of it, which may be nothing
   */
  record Made(Map<String, String> values, JsonNode json) {}

  private static final JsonNode NOTHING = MissingNode.getInstance();

  /** How long a list may lag behind a create that is done. */
  private static final Duration LAG = Duration.ofSeconds(30);

  Made run(Optional<JsonNode> body) throws Exception {
    // A PUT would overwrite the other object, and a lost answer would have it taken for ours.
    if (remote.canLookUp(given) && remote.lookUp(given).isPresent()) {
      throw new RejectedException("It exists already. Import it, or choose another name");
    }
    Request request = remote.request(remote.endpoints().create, given);
    body.ifPresent(request::json);
    Answer begun;
    try {
      begun = request.send(remote.context());
      if (begun.isPage()
          || (begun.status() == 303 && begun.location().flatMap(this::locatedAt).isEmpty())) {
        throw new ProviderException(
            begun.describe() + ", which does not say that it has made the object");
      }
    } catch (RejectedException e) {
      throw e;
    } catch (ProviderException unknown) {
      Made found = lookUpAfter(unknown).orElseThrow(() -> unknown);
      // Nothing says whether a job is still at work on it.
      if (remote.endpoints().jobs.containsKey(Operation.CREATE)) {
        checkpoint.accept(found);
        throw unknown;
      }
      return found;
    }
    Optional<Made> early =
        Optional.of(given)
            .filter(remote::isNamedBy)
            .or(() -> begun.location().flatMap(this::locatedAt))
            .map(values -> new Made(values, NOTHING));
    Answer ended;
    try {
      ended = remote.finish(Operation.CREATE, begun);
    } catch (Job.FailedException failure) {
      throw afterFailedJob(failure, early);
    }
    boolean atOnce = ended.equals(begun) && begun.status() != 202;
    Optional<Made> made =
        atOnce ? answered(begun).or(() -> early) : early.or(() -> afterJob(ended));
    if (atOnce && made.isPresent()) {
      return made.get();
    }
    if (made.isEmpty() && !remote.canLookUp(given)) {
      made = echoed(begun, ended);
    }
    return appeared(made, atOnce ? Instant.now().plus(LAG) : Instant.MAX);
  }

  private Optional<Made> lookUpAfter(ProviderException failure) throws InterruptedException {
    try {
      return remote.canLookUp(given)
          ? remote.lookUp(given).map(values -> new Made(values, NOTHING))
          : Optional.empty();
    } catch (ProviderException e) {
      failure.addSuppressed(e);
      return Optional.empty();
    }
  }

  /** A job that has failed may have left its object behind. */
  private ProviderException afterFailedJob(Job.FailedException failure, Optional<Made> known)
      throws InterruptedException {
    if (known.isEmpty() && !remote.canLookUp(given)) {
      return failure;
    }
    Optional<Map<String, String>> left = remote.lookUp(known.map(Made::values).orElse(given));
    left.ifPresent(values -> checkpoint.accept(new Made(values, NOTHING)));
    return left.isPresent() ? failure : new RejectedException(String.valueOf(failure.getMessage()));
  }

  private Optional<Made> answered(Answer answer) {
    Optional<String> idAt = remote.endpoints().idAt;
    JsonNode object = Keys.at(answer.json(), remote.endpoints().envelope);
    Map<String, String> values =
        idAt.isPresent()
            ? remote.named(given, Keys.at(answer.json(), idAt.get()))
            : remote.named(given, object);
    return Optional.of(new Made(values, object.isObject() ? object : NOTHING))
        .filter(made -> remote.isNamedBy(values));
  }

  /** A job has an id too, so its own JSON is not taken for the object. */
  private Optional<Made> afterJob(Answer ended) {
    if (remote.endpoints().idAt.isPresent()) {
      return answered(ended).map(made -> new Made(made.values(), NOTHING));
    }
    // Microsoft's guidelines have the result at resourceLocation, and Google's in response.
    return Stream.of(
            Optional.of(ended.path()),
            ended.location(),
            Keys.text(ended.json(), "resourceLocation").flatMap(ended::pathOf))
        .flatMap(path -> path.flatMap(this::locatedAt).stream())
        .map(values -> new Made(values, NOTHING))
        .findFirst()
        .or(
            () ->
                Optional.of(ended.json().path("response"))
                    .filter(JsonNode::isObject)
                    .map(object -> new Made(remote.named(given, object), object))
                    .filter(made -> remote.isNamedBy(made.values())));
  }

  /** An answer that names no job and repeats the arguments is the object, though not yet there. */
  private Optional<Made> echoed(Answer begun, Answer ended) {
    return Optional.of(begun)
        .filter(ended::equals)
        .flatMap(this::answered)
        .filter(made -> repeatsArguments(made.json()));
  }

  private boolean repeatsArguments(JsonNode object) {
    Set<Boolean> agreements =
        remote.models().arguments.stream()
            .filter(member -> given.containsKey(member.name()) && !Member.isSecret(member.type()))
            .flatMap(
                member ->
                    Keys.text(member.in(object), "")
                        .map(text -> text.equals(given.get(member.name())))
                        .stream())
            .collect(Collectors.toSet());
    return agreements.equals(Set.of(true));
  }

  private Optional<Map<String, String>> locatedAt(String path) {
    return remote
        .locatedAt(path)
        .map(
            located -> {
              Map<String, String> values = new HashMap<>(located);
              values.putAll(given);
              return values;
            });
  }

  private Made appeared(Optional<Made> known, Instant latest) throws Exception {
    if (known.isEmpty() && !remote.canLookUp(given)) {
      throw new ProviderException(
          "The server took the object, but its answer has no "
              + remote.naming().stream()
                  .filter(member -> !given.containsKey(member.name()))
                  .map(member -> remote.endpoints().idAt.orElse(member.readAt()))
                  .collect(joining(" and "))
              + " and no Location that leads to it. The provider must say where the id is, or name"
              + " a unique argument");
    }
    Map<String, String> values = known.map(Made::values).orElse(given);
    return new Made(
        remote
            .context()
            .await(
                "the accepted object to appear",
                () -> {
                  if (Instant.now().isAfter(latest)) {
                    throw new ProviderException(
                        "The server took the object, but gave no id, and its list does not have"
                            + " it");
                  }
                  return remote.lookUp(values);
                }),
        known.map(Made::json).orElse(NOTHING));
  }
}
