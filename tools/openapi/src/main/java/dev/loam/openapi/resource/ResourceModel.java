package dev.loam.openapi.resource;

import static java.util.Objects.requireNonNull;

import dev.loam.openapi.config.Entry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that is known of one resource.
 *
 * @param object the path of one object
 * @param calls its endpoints by their roles: create, read, update, delete and list
 * @param settings the further methods of {@code Endpoints} to call, each with one text
 * @param notes the guesses that an author should check
 */
public record ResourceModel(
    String name,
    Entry entry,
    String description,
    List<Field> fields,
    Call object,
    Map<String, Call> calls,
    Optional<Listing> paging,
    Optional<Field> unique,
    Optional<String> send,
    Clearing clearing,
    Map<String, String> requestEnvelopes,
    Map<String, String> settings,
    List<String> notes) {

  /** Returns whether its object always exists. */
  public boolean isSingle() {
    return !calls.containsKey("create");
  }

  /** Returns the fields that name an object. */
  public List<Field> naming() {
    return Stream.concat(
            Stream.of(object), Stream.ofNullable(calls.getOrDefault("read", calls.get("list"))))
        .flatMap(call -> call.fields().stream().filter(field -> field.inPath))
        .distinct()
        .toList();
  }

  /** Returns the fields that name a list. */
  public List<Field> parents() {
    return Stream.ofNullable(calls.get("list"))
        .flatMap(call -> call.variables().values().stream())
        .distinct()
        .toList();
  }

  /** Returns whether an object can be found from its arguments. */
  public boolean isFindable() {
    return !isSingle() && (unique.isPresent() || naming().stream().noneMatch(Field::isResult));
  }

  /** Returns whether an update is the object as it is read, with the changes. */
  public boolean merges() {
    return send.map("MERGED"::equals)
        .orElse(
            calls.containsKey("update")
                && requireNonNull(calls.get("update")).method().equals("PUT"));
  }
}
