package dev.loam.k8s.command;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.k8s.cluster.Scope;
import dev.loam.k8s.controller.ControllerProcess;
import dev.loam.k8s.controller.ControllerSettings;
import dev.loam.k8s.kind.Kind;
import dev.loam.launcher.Invocation;
import dev.loam.monitoring.ListenOption;
import dev.loam.monitoring.Monitor;
import dev.loam.policy.PolicyFile;
import dev.loam.reconciler.schedule.SteadyClock;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the controller. */
@Command(
    name = "run",
    description =
        "Run the controller until stopped, on the cluster in KUBECONFIG or the one that it is in.")
final class RunCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin private ScopeOptions options;

  @Mixin private ListenOption listen;

  @Mixin private ClusterOptions cluster;

  @Option(
      names = "--no-install-crds",
      description = "Do not install the CRDs. They must exist already.")
  private boolean noInstall;

  @Option(
      names = "--poll",
      paramLabel = "DURATION",
      description =
          "How often to check for drift, unless an object has the annotation"
              + " loam.dev/poll-interval. Default: 1m.")
  private Duration poll = Duration.ofMinutes(1);

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      description = "How many objects to work on at once. Default: ${DEFAULT-VALUE}.")
  private int parallelism = 10;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "The maximum requests per second for each provider config. Default: no limit.")
  private double rate = Double.POSITIVE_INFINITY;

  @Option(
      names = "--lease-duration",
      paramLabel = "DURATION",
      description =
          "How long the leader may fail to renew its Lease before another controller takes over."
              + " Default: 15s.")
  private Duration lease = Duration.ofSeconds(15);

  @Option(
      names = "--drain",
      paramLabel = "DURATION",
      description =
          "How long a stop waits for running operations before it cancels them. Default: 20s.")
  private Duration drain = Duration.ofSeconds(20);

  @Option(
      names = "--share-environment",
      description =
          "Let cluster provider configs, and providers without a config, take settings from this"
              + " process's environment.")
  private boolean shareEnvironment;

  @Option(
      names = "--policy",
      paramLabel = "FILE",
      description = "Rules that each change must pass. The file is reloaded when it changes.")
  private @Nullable Path policy;

  RunCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws InterruptedException {
    if (parallelism < 1 || !(rate > 0) || poll.isZero() || lease.toSeconds() < 2) {
      throw Failure.of(
          "Invalid option",
          "--parallelism, --rate and --poll must be more than zero, and --lease-duration at least"
              + " 2s.");
    }
    Scope scope = options.scope(invocation);
    Optional<PolicyFile> rules =
        Optional.ofNullable(policy)
            .map(
                file ->
                    new PolicyFile(
                        file,
                        scope.kinds().stream().map(Kind::provider).distinct().toList(),
                        SteadyClock.SYSTEM));
    try (Monitor monitor = listen.open();
        KubernetesClient client = cluster.connect(invocation)) {
      ControllerProcess.prepare(
              client,
              scope,
              !noInstall,
              new ControllerSettings(
                  poll,
                  parallelism,
                  rate,
                  lease,
                  drain,
                  shareEnvironment ? invocation.environment() : Map.of(),
                  rules),
              monitor)
          .run(invocation.stop());
    }
    return 0;
  }
}
