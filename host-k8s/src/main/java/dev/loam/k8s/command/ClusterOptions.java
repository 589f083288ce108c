package dev.loam.k8s.command;

import dev.loam.k8s.cluster.Connection;
import dev.loam.launcher.Invocation;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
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
    return Connection.open(
        Optional.ofNullable(kubeconfig), invocation.environment(), Clock.systemUTC());
  }
}
