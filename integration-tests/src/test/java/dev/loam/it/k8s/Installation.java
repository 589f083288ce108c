package dev.loam.it.k8s;

import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.lab.LabProvider;
import dev.loam.it.world.Kubernetes;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * One controller's CRDs and RBAC, as the manifests command prints them, in an API group of their
 * own.
 */
final class Installation {
  final Kubernetes cluster = Kubernetes.shared();
  final String suffix = "t" + UUID.randomUUID().toString().substring(0, 8) + ".test";
  final String home = cluster.newNamespace();
  final List<ProviderSource> providers;

  /** What was last installed. */
  String manifests = "";

  Installation() {
    this(InJvm.of(new LabProvider()));
  }

  Installation(List<ProviderSource> providers) {
    this.providers = providers;
  }

  /** Installs a shard, and returns the arguments that run it under its own service account. */
  List<Object> install(String shard, Object... scope) {
    List<Object> options =
        List.of(
            "--group-suffix=" + suffix,
            "--state-namespace=" + home,
            "--shard=" + shard + home,
            List.of(scope));
    manifests =
        new InJvm(providers, Map.of(), "k8s", "manifests", "--image=example.com/lab", options)
            .expect(0);
    return List.of(
        "k8s",
        "run",
        "--no-install-crds",
        "--kubeconfig=" + cluster.install(manifests, home, shard + home),
        options);
  }

  /** Runs one of the operator's commands. */
  InJvm operate(Object... arguments) {
    return new InJvm(
        List.of(),
        Map.of(),
        "k8s",
        List.of(arguments),
        "--kubeconfig=" + cluster.admin(),
        "--state-namespace=" + home);
  }

  String group() {
    return "lab." + suffix;
  }

  List<io.fabric8.kubernetes.api.model.Secret> states() {
    return cluster
        .client()
        .secrets()
        .inNamespace(home)
        .withField("type", "loam.dev/state")
        .list()
        .getItems();
  }
}
