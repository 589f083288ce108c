package dev.loam.samples.rest;

import dev.loam.api.Context;
import dev.loam.api.ProviderException;
import dev.loam.http.Answer;
import dev.loam.http.HttpApi;
import dev.loam.http.Request;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads an object from its own path, or from a list. */
record Reader(HttpApi api, Spec spec, Context context) {
  private static final List<String> MORE_PAGES =
      List.of(
          "next",
          "next_page",
          "nextPageToken",
          "next_cursor",
          "has_more",
          "links.next",
          "metadata.continue");

  /** The object, and the text that it was in. */
  record Found(Value object, String text) {}

  Optional<Found> read(RestObject.Status status) throws InterruptedException {
    if (listPath().isPresent()) {
      return inList(object -> Answers.id(object, spec).equals(Optional.of(status.id())))
          .map(object -> new Found(object, object.toString()));
    }
    return request(status.path(spec.read().flatMap(Spec.Route::path)))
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
    String first = listPath().orElse(spec.path());
    List<Value> found = new ArrayList<>();
    for (Optional<String> path = Optional.of(first); path.isPresent(); ) {
      Answer page =
          (listPath().isPresent() ? request(path.get()) : api.get(path.get())).send(context);
      Value json = Answers.json(page);
      Answers.listed(json)
          .orElseThrow(() -> new ProviderException("The answer for " + first + " has no list"))
          .stream()
          .filter(test)
          .forEach(found::add);
      path = page.nextPage();
      if (path.isEmpty()
          && found.isEmpty()
          && MORE_PAGES.stream()
              .anyMatch(
                  key ->
                      Answers.text(json, key)
                          .filter(more -> !more.matches("|false"))
                          .isPresent())) {
        throw new ProviderException(
            "The list at "
                + first
                + " has more pages, and no Link header leads to them. Add a query that finds the"
                + " object");
      }
    }
    if (found.size() > 1) {
      throw new ProviderException(
          "The list at " + first + " has " + found.size() + " objects that could be this one");
    }
    return found.stream().findFirst();
  }
}
