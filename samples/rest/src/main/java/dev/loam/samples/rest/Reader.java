package dev.loam.samples.rest;

import dev.loam.api.Context;
import dev.loam.api.ProviderException;
import dev.loam.http.HttpApi;
import dev.loam.http.Paging;
import dev.loam.http.Request;
import dev.loam.schema.Value;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads an object from its own path, or from a list. */
record Reader(HttpApi api, Spec spec, Context context) {
  /** The object, and the text that it was in. */
  record Found(Value object, String text) {}

  Optional<Found> read(RestObject.Status status) throws InterruptedException {
    if (listPath().isPresent()) {
      Set<Boolean> hadId = new HashSet<>();
      Optional<Value> listed =
          inList(
              object -> {
                Optional<String> id = Answers.idInside(object, spec);
                hadId.add(id.isPresent());
                return id.equals(Optional.of(status.id()));
              });
      if (hadId.equals(Set.of(false))) {
        throw new ProviderException(
                "No item of "
                    + listPath().get()
                    + " has "
                    + spec.idKey()
                    + ", so the object may be any of them")
            .at("id_key");
      }
      return listed.map(object -> new Found(object, object.toString()));
    }
    return request(status.path(spec.read().flatMap(Spec.Route::path)))
        .inCollection(spec.path())
        .find(context)
        .map(
            answer ->
                new Found(
                    Answers.object(Answers.json(answer), spec, status.id())
                        .orElseThrow(
                            () ->
                                new ProviderException(
                                    "The answer for " + status.location() + " has no JSON object")),
                    answer.text()));
  }

  private Optional<String> listPath() {
    return spec.read().flatMap(Spec.Route::path).filter(path -> !path.contains("{id}"));
  }

  private Request request(String path) {
    return api.request(spec.read().flatMap(Spec.Route::method).orElse(Spec.Method.GET).name(), path)
        .readOnly();
  }

  /**
   * Returns the one element of the list that passes a test. It is empty only if the whole list has
   * been seen.
   */
  Optional<Value> inList(Predicate<Value> test) throws InterruptedException {
    return list().findIn(paging(), item -> test.test(value(item)), context).map(Reader::value);
  }

  /** Returns whether the collection is known to have no object at all. */
  boolean isListEmpty() throws InterruptedException {
    return list().list(paging(), JsonNode.class, context).findAny().isEmpty();
  }

  private Request list() {
    return listPath().map(this::request).orElseGet(() -> api.get(spec.path()));
  }

  private Paging paging() {
    return spec.paging().map(PagingRules::paging).orElseGet(Paging::byLink);
  }

  private static Value value(JsonNode item) {
    return Value.fromJava(JsonMapper.shared().treeToValue(item, Object.class));
  }
}
