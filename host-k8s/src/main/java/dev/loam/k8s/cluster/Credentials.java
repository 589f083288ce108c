package dev.loam.k8s.cluster;

import dev.loam.engine.diagnostic.Failure;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Keeps the client's credential, and renews it when it is due and after it is refused. While it
 * cannot be renewed, the last one serves until it expires.
 */
final class Credentials implements Interceptor {
  private static final Duration PAUSE = Duration.ofSeconds(2);
  private static final int UNAUTHORIZED = 401;

  private final Supplier<Credential> source;
  private final InstantSource clock;
  private Credential credential;
  private volatile boolean refused;
  private @Nullable Failure failure;
  private Instant pausedUntil = Instant.MIN;

  Credentials(Supplier<Credential> source, InstantSource clock) {
    this.source = source;
    this.clock = clock;
    credential = source.get();
  }

  /**
   * Some updates of Java 17 throw for an answer of 401 that has no WWW-Authenticate header, as the
   * API server's has not.
   */
  static boolean wereRefused(Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(5)
        .anyMatch(
            cause ->
                String.valueOf(cause.getMessage()).contains("WWW-Authenticate header missing"));
  }

  /** Returns the credential to send, or fails if it has expired and there is no other. */
  synchronized Credential current() {
    Instant now = clock.instant();
    if ((refused || now.isAfter(credential.renewAfter())) && now.isAfter(pausedUntil)) {
      renew();
    }
    if (failure != null && clock.instant().isAfter(credential.expires())) {
      throw failure;
    }
    return credential;
  }

  private void renew() {
    try {
      Credential next = source.get();
      if (next.isAnonymous() && !credential.isAnonymous()) {
        throw Failure.of("Cannot renew the cluster's credential", "Its token has been removed.");
      }
      credential = next;
      refused = false;
      failure = null;
    } catch (Failure e) {
      if (failure == null || !Objects.equals(failure.getMessage(), e.getMessage())) {
        LoggerFactory.getLogger(Credentials.class)
            .warn("{} The last credential stays in use until it expires.", e.getMessage());
      }
      failure = e;
      pausedUntil = clock.instant().plus(PAUSE);
    }
  }

  /** Has a refused request sent once more. */
  @Override
  public CompletableFuture<Boolean> afterFailure(
      BasicBuilder request, HttpResponse<?> response, RequestTags tags) {
    if (response.code() == UNAUTHORIZED) {
      refused = true;
    }
    return CompletableFuture.completedFuture(response.code() == UNAUTHORIZED);
  }

  @Override
  public void afterConnectionFailure(HttpRequest request, Throwable thrown) {
    if (wereRefused(thrown)) {
      refused = true;
    }
  }
}
