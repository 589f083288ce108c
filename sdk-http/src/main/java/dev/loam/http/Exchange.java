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
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/** Sends a request, repeats it where that is safe, and says what a failure may have changed. */
record Exchange(Request request, Context context) {
  private static final int TRIES = 5;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(200);

  /** For a longer one the host does the waiting, if it may. */
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  private static final Set<Integer> UNAVAILABLE = Set.of(408, 502, 503, 504);

  /** Returns the last answer, after any repeats. */
  Answer run() throws InterruptedException {
    HttpApi api = request.api;
    for (int tries = 1; ; tries++) {
      Duration pause = FIRST_PAUSE.multipliedBy(1L << (tries - 1));
      try {
        Answer answer = once();
        if (answer.status() == 401 && tries == 1 && api.oauth.isPresent()) {
          api.oauth.get().expire();
          continue;
        }
        if (!madeNothing(answer)) {
          noteChange(answer.isSuccess());
        }
        pause = Collections.max(List.of(pause, answer.retryAfter()));
        if (!isPassing(answer)
            || !(request.isRepeatable() || madeNothing(answer))
            || !mayWait(tries, pause)) {
          return answer;
        }
      } catch (Wire.UnreadableAnswer e) {
        noteChange(e.status / 100 == 2);
        throw new ProviderException("The answer to " + request + " " + e.getMessage());
      } catch (IOException e) {
        Optional<Throwable> unsent = Wire.failureToConnect(e);
        if (unsent.isPresent()) {
          throw refused(
              "Cannot connect to "
                  + api.base
                  + unsent.map(Throwable::getMessage).map(why -> " (" + why + ")").orElse("")
                  + ". Check the address, and that the server is running.");
        }
        noteChange(false);
        if (!request.isRepeatable() || !mayWait(tries, pause)) {
          throw passing(
              request
                  + " got no answer ("
                  + Objects.toString(e.getMessage(), e.toString())
                  + ")"
                  + (request.reads
                      ? ""
                      : request.isRepeatable()
                          ? ", so it may have taken effect"
                          : ", so it may have taken effect, and any object that it makes may"
                              + " exist"));
        }
      }
      Thread.sleep(pause.toMillis());
    }
  }

  private void noteChange(boolean accepted) {
    if (!request.reads) {
      request.api.haveChanged.add(context);
      if (accepted) {
        context.requestAccepted();
      } else {
        context.requestUnanswered();
      }
    }
  }

  private boolean hasChanged() {
    return request.api.haveChanged.contains(context);
  }

  /** Returns the exception for an answer that is no success. */
  ProviderException failed(Answer answer) {
    boolean misdirected = answer.status() == 405 || answer.status() / 100 == 3;
    String message =
        answer.describe()
            + (misdirected ? ". Check that " + request.api.base + " is the API's address." : "");
    return isPassing(answer) && !hasChanged()
        ? new RetryableException(message).after(answer.retryAfter())
        : refused(message);
  }

  /** Returns the exception for a request that has itself changed nothing. */
  ProviderException refused(String message) {
    return hasChanged() ? new ProviderException(message) : new RejectedException(message);
  }

  /** Like {@link #refused}, for a problem that should pass. */
  ProviderException passing(String message) {
    return hasChanged() ? new ProviderException(message) : new RetryableException(message);
  }

  private static boolean isPassing(Answer answer) {
    return answer.status() == 429 || UNAVAILABLE.contains(answer.status());
  }

  private static boolean madeNothing(Answer answer) {
    return (answer.status() / 100 == 4 && answer.status() != 408)
        || answer.status() == 307
        || answer.status() == 308;
  }

  private boolean mayWait(int tries, Duration pause) {
    return tries < TRIES
        && !context.isCancelled()
        && pause.compareTo(Duration.between(Instant.now(), context.deadline())) < 0
        && (pause.compareTo(LONGEST_PAUSE) <= 0 || hasChanged());
  }

  Answer once() throws IOException, InterruptedException {
    HttpApi api = request.api;
    if (context.isCancelled()) {
      throw refused(request + " was not sent");
    }
    request.secrets.forEach(context::redact);
    Request addressed = request;
    for (Map.Entry<String, String> parameter : api.query.entrySet()) {
      addressed = addressed.withQuery(parameter.getKey(), parameter.getValue());
    }
    HttpRequest built;
    try {
      built = Wire.request(request.method, URI.create(addressed.url()), headers(), request.body);
    } catch (IllegalArgumentException e) {
      // Its message would quote the header.
      throw refused(request + " has a path or a header that HTTP does not allow");
    }
    return Wire.send(request, built, context);
  }

  private Map<String, String> headers() throws InterruptedException {
    HttpApi api = request.api;
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.put("Accept", "application/json");
    if (request.body.isPresent()) {
      all.put("Content-Type", request.contentType());
      // One key with several requests would have the server take the later ones for repeats.
      all.put(
          "Idempotency-Key",
          UUID.nameUUIDFromBytes(
                  (context.idempotencyKey() + request + request.body.get()).getBytes(UTF_8))
              .toString());
    }
    try {
      if (api.oauth.isPresent()) {
        all.put("Authorization", "Bearer " + api.oauth.get().token(api, context));
      }
    } catch (RejectedException e) {
      throw hasChanged()
          ? new ProviderException(
              "The API gave no new token, after an earlier request had made a change", e)
          : e;
    }
    all.putAll(api.headers);
    all.putAll(request.headers);
    Optional.ofNullable(all.get("Authorization"))
        .ifPresent(login -> context.redact(login.substring(login.indexOf(' ') + 1)));
    return all;
  }
}
