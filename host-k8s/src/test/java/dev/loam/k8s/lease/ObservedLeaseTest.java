package dev.loam.k8s.lease;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.Lock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ObservedLeaseTest {
  private static final Duration TERM = Duration.ofSeconds(15);

  private final Lock stored = mock();
  private final KubernetesClient client = mock();
  private long nanos;
  private final ObservedLease lease = new ObservedLease(stored, () -> nanos);

  private boolean looksExpired(ZonedDateTime renewed) {
    when(stored.get(client))
        .thenReturn(new LeaderElectionRecord("other", TERM, renewed, renewed, 0));
    return ZonedDateTime.now(ZoneOffset.UTC).isAfter(lease.get(client).getRenewTime().plus(TERM));
  }

  @ParameterizedTest
  @ValueSource(ints = {1990, 2990})
  void aLeaseExpiresByHowLongItIsSeenUnchangedWhateverItsHoldersClockSays(int year) {
    ZonedDateTime theirs = ZonedDateTime.of(year, 1, 1, 0, 0, 0, 0, ZoneOffset.UTC);
    assertThat(looksExpired(theirs)).isFalse();
    nanos += Duration.ofHours(1).toNanos();
    assertThat(looksExpired(theirs.plusSeconds(1))).isFalse();
    nanos += TERM.plusSeconds(1).toNanos();
    assertThat(looksExpired(theirs.plusSeconds(1))).isTrue();
  }
}
