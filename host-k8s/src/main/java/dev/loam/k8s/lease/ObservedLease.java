package dev.loam.k8s.lease;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.Lock;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Judges a Lease by how long this process has seen it unchanged, as client-go does. The elector
 * would compare the holder's clock with its own, and take the Lease from a holder whose clock is
 * behind.
 */
final class ObservedLease implements Lock {
  private final Lock lease;
  private final LongSupplier nanoTime;
  private @Nullable LeaderElectionRecord seen;
  private long seenSince;

  ObservedLease(Lock lease, LongSupplier nanoTime) {
    this.lease = lease;
    this.nanoTime = nanoTime;
  }

  @Override
  public synchronized @Nullable LeaderElectionRecord get(KubernetesClient client) {
    LeaderElectionRecord record = lease.get(client);
    if (!Objects.equals(record, seen)) {
      seen = record;
      seenSince = nanoTime.getAsLong();
    }
    return record == null
        ? null
        : record.toBuilder()
            .renewTime(
                ZonedDateTime.now(ZoneOffset.UTC).minusNanos(nanoTime.getAsLong() - seenSince))
            .build();
  }

  @Override
  public void create(KubernetesClient client, LeaderElectionRecord record) {
    lease.create(client, record);
  }

  @Override
  public void update(KubernetesClient client, LeaderElectionRecord record) {
    lease.update(client, record);
  }

  @Override
  public String identity() {
    return lease.identity();
  }

  @Override
  public String describe() {
    return lease.describe();
  }
}
