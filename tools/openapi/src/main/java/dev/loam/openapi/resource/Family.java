package dev.loam.openapi.resource;

import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.openapi.config.Entry;
import dev.loam.openapi.document.Endpoint;
import dev.loam.openapi.document.JsonSchema;
import dev.loam.openapi.document.OpenApiDocument;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The endpoints of one kind of object.
 *
 * @param path the path of one object, as the document has it
 * @param create empty for an object that always exists
 * @param read empty if it can be read only from the list
 */
public record Family(
    String path,
    Optional<Endpoint> create,
    Optional<Endpoint> read,
    Optional<Endpoint> update,
    Optional<Endpoint> delete,
    Optional<Endpoint> list) {
  /** An object's endpoints are not enough for a resource. */
  static final class Incomplete extends RuntimeException {
    private static final long serialVersionUID = 1;

    Incomplete(String reason) {
      super(reason);
    }
  }

  /** Finds the endpoints of the objects at a path, where the author's entry does not name them. */
  static Family of(OpenApiDocument document, String given, Entry entry) {
    String path = document.at(given).get(0).path();
    boolean single = isSingle(path);
    Function<String, Optional<Endpoint>> inCollection =
        method ->
            collections(path).flatMap(each -> document.find(each, method).stream()).findFirst();
    Optional<Endpoint> read =
        choose(document, entry, "read", path, () -> document.find(path, "GET"));
    Optional<Endpoint> create =
        choose(
            document,
            entry,
            "create",
            path,
            () ->
                single
                    ? Optional.empty()
                    : creator(document, path, inCollection.apply("POST"), read));
    Optional<Endpoint> update =
        choose(
            document,
            entry,
            "update",
            path,
            () ->
                Stream.of("PATCH", "PUT", "POST")
                    .flatMap(method -> document.find(path, method).stream())
                    .filter(
                        endpoint ->
                            endpoint
                                .body()
                                .filter(
                                    body ->
                                        body.isJson()
                                            && (!body.schema().fields().properties().isEmpty()
                                                || (isJsonPatch(endpoint)
                                                    && !document.find(path, "PUT").isPresent())))
                                .isPresent())
                    .filter(
                        endpoint ->
                            !endpoint.method().equals("POST")
                                || single
                                || create.equals(Optional.of(endpoint))
                                || sharesFields(endpoint, create))
                    .findFirst());
    Optional<Endpoint> list =
        choose(
            document,
            entry,
            "list",
            path,
            () ->
                single
                    ? Optional.empty()
                    : inCollection
                        .apply("GET")
                        .or(
                            () ->
                                create
                                    .filter(endpoint -> isSingle(endpoint.path()))
                                    .flatMap(endpoint -> document.find(endpoint.path(), "GET")))
                        .filter(Listing::mayBeOne));
    Family family =
        new Family(
            path,
            create,
            read,
            update,
            choose(
                document,
                entry,
                "delete",
                path,
                () -> single ? Optional.empty() : document.find(path, "DELETE")),
            list);
    family.checkComplete(entry);
    return family;
  }

  private void checkComplete(Entry entry) {
    if (create.isEmpty() && !isSingle(path)) {
      throw new Incomplete("nothing creates it");
    }
    if (create.isEmpty() && update.isEmpty()) {
      throw new Incomplete("nothing sets it with a JSON object");
    }
    if (create.isPresent() && delete.isEmpty() && entry.get("delete").isEmpty()) {
      throw new Incomplete("nothing deletes it");
    }
    if (read.isEmpty() && (list.isEmpty() || Endpoint.variables(path).isEmpty())) {
      throw new Incomplete("nothing reads or lists it");
    }
    Optional<Endpoint.Body> body = create.flatMap(Endpoint::body);
    if (body.filter(each -> !each.isJson()).isPresent()) {
      throw new Incomplete("it is created from " + body.get().type() + ", and not from JSON");
    }
    if (body.filter(
            each ->
                (each.schema().isScalar() && !isOpaque(each.schema()))
                    || each.schema().kind() == JsonSchema.Kind.ARRAY)
        .isPresent()) {
      throw new Incomplete("it is not created from a JSON object");
    }
    if (read.flatMap(Endpoint::response)
        .filter(answer -> answer.isScalar() || answer.kind() == JsonSchema.Kind.ARRAY)
        .isPresent()) {
      throw new Incomplete("it is not read as a JSON object");
    }
  }

  /** Returns whether a body's schema says nothing, as when a server takes it as a stream. */
  static boolean isOpaque(JsonSchema body) {
    return body.kind() == JsonSchema.Kind.ANY || body.text("format").equals(Optional.of("binary"));
  }

  static boolean isJsonPatch(Endpoint update) {
    return update.body().filter(body -> body.type().contains("json-patch")).isPresent();
  }

  /** Returns whether a path names no object by a parameter at its end. */
  public static boolean isSingle(String path) {
    return !Endpoint.shape(path).matches(".*\\{}[^/]*");
  }

  /** Returns the paths that a collection may have. Some APIs put a suffix after an id. */
  private static Stream<String> collections(String path) {
    String parent = path.replaceFirst("/[^/]+/?$", "");
    String suffix = path.replaceFirst(".*}", "");
    return Stream.of(parent + suffix, parent).filter(each -> !each.isEmpty());
  }

  /** Returns the last segment of a path that is no parameter. */
  static String collectionName(String path) {
    List<String> words = words(path);
    return words.isEmpty() ? "object" : words.get(words.size() - 1);
  }

  /** Returns the segments of a path that name collections. */
  static List<String> words(String path) {
    return Stream.of(Endpoint.shape(path).split("/"))
        .filter(
            segment ->
                !segment.isEmpty()
                    && !segment.contains("{")
                    && !segment.matches("(?i)api|apis|rest|v\\d.*|\\d.*|-|id|name|by.?(id|name)"))
        .map(segment -> Words.snake(segment.replaceFirst("\\.json$", "")))
        .toList();
  }

  private static Optional<Endpoint> creator(
      OpenApiDocument document, String path, Optional<Endpoint> posted, Optional<Endpoint> read) {
    // Beside a PUT, a POST at the object's own path is no update.
    return document
        .find(path, "POST")
        .filter(
            post ->
                post.body().isPresent()
                    && document.find(path, "PUT").isPresent()
                    && posted
                        .filter(
                            other ->
                                other
                                    .response()
                                    .flatMap(JsonSchema::name)
                                    .equals(
                                        read.flatMap(Endpoint::response).flatMap(JsonSchema::name)))
                        .isEmpty()
                    && sharesFields(post, document.find(path, "PUT")))
        .or(() -> posted.filter(endpoint -> isSingle(endpoint.path())))
        .or(() -> document.find(path, "POST").filter(endpoint -> endpoint.body().isPresent()))
        .or(() -> elsewhere(document, path, read))
        .or(() -> document.find(path, "PUT", "POST"));
  }

  /** Objects may be created under a parent, and then be read without it. */
  private static Optional<Endpoint> elsewhere(
      OpenApiDocument document, String path, Optional<Endpoint> read) {
    Optional<String> type = read.flatMap(Endpoint::response).flatMap(JsonSchema::name);
    // An object with a PUT and no body is a link between two others.
    if (type.isEmpty()
        || document.find(path, "PUT").filter(put -> put.body().isEmpty()).isPresent()
        || !Endpoint.shape(path).matches(".*/[^/{]+(/\\{})+")) {
      return Optional.empty();
    }
    String collection = collectionName(path);
    return document.paths().stream()
        .filter(
            other ->
                isSingle(other)
                    && Endpoint.shape(other)
                        .toLowerCase(Locale.ROOT)
                        .replace('-', '_')
                        .endsWith("/" + collection))
        .flatMap(other -> document.find(other, "POST").stream())
        .filter(
            post -> !post.isDeprecated() && post.response().flatMap(JsonSchema::name).equals(type))
        .min(
            Comparator.comparing((Endpoint post) -> document.find(post.path(), "GET").isEmpty())
                .thenComparing(post -> Endpoint.variables(post.path()).isEmpty()));
  }

  private static boolean sharesFields(Endpoint post, Optional<Endpoint> create) {
    Set<String> own = post.body().orElseThrow().schema().fields().properties().keySet();
    return create
        .flatMap(Endpoint::body)
        .filter(body -> !Collections.disjoint(own, body.schema().fields().properties().keySet()))
        .isPresent();
  }

  private static Optional<Endpoint> choose(
      OpenApiDocument document,
      Entry entry,
      String role,
      String path,
      Supplier<Optional<Endpoint>> usual) {
    Optional<String> named = entry.text(role);
    if (named.isEmpty()) {
      return usual.get();
    }
    if (named.get().equals(role.equals("read") ? "list" : "none")) {
      return Optional.empty();
    }
    String[] parts = named.get().strip().split("\\s+", 2);
    String where = parts.length == 2 ? parts[1] : path;
    return Optional.of(
        document
            .find(where, parts[0].toUpperCase(Locale.ROOT))
            .orElseThrow(
                () ->
                    entry.mistake(
                        role,
                        "the document has no "
                            + named.get()
                            + ". Write a method and a path, such as GET /users/{id}."
                            + Suggestion.among(document.paths(), where))));
  }

  /** Returns all its endpoints. */
  Stream<Endpoint> endpoints() {
    return Stream.of(create, read, update, delete, list).flatMap(Optional::stream);
  }
}
