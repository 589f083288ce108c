package dev.loam.agent.converge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoMoreInteractions;

import dev.loam.agent.state.State;
import dev.loam.reconciler.Held;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RemovalGuardTest {
  private final Listener listener = mock();
  private Instant now = Instant.EPOCH;
  private final RemovalGuard guard =
      new RemovalGuard(Settings.DEFAULT, State.forPlanning(Path.of("none")), listener, () -> now);

  @Test
  void aRemovalIsAnnouncedOnceAndClearedAfterTheDelay() {
    guard.announce("a", "token", "destroyed");
    now = now.plusSeconds(14);
    guard.announce("a", "token", "destroyed");
    assertThat(guard.cleared("a")).isEmpty();
    now = now.plusSeconds(2);
    assertThat(guard.cleared("a")).contains("token");
    verify(listener).notice("a is due to be destroyed in 15s.");
    verifyNoMoreInteractions(listener);
  }

  @Test
  void theDelayStartsAgainWhenABrokenFileIsMended() {
    guard.announce("a", "token", "destroyed");
    guard.suspend(true);
    now = now.plusSeconds(60);
    assertThat(guard.hold("a").orElseThrow()).hasMessageContaining("broken");
    guard.suspend(false);
    assertThat(guard.hold("a").orElseThrow()).hasMessageContaining("at 1970-01-01T00:01:15Z");
  }

  @Test
  void moreThanFiveObjectsAtOnceAllNeedApproval() {
    guard.announce("a", "one", "replaced", Set.of("w", "x", "y", "z"));
    assertThat(guard.holdIfTooMany()).isEmpty();
    guard.announce("b", "two", "destroyed");
    assertThat(guard.holdIfTooMany()).containsExactly("a", "b");
    now = now.plusSeconds(60);
    assertThat(guard.hold("a").flatMap(Held::token)).contains("one");
  }

  @Test
  void theDelayStartsAgainWhenAReplacementTakesAnotherDependantAlong() {
    guard.announce("a", "token", "replaced", Set.of("x"));
    now = now.plusSeconds(16);
    assertThat(guard.cleared("a")).isPresent();
    guard.announce("a", "token", "replaced", Set.of("y"));
    assertThat(guard.cleared("a")).isEmpty();
  }
}
