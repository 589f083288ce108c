package dev.loam.k8s.cluster;

import dev.loam.engine.diagnostic.Failure;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.TokenRefreshInterceptor;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;

/** Makes a client that stays with one cluster, and keeps its credential fresh. */
public final class Connection {
  private Connection() {}

  /** Connects by the current context of a file, or else as {@code kubectl} would without one. */
  public static KubernetesClient open(
      Optional<Path> file, Map<String, String> environment, InstantSource clock) {
    Kubeconfig kubeconfig = Kubeconfig.read(file, environment);
    Config config =
        new Config(kubeconfig.config()) {
          /** The client's own refresh would fall back to another context. */
          @Override
          public Config refresh() {
            try {
              return kubeconfig.again().config();
            } catch (Failure e) {
              return this;
            }
          }
        };
    // A pass that fails is tried again by the scheduler, without holding a thread meanwhile.
    config.setRequestRetryBackoffLimit(3);
    // Over HTTP/2 the API server ends the connection when it refuses a token, and Java's client
    // then loses the answer.
    config.setHttp2Disable(true);
    KubernetesClientBuilder builder = new KubernetesClientBuilder().withConfig(config);
    // The client sends a password, and renews an OIDC token with its issuer.
    if (config.getAuthProvider() != null || config.getPassword() != null) {
      return builder.build();
    }
    Credentials credentials =
        new Credentials(() -> kubeconfig.again().credential(clock.instant()), clock);
    return builder
        .withHttpClientFactory(AuthenticatingClient.factory(credentials))
        .withHttpClientBuilderConsumer(
            http -> http.addOrReplaceInterceptor(TokenRefreshInterceptor.NAME, credentials))
        .build();
  }
}
