package dev.loam.reconciler.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReloaderTest {
  private Instant now = Instant.EPOCH;
  private String files = "first";
  private final Reloader reloader = new Reloader(() -> files, () -> now);

  @Test
  void filesAreReadOnceTheyHaveStoppedChanging() {
    assertThat(reloader.isDue()).isFalse();
    files = "half saved";
    assertThat(reloader.isDue()).isFalse();
    files = "saved";
    assertThat(List.of(reloader.isDue(), reloader.isDue(), reloader.isDue()))
        .containsExactly(false, true, false);
  }

  @Test
  void aRefusedConfigurationIsTriedAgainAndTheSameRefusalIsNoNews() {
    assertThat(reloader.refused("the disk is full")).isTrue();
    assertThat(reloader.isDue()).isFalse();
    now = now.plusSeconds(6);
    assertThat(reloader.isDue()).isTrue();
    assertThat(reloader.refused("the disk is full")).isFalse();
  }
}
