package dev.loam.http;

import static java.util.stream.Collectors.joining;

import dev.loam.api.Context;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.RetryableException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A request that is yet to be sent. One that is safe to repeat is tried up to five times. What it
 * throws says what may have happened:
 *
 * <ul>
 *   <li>{@link RejectedException}, if the operation has changed nothing: no connection, or a 4xx
 *       other than 408.
 *   <li>{@link RetryableException}, for the same if it should pass: a 429, or a read that finds the
 *       API unavailable.
 *   <li>{@link ProviderException}, if the outcome is unknown, or an earlier request of the
 *       operation has made a change.
 * </ul>
 */
public final class Request {
  private static final String MERGE_PATCH = "application/merge-patch+json";

  final HttpApi api;
  final String method;

  /** Its path from the server's root, with any query. */
  final String target;

  final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  final Set<String> secrets = new HashSet<>();
  final Set<Integer> allowed = new HashSet<>();
  final List<String> collections = new ArrayList<>();
  Optional<String> body = Optional.empty();
  Optional<Duration> timeout = Optional.empty();
  boolean reads;
  private boolean repeatable;

  Request(HttpApi api, String method, String target) {
    this.api = api;
    this.method = method;
    this.target = target;
    reads = method.equals("GET") || method.equals("HEAD");
  }

  /** Starts a request to the API's own server, whichever host a URL names. */
  static Request at(HttpApi api, String method, URI url) {
    return new Request(
        api, method, url.getRawPath() + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery()));
  }

  /**
   * Sends an object as JSON: a model, a map, a list, or anything else that Jackson writes. A {@code
   * Secret} and a {@code WriteOnly} are sent as their values. An empty {@code Optional} is null,
   * and a {@code WriteOnly} with no value is left out.
   */
  public Request json(Object object) {
    body = Optional.of(ModelJson.write(api.json, object, secrets::add));
    return this;
  }

  /** Adds a header. */
  public Request header(String name, String value) {
    headers.put(name, value);
    return this;
  }

  /** Says that sending it twice does no more than sending it once, whatever its method. */
  public Request repeatable() {
    repeatable = true;
    return this;
  }

  /** Says that it changes nothing, whatever its method. */
  public Request readOnly() {
    reads = true;
    return this;
  }

  /** Limits each try, in place of {@link HttpApi.Builder#timeout}. */
  public Request timeout(Duration limit) {
    timeout = Optional.of(limit);
    return this;
  }

  /** Has answers with some other statuses returned like a success, for the caller to judge. */
  public Request allow(int... statuses) {
    IntStream.of(statuses).forEach(allowed::add);
    return this;
  }

  /**
   * Names the object's collection, where that is not a parent path, as evidence for {@link #find}.
   */
  public Request inCollection(String path) {
    collections.add(HttpApi.path(path));
    return this;
  }

  /**
   * Returns a successful answer, which is a 2xx, or a 303 for a change. Other redirects are
   * failures, so that no login follows one. A DELETE that gets a 303 or a web page succeeds only if
   * the object then reads as gone.
   */
  public Answer send(Context context) throws InterruptedException {
    Exchange exchange = new Exchange(this, context);
    return succeeded(exchange, exchange.run(), context);
  }

  /**
   * Returns a successful answer, or empty if there is no such thing, as {@code read} and {@code
   * delete} need it.
   *
   * <p>A gateway with no route answers 404 too, so a 404 or a 410 counts only if the API is seen to
   * be there: its {@linkplain HttpApi.Builder#healthPath health path} or a parent path answers, or
   * the 404's JSON has other keys than that for a made-up path below this one.
   */
  public Optional<Answer> find(Context context) throws InterruptedException {
    Exchange exchange = new Exchange(this, context);
    Answer answer = exchange.run();
    if (answer.isMissing()) {
      if (!new Presence(this, context).isShownBy(answer)) {
        // A mistyped address looks the same, so this fails at once.
        throw exchange.refused(
            answer.describe()
                + ", but the API itself does not seem to answer, so the object may still be there."
                + " Check that "
                + api.base
                + " is its address"
                + api.healthPath
                    .map(path -> ", and that its health path " + path + " works.")
                    .orElse(
                        ". If it is, set a health path (health_path, or healthPath in Java): one"
                            + " that always answers."));
      }
      // The gateway may have got its route back just now.
      answer = exchange.run();
    }
    return answer.isMissing()
        ? Optional.empty()
        : Optional.of(succeeded(exchange, answer, context));
  }

  /**
   * Returns a list's items, and asks for each page when the stream reaches it. A 404 is an empty
   * list on the same evidence as in {@link #find}.
   *
   * @throws ProviderException from the stream, at the end of a list that may have more
   */
  public <T> Stream<T> list(Paging paging, Class<T> type, Context context)
      throws InterruptedException {
    return new Listing(this, paging, context)
        .items()
        .map(item -> ModelJson.read(api.json, item, type, "An item of " + this));
  }

  /**
   * Returns the one item of a list that passes a test, or empty if the whole list has been seen and
   * has none.
   *
   * @throws ProviderException if there are several, or none in a list that may have more
   */
  public Optional<JsonNode> findIn(Paging paging, Predicate<JsonNode> test, Context context)
      throws InterruptedException {
    return Listing.only(this, paging, test, context);
  }

  private Answer succeeded(Exchange exchange, Answer answer, Context context)
      throws InterruptedException {
    if (!answer.isSuccess() && !allowed.contains(answer.status())) {
      throw exchange.failed(answer);
    }
    if (method.equals("DELETE") && (answer.status() == 303 || answer.isPage())) {
      Request read = new Request(api, "GET", target);
      read.collections.addAll(collections);
      if (read.find(context).isPresent()) {
        throw new ProviderException(
            answer.describe() + ", and the object is still there. Check the provider's login.");
      }
    }
    return answer;
  }

  /** RFC 9110 calls PUT and DELETE idempotent, and a merge patch is too. */
  boolean isRepeatable() {
    return reads
        || repeatable
        || method.equals("PUT")
        || method.equals("DELETE")
        || (method.equals("PATCH") && contentType().startsWith(MERGE_PATCH));
  }

  String contentType() {
    return headers.getOrDefault(
        "Content-Type",
        api.headers.getOrDefault(
            "Content-Type", method.equals("PATCH") ? MERGE_PATCH : "application/json"));
  }

  /** Returns this request with a parameter of its query set. */
  Request withQuery(String name, String value) {
    String[] parts = target.split("\\?", 2);
    String start = HttpApi.escape(name) + "=";
    Stream<String> others =
        Stream.of(parts)
            .skip(1)
            .flatMap(query -> Stream.of(query.split("&")))
            .filter(each -> !each.startsWith(start) && !each.startsWith(name + "="));
    return movedTo(
        new Request(
            api,
            method,
            parts[0]
                + Stream.concat(others, Stream.of(start + HttpApi.escape(value)))
                    .collect(joining("&", "?", ""))));
  }

  /** Returns this request with another's target. */
  Request movedTo(Request other) {
    Request moved = new Request(api, method, other.target);
    moved.headers.putAll(headers);
    moved.secrets.addAll(secrets);
    moved.body = body;
    moved.timeout = timeout;
    moved.reads = reads;
    return moved;
  }

  String url() {
    return api.base.getScheme() + "://" + api.base.getRawAuthority() + target;
  }

  /** Returns its path after the API's base, or from the server's root if it is outside that. */
  String path() {
    String base = api.base.getRawPath();
    return target.startsWith(base + "/") ? target.substring(base.length()) : target;
  }

  /** Returns its method and its path. */
  @Override
  public String toString() {
    return method + " " + path();
  }
}
