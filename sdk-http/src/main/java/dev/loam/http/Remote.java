package dev.loam.http;

import static java.util.stream.Collectors.joining;

import dev.loam.api.Context;
import dev.loam.api.Operation;
import dev.loam.api.ProviderException;
import dev.loam.api.RetryableException;
import dev.loam.api.model.IgnoreCase;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * One operation's requests for one kind of object. An object is named by {@code values}, which fill
 * its paths and are keyed by their members' Java names.
 */
record Remote(HttpApi api, Endpoints endpoints, Models<?, ?> models, Context context) {
  /** An object's JSON, and the strong ETag of the answer that had it. */
  record Found(JsonNode json, Optional<String> etag) {}

  /** Returns the member that a name in a path stands for. */
  Member member(String variable) {
    return models
        .member(variable)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    endpoints.object.template()
                        + " or one of its endpoints names "
                        + variable
                        + ", which is not a member of the arguments or the results"));
  }

  /** Returns the members that name an object, of which the last names it in its collection. */
  List<Member> naming() {
    return Stream.of(endpoints.object, endpoints.read)
        .flatMap(route -> route.variables().stream())
        .map(this::member)
        .distinct()
        .toList();
  }

  boolean isNamedBy(Map<String, String> values) {
    return naming().stream().allMatch(member -> values.containsKey(member.name()));
  }

  private Optional<String> path(Route route, Map<String, String> values) {
    return route.tryFill(variable -> Optional.ofNullable(values.get(member(variable).name())));
  }

  Request request(Route route, Map<String, String> values) {
    Request request =
        api.request(
            route.method(),
            path(route, values)
                .orElseThrow(
                    () ->
                        new ProviderException(
                            route
                                + " needs "
                                + route.variables().stream()
                                    .filter(name -> !values.containsKey(member(name).name()))
                                    .collect(joining(" and "))
                                + ", which this object does not have")));
    if (!endpoints.single) {
      path(endpoints.list, values).ifPresent(request::inCollection);
    }
    return request;
  }

  Optional<Found> read(Map<String, String> values) throws InterruptedException {
    if (endpoints.readsFromList) {
      Member own = naming().get(naming().size() - 1);
      return inList(values, own).map(item -> new Found(item, Optional.empty()));
    }
    return request(endpoints.read, values)
        .readOnly()
        .find(context)
        .map(
            answer ->
                new Found(
                    object(answer), answer.header("ETag").filter(tag -> tag.startsWith("\""))));
  }

  /** An empty answer only says that the object is there, as for a membership. */
  private JsonNode object(Answer answer) {
    JsonNode object = Keys.at(answer.json(), endpoints.envelope);
    if (!object.isObject() && !answer.text().isBlank()) {
      throw new ProviderException(
          "The answer to "
              + answer.request
              + " has no JSON object"
              + (endpoints.envelope.isEmpty() ? "" : " at " + endpoints.envelope));
    }
    return object;
  }

  /** Returns the listed item that has the same value of one member as {@code values} has. */
  Optional<JsonNode> inList(Map<String, String> values, Member member) throws InterruptedException {
    Optional<String> wanted = Optional.ofNullable(values.get(member.name()));
    if (wanted.isEmpty()) {
      throw new ProviderException(
          "The object cannot be looked for, since it has no " + member.name());
    }
    Set<Boolean> hadIt = new HashSet<>();
    Optional<JsonNode> found =
        request(endpoints.list, values)
            .readOnly()
            .findIn(
                endpoints.paging,
                item -> {
                  Optional<String> given = Keys.text(item.isObject() ? member.in(item) : item, "");
                  hadIt.add(given.isPresent());
                  return member.annotation(IgnoreCase.class).isPresent()
                      ? given.filter(wanted.get()::equalsIgnoreCase).isPresent()
                      : given.equals(wanted);
                },
                context);
    if (hadIt.equals(Set.of(false))) {
      throw new ProviderException(
          "No item of "
              + endpoints.list
              + " has "
              + member.readAt()
              + ", so the object may be any of them");
    }
    return found;
  }

  /**
   * Returns the values that name an object, with those that are still missing taken from its JSON.
   */
  Map<String, String> named(Map<String, String> values, JsonNode object) {
    Map<String, String> all = new HashMap<>(values);
    for (Member member : naming()) {
      Keys.text(object.isContainer() ? member.in(object) : object, "")
          .ifPresent(text -> all.putIfAbsent(member.name(), text));
    }
    return all;
  }

  boolean canLookUp(Map<String, String> values) {
    return isNamedBy(values) || endpoints.unique.isPresent();
  }

  /** Returns the values that name the object which some arguments would make, if it is there. */
  Optional<Map<String, String>> lookUp(Map<String, String> values) throws InterruptedException {
    if (isNamedBy(values)) {
      return read(values).map(any -> values);
    }
    Member unique =
        member(
            endpoints.unique.orElseThrow(
                () ->
                    new IllegalStateException(
                        "objects at "
                            + endpoints.object.template()
                            + " cannot be found by their arguments; name one with Endpoints.unique,"
                            + " or do not implement Findable")));
    return inList(values, unique).map(item -> named(values, item));
  }

  /** Returns the values in a path, if it is one of these objects'. */
  Optional<Map<String, String>> locatedAt(String path) {
    return endpoints
        .object
        .match(path)
        .or(() -> endpoints.read.match(path))
        .map(
            found ->
                found.entrySet().stream()
                    .collect(
                        Collectors.toMap(
                            entry -> member(entry.getKey()).name(), Map.Entry::getValue)));
  }

  /** Waits for the job that an answer has begun. A Location that is the object's own is none. */
  Answer finish(Operation operation, Answer begun) throws Exception {
    boolean leadsToObject =
        !endpoints.jobs.containsKey(operation)
            && Stream.of("Operation-Location", "Azure-AsyncOperation")
                .allMatch(name -> begun.header(name).isEmpty())
            && (begun.status() == 303 || begun.location().flatMap(this::locatedAt).isPresent());
    return leadsToObject ? begun : begun.await(endpoints.jobOf(operation), context);
  }

  /** Only a 204 says for certain that the object is gone. After anything else it must read so. */
  void delete(Route route, Map<String, String> values) throws Exception {
    Optional<Answer> answer;
    try {
      answer = request(route, values).repeatable().find(context);
    } catch (ProviderException refusal) {
      // Some APIs refuse to delete what is gone with another status than 404.
      if (refusal instanceof RetryableException
          || endpoints.single
          || !readsAsGone(values, refusal)) {
        throw refusal;
      }
      return;
    }
    if (answer.isPresent()
        && finish(Operation.DELETE, answer.get()).status() != 204
        && !endpoints.single) {
      if ((answer.get().status() == 303 || answer.get().isPage()) && read(values).isPresent()) {
        throw new ProviderException(answer.get().describe() + ", and the object is still there");
      }
      context.await(
          "the object to go", () -> read(values).isEmpty() ? Optional.of(true) : Optional.empty());
    }
  }

  private boolean readsAsGone(Map<String, String> values, ProviderException refusal)
      throws InterruptedException {
    try {
      return read(values).isEmpty();
    } catch (ProviderException e) {
      refusal.addSuppressed(e);
      return false;
    }
  }
}
