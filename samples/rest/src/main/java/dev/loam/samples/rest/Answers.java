package dev.loam.samples.rest;

import dev.loam.http.Answer;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Finds an object in an answer, which may have wrapped it, or put it in a list. */
final class Answers {
  private static final int DEEPEST = 3;
  private static final Set<String> WRAPPERS =
      Set.of("result", "data", "item", "object", "resource");

  private Answers() {}

  /** Returns an answer's JSON, or a null if it has none. */
  static Value json(Answer answer) {
    return answer.json().isContainer() ? answer.as(Value.class) : Value.nullOf(Type.DYNAMIC);
  }

  /** Returns the string, number or bool that some keys with dots between them lead to. */
  static Optional<String> text(Value object, String keys) {
    Value found = object;
    for (String key : keys.split("\\.", -1)) {
      found = step(found, key);
    }
    return found.isNull() || found.hasEntries() || found.hasElements()
        ? Optional.empty()
        : Optional.of(String.valueOf(found.toJava()));
  }

  private static Value step(Value from, String key) {
    boolean indexes =
        from.hasElements()
            && key.matches("\\d{1,9}")
            && Integer.parseInt(key) < from.elements().size();
    return indexes
        ? from.elements().get(Integer.parseInt(key))
        : from.hasEntries() ? from.get(key) : Value.nullOf(Type.DYNAMIC);
  }

  /** Returns an object's id. The first keys of {@code id_key} may be those of an envelope. */
  static Optional<String> idInside(Value object, Spec spec) {
    return Stream.iterate(
            spec.idKey(), keys -> !keys.isEmpty(), keys -> keys.replaceFirst("[^.]*\\.?", ""))
        .flatMap(keys -> text(object, keys).stream())
        .findFirst();
  }

  /**
   * Ids such as {@code ..} would name the collection or its parent, which a delete must never
   * reach.
   */
  static Optional<String> id(Value object, Spec spec) {
    return text(object, spec.idKey()).filter(id -> !id.matches("\\.{0,2}"));
  }

  /** Returns the objects in an answer, outermost first. */
  static List<Value> objects(Value answer) {
    List<Value> found = new ArrayList<>();
    List<Value> level = List.of(answer);
    for (int depth = 0; depth <= DEEPEST; depth++) {
      level.stream().filter(Value::hasEntries).forEach(found::add);
      level =
          level.stream()
              .flatMap(
                  outer ->
                      outer.hasEntries()
                          ? outer.entries().values().stream()
                          : outer.hasElements() ? outer.elements().stream() : Stream.empty())
              .toList();
    }
    return found;
  }

  /** Returns the id of the one object in an answer that is most like what was sent. */
  static Optional<String> createdId(Value answer, Spec spec) {
    if (spec.idKey().contains(".") && id(answer, spec).isPresent()) {
      return id(answer, spec);
    }
    Value sent = Value.fromJava(spec.data().plain());
    List<Value> best =
        best(
            objects(answer).stream().filter(object -> id(object, spec).isPresent()).toList(),
            object -> count(sent, key -> sent.get(key).equals(object.get(key))));
    if (best.contains(answer)) {
      return id(answer, spec);
    }
    // Something else that has an id, such as an owner, must not be taken for the object.
    if (best.size() != 1) {
      return Optional.empty();
    }
    Value object = best.get(0);
    boolean isIt =
        matches(object, spec)
            || answer.hasElements()
            || WRAPPERS.stream().anyMatch(key -> answer.get(key).equals(object));
    return isIt ? id(object, spec) : Optional.empty();
  }

  /**
   * Returns the object in an answer that is about it: the one with its id, or else with most of the
   * tracked keys.
   */
  static Optional<Value> object(Value answer, Spec spec, String id) {
    Value tracked = Value.fromJava(spec.data().reveal());
    List<Value> all = objects(answer);
    List<Value> withId =
        all.stream().filter(object -> idInside(object, spec).equals(Optional.of(id))).toList();
    return best(
            withId.isEmpty() ? all : withId,
            object -> count(tracked, key -> object.get(key).isPresent()))
        .stream()
        .findFirst();
  }

  /** Returns whatever in an answer about a job could be the id of what it has made. */
  static Stream<String> possibleIds(Value answer, Spec spec) {
    return objects(answer).stream()
        .flatMap(
            object ->
                Stream.concat(
                    id(object, spec).stream(),
                    object.entries().keySet().stream()
                        .filter(key -> key.matches("(?i).*(id|location|url|href|link|result)"))
                        .flatMap(key -> text(object, key).stream())))
        .map(text -> text.substring(text.lastIndexOf('/') + 1))
        .filter(id -> !id.matches("\\.{0,2}"));
  }

  /**
   * Returns whether an object has some of the plain values that were sent, and none that differs.
   */
  static boolean matches(Value object, Spec spec) {
    Value sent = Value.fromJava(spec.data().plain());
    long compared = count(sent, key -> text(sent, key).isPresent() && object.get(key).isPresent());
    return compared > 0
        && compared
            == count(
                sent, key -> text(sent, key).isPresent() && sent.get(key).equals(object.get(key)));
  }

  private static long count(Value object, Predicate<String> test) {
    return object.entries().keySet().stream().filter(test).count();
  }

  private static List<Value> best(List<Value> all, ToLongFunction<Value> score) {
    long most = all.stream().mapToLong(score).max().orElse(0);
    return all.stream().filter(each -> score.applyAsLong(each) == most).toList();
  }
}
