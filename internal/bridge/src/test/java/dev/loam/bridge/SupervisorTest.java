package dev.loam.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class SupervisorTest {
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private final Supervisor supervisor = new Supervisor("fake", SupervisorTest::process, () -> now);

  private static PluginProcess process() {
    PluginProcess process = mock(PluginProcess.class);
    when(process.isAlive()).thenReturn(true);
    return process;
  }

  private PluginProcess call() {
    try (Supervisor.Running running = supervisor.acquire(false)) {
      return running.process;
    }
  }

  @Test
  void anOldProcessTakesNoMoreCallsAndEndsAfterItsLast() {
    Supervisor.Running slow = supervisor.acquire(false);
    now = now.plus(Supervisor.MAX_AGE).minusSeconds(1);
    assertThat(call()).isSameAs(slow.process);
    now = now.plusSeconds(1);
    assertThat(call()).isNotSameAs(slow.process);
    verify(slow.process, never()).close();
    slow.close();
    verify(slow.process).close();
  }

  @Test
  void aProcessThatKeepsAnsweringWithErrorsIsReplacedButNotAtOnce() {
    PluginProcess first = call();
    for (int i = 0; i < Supervisor.MAX_ERRORS; i++) {
      try (Supervisor.Running running = supervisor.acquire(false)) {
        running.noteError();
      }
    }
    assertThat(call()).isSameAs(first);
    now = now.plus(Supervisor.MIN_AGE_FOR_ERRORS);
    assertThat(call()).isNotSameAs(first);
  }

  @Test
  void aProcessForOneChangeIsSharedWithNobodyAndIsUsedAgain() {
    Supervisor.Running alone = supervisor.acquire(true);
    Supervisor.Running other = supervisor.acquire(true);
    assertThat(List.of(alone.process, other.process, call())).doesNotHaveDuplicates();
    other.stop();
    other.close();
    alone.close();
    verify(other.process).close();
    try (Supervisor.Running next = supervisor.acquire(true)) {
      assertThat(next.process).isSameAs(alone.process);
    }
    supervisor.close();
    verify(alone.process).close();
  }
}
