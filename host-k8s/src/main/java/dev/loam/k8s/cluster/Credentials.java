package dev.loam.k8s.cluster;

import dev.loam.engine.diagnostic.Failure;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.OAuthTokenProvider;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Gives the client its token, and reads that again each minute and after it is refused. The
 * client's own refresh does not know {@code tokenFile}, and on some updates of Java 17 it never
 * hears of a refusal.
 */
public final class Credentials implements OAuthTokenProvider, Interceptor {
  private static final Duration FRESH = Duration.ofMinutes(1);
  private static final int UNAUTHORIZED = 401;

  private final Supplier<Config> kubeconfig;
  private final InstantSource clock;
  private @Nullable String token;
  private Instant freshUntil;

  /** Takes the client's configuration, and what reads that again. */
  public Credentials(Config first, Supplier<Config> kubeconfig, InstantSource clock) {
    this.kubeconfig = kubeconfig;
    this.clock = clock;
    token = read(first);
    freshUntil = clock.instant().plus(FRESH);
  }

  /**
   * Those updates of Java throw for an answer of 401 that has no WWW-Authenticate header, as the
   * API server's has not.
   */
  static boolean wereRefused(Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(5)
        .anyMatch(
            cause ->
                String.valueOf(cause.getMessage()).contains("WWW-Authenticate header missing"));
  }

  @Override
  public synchronized @Nullable String getToken() {
    if (!clock.instant().isBefore(freshUntil)) {
      freshUntil = clock.instant().plus(FRESH);
      try {
        token = read(kubeconfig.get());
      } catch (Failure e) {
        LoggerFactory.getLogger(Credentials.class)
            .warn("{} The last token stays in use.", e.getMessage());
      }
    }
    return token;
  }

  private static @Nullable String read(Config config) {
    File file = config.getFileWithAuthInfo();
    Optional<Path> tokenFile =
        Stream.ofNullable(file)
            .flatMap(found -> KubeConfigUtils.parseConfig(found).getUsers().stream())
            .filter(
                user -> user.getName().equals(config.getCurrentContext().getContext().getUser()))
            .flatMap(user -> Stream.ofNullable(user.getUser()))
            .flatMap(user -> Stream.ofNullable(user.getTokenFile()))
            .findFirst()
            .map(name -> file.toPath().resolveSibling(name));
    try {
      return tokenFile.isPresent()
          ? Files.readString(tokenFile.get()).strip()
          : config.getOauthToken() != null ? config.getOauthToken() : config.getAutoOAuthToken();
    } catch (IOException e) {
      throw Failure.of(
          "Cannot read the tokenFile " + tokenFile.get(), "It is missing or unreadable.");
    }
  }

  @Override
  public void after(
      HttpRequest request,
      HttpResponse<?> response,
      AsyncBody.Consumer<List<ByteBuffer>> consumer) {
    if (response.code() == UNAUTHORIZED) {
      expire();
    }
  }

  @Override
  public void afterConnectionFailure(HttpRequest request, Throwable failure) {
    if (wereRefused(failure)) {
      expire();
    }
  }

  private synchronized void expire() {
    freshUntil = Instant.MIN;
  }
}
