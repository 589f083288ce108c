package dev.loam.k8s.lease;

import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.k8s.cluster.Cluster;
import dev.loam.k8s.cluster.Scope;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfig;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands for election, and again each time that it loses, as it does when the API server is away.
 */
public final class Leadership implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);

  private static final String HOLDER = "/spec/holderIdentity";

  private final KubernetesClient client;
  private final Scope scope;
  private final String self;
  private final LeaderElectionConfig config;
  private volatile boolean leading;
  private boolean closed;
  private @Nullable CompletableFuture<?> term;

  public Leadership(
      KubernetesClient client, Scope scope, Duration lease, String self, Runnable elected) {
    this.client = client;
    this.scope = scope;
    this.self = self;
    config =
        new LeaderElectionConfigBuilder()
            .withName(scope.lease())
            .withLock(
                new ObservedLease(
                    new LeaseLock(scope.home(), scope.lease(), self), System::nanoTime))
            .withLeaseDuration(lease)
            .withRenewDeadline(lease.multipliedBy(2).dividedBy(3))
            .withRetryPeriod(lease.dividedBy(15))
            .withLeaderCallbacks(
                new LeaderCallbacks(
                    () -> {
                      leading = true;
                      LOG.info("Leading.");
                      elected.run();
                    },
                    () -> {
                      leading = false;
                      LOG.info("No longer leading.");
                    },
                    leader -> {}))
            .build();
  }

  public synchronized void stand() {
    if (!closed) {
      term = client.leaderElector().withConfig(config).build().start();
      var unused =
          term.whenCompleteAsync(
              (result, thrown) -> {
                leading = false;
                stand();
              },
              CompletableFuture.delayedExecutor(
                  config.getRetryPeriod().toMillis(), TimeUnit.MILLISECONDS));
    }
  }

  public boolean isLeading() {
    return leading;
  }

  /** Gives up the Lease, so that the next controller need not wait for it to run out. */
  @Override
  public synchronized void close() {
    closed = true;
    if (term != null) {
      term.cancel(true);
      try {
        // A patch that tests the holder, since the elector's own release loses to a last renewal.
        List<Map<String, String>> release =
            List.of(
                Map.of("op", "test", "path", HOLDER, "value", self),
                Map.of("op", "replace", "path", HOLDER, "value", ""));
        client
            .leases()
            .inNamespace(scope.home())
            .withName(scope.lease())
            .patch(PatchContext.of(PatchType.JSON), Json.print(JsonObject.valueOf(release)));
      } catch (KubernetesClientException e) {
        LOG.debug("Did not give up the Lease: {}", Cluster.describe(e));
      }
    }
  }
}
