package dev.loam.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.api.Context;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.RetryableException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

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
  private static final int TRIES = 5;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(200);

  /** For a longer one the host does the waiting, if it may. */
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  private static final Set<Integer> UNAVAILABLE = Set.of(408, 502, 503, 504);

  final HttpApi api;
  final String method;
  final String path;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private Optional<String> body = Optional.empty();
  private boolean reads;
  private boolean repeatable;

  Request(HttpApi api, String method, String path) {
    this.api = api;
    this.method = method;
    this.path = path;
    reads = method.equals("GET") || method.equals("HEAD");
    // RFC 9110 calls the first two idempotent, and a merge patch is too.
    repeatable = reads || List.of("PUT", "DELETE", "PATCH").contains(method);
  }

  /** Sends an object as JSON. A record, a map or a list will do. */
  public Request json(Object object) {
    body = Optional.of(api.json.writeValueAsString(object));
    return this;
  }

  /** Adds a header. A PATCH with another {@code Content-Type} is not taken to be safe to repeat. */
  public Request header(String name, String value) {
    headers.put(name, value);
    repeatable &= !(method.equals("PATCH") && name.equalsIgnoreCase("Content-Type"));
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
    return repeatable();
  }

  /**
   * Returns a successful answer, which is a 2xx or a 303. Other redirects are failures, so that no
   * login follows one.
   */
  public Answer send(Context context) throws InterruptedException {
    return succeeded(exchange(context), context);
  }

  /**
   * Returns a successful answer, or empty if there is no such thing, as {@code read} and {@code
   * delete} need it.
   *
   * <p>A gateway with no route answers 404 too, so a 404 or a 410 counts only if the API is seen to
   * be there: a path above this one answers, or the API's JSON differs in form from what a made-up
   * path gets. Where no path above has ever answered, any JSON counts, as does what a made-up id
   * got while the object was there.
   */
  public Optional<Answer> find(Context context) throws InterruptedException {
    Answer answer = exchange(context);
    Presence presence = new Presence(api, path, context);
    if (answer.isMissing()) {
      if (!presence.isShownBy(answer)) {
        // A mistyped address looks the same, so this fails at once.
        throw failure(
            answer.describe()
                + ", but the API itself does not seem to answer, so the object may still be there."
                + " Check that "
                + api.base
                + " is its address.",
            false,
            Duration.ZERO,
            false,
            context);
      }
      // The gateway may have got its route back just now.
      answer = exchange(context);
    } else if (reads && answer.isSuccess()) {
      presence.learn();
    }
    return answer.isMissing() ? Optional.empty() : Optional.of(succeeded(answer, context));
  }

  private Answer succeeded(Answer answer, Context context) {
    if (answer.isSuccess()) {
      return answer;
    }
    boolean misdirected = answer.status() == 405 || answer.status() / 100 == 3;
    throw failure(
        answer.describe()
            + (misdirected ? ". Check that " + api.base + " is the API's address." : ""),
        isPassing(answer),
        answer.retryAfter(),
        !reads && !madeNothing(answer),
        context);
  }

  private static boolean isPassing(Answer answer) {
    return answer.status() == 429 || UNAVAILABLE.contains(answer.status());
  }

  private static boolean madeNothing(Answer answer) {
    return (answer.status() / 100 == 4 && answer.status() != 408)
        || answer.status() == 307
        || answer.status() == 308;
  }

  private ProviderException failure(
      String message, boolean passing, Duration delay, boolean uncertain, Context context) {
    if (uncertain || api.haveChanged.contains(context)) {
      return new ProviderException(message);
    }
    return passing ? new RetryableException(message).after(delay) : new RejectedException(message);
  }

  /** Returns the last answer, after any repeats. */
  Answer exchange(Context context) throws InterruptedException {
    for (int tries = 1; ; tries++) {
      Duration pause = FIRST_PAUSE.multipliedBy(1L << (tries - 1));
      try {
        Answer answer = once(context);
        if (answer.status() == 401 && tries == 1 && api.oauth.isPresent()) {
          api.oauth.get().expire();
          continue;
        }
        if (!reads && !madeNothing(answer)) {
          api.haveChanged.add(context);
        }
        pause = Collections.max(List.of(pause, answer.retryAfter()));
        if (!isPassing(answer)
            || !(repeatable || madeNothing(answer))
            || !mayWait(tries, pause, context)) {
          return answer;
        }
      } catch (IOException e) {
        Optional<Throwable> unsent = Wire.failureToConnect(e);
        if (unsent.isPresent()) {
          throw failure(
              "Cannot connect to "
                  + api.base
                  + unsent.map(Throwable::getMessage).map(why -> " (" + why + ")").orElse("")
                  + ". Check the address, and that the server is running.",
              false,
              Duration.ZERO,
              false,
              context);
        }
        if (!reads) {
          api.haveChanged.add(context);
        }
        if (!repeatable || !mayWait(tries, pause, context)) {
          throw failure(this + " got no answer (" + e + ")", true, Duration.ZERO, false, context);
        }
      }
      Thread.sleep(pause.toMillis());
    }
  }

  private boolean mayWait(int tries, Duration pause, Context context) {
    return tries < TRIES
        && !context.isCancelled()
        && pause.compareTo(Duration.between(Instant.now(), context.deadline())) < 0
        && (pause.compareTo(LONGEST_PAUSE) <= 0 || api.haveChanged.contains(context));
  }

  Answer once(Context context) throws IOException, InterruptedException {
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.put("Accept", "application/json");
    if (body.isPresent()) {
      all.put(
          "Content-Type",
          method.equals("PATCH") ? "application/merge-patch+json" : "application/json");
      // One key with several requests would have the server take the later ones for repeats.
      all.put(
          "Idempotency-Key",
          UUID.nameUUIDFromBytes((context.idempotencyKey() + this + body.get()).getBytes(UTF_8))
              .toString());
    }
    try {
      if (api.oauth.isPresent()) {
        all.put("Authorization", "Bearer " + api.oauth.get().token(api, context));
      }
    } catch (RejectedException e) {
      throw api.haveChanged.contains(context)
          ? new ProviderException(
              "The API gave no new token, after an earlier request had made a change", e)
          : e;
    }
    all.putAll(api.headers);
    all.putAll(headers);
    Optional.ofNullable(all.get("Authorization"))
        .ifPresent(login -> context.redact(login.substring(login.indexOf(' ') + 1)));
    HttpRequest request;
    try {
      request = Wire.request(method, URI.create(api.base + path), all, body);
    } catch (IllegalArgumentException e) {
      // Its message would quote the header.
      throw failure(
          this + " has a path or a header that HTTP does not allow",
          false,
          Duration.ZERO,
          false,
          context);
    }
    return Wire.send(this, request, context);
  }

  /** Returns its method and its path. */
  @Override
  public String toString() {
    return method + " " + path;
  }
}
