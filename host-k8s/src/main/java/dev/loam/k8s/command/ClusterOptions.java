package dev.loam.k8s.command;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.k8s.cluster.Credentials;
import dev.loam.launcher.Invocation;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.nio.file.Path;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that says which cluster to use. */
final class ClusterOptions {
  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The kubeconfig file. Default: KUBECONFIG.")
  private @Nullable Path kubeconfig;

  KubernetesClient connect(Invocation invocation) {
    Config config = read(invocation);
    // A pass that fails is tried again by the scheduler, without holding a thread meanwhile.
    config.setRequestRetryBackoffLimit(3);
    // Over HTTP/2 the API server ends the connection when it refuses a token, and Java's client
    // then loses the answer.
    config.setHttp2Disable(true);
    KubernetesClientBuilder builder = new KubernetesClientBuilder().withConfig(config);
    // The client renews an OIDC token with its issuer.
    if (config.getAuthProvider() == null) {
      Credentials credentials = new Credentials(config, () -> read(invocation), Clock.systemUTC());
      config.setOauthTokenProvider(credentials);
      builder.withHttpClientBuilderConsumer(
          http -> http.addOrReplaceInterceptor("loam", credentials));
    }
    return builder.build();
  }

  private Config read(Invocation invocation) {
    Config config;
    try {
      config =
          kubeconfig == null
              ? Config.autoConfigure(null)
              : Config.fromKubeconfig(kubeconfig.toFile());
    } catch (RuntimeException e) {
      // The parser's message may quote a token.
      throw Failure.of(
          "Cannot read the kubeconfig "
              + (kubeconfig != null
                  ? kubeconfig
                  : invocation.environment().getOrDefault("KUBECONFIG", "~/.kube/config")),
          "It is missing or malformed (" + e.getClass().getSimpleName() + ").");
    }
    // With nothing configured the client would try a default host name.
    if (config.getCurrentContext() == null
        && !invocation.environment().containsKey("KUBERNETES_SERVICE_HOST")) {
      throw Failure.of(
          "No cluster", "Set KUBECONFIG or --kubeconfig to a file with a current context.");
    }
    return config;
  }
}
