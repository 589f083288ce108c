package dev.loam.k8s.controller;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfig;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands for election, and again each time that it loses, as it does when the API server is away.
 */
final class Leadership implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);

  private final KubernetesClient client;
  private final LeaderElectionConfig config;
  private volatile boolean leading;
  private boolean closed;
  private @Nullable LeaderElector elector;
  private @Nullable CompletableFuture<?> term;

  Leadership(KubernetesClient client, Scope scope, Duration lease, String self, Runnable elected) {
    this.client = client;
    config =
        new LeaderElectionConfigBuilder()
            .withName(scope.lease())
            .withLock(new LeaseLock(scope.home(), scope.lease(), self))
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

  synchronized void stand() {
    if (!closed) {
      elector = client.leaderElector().withConfig(config).build();
      term = elector.start();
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

  boolean isLeading() {
    return leading;
  }

  /** Gives up the Lease, so that the next controller need not wait for it to run out. */
  @Override
  public synchronized void close() {
    closed = true;
    if (term != null && elector != null) {
      term.cancel(true);
      try {
        elector.release();
      } catch (KubernetesClientException e) {
        LOG.warn("Cannot give up the Lease: {}", Cluster.describe(e));
      }
    }
  }
}
