package dev.loam.reconciler.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.Failure;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class EventLoopTest {
  private final EventLoop loop = new EventLoop(Optional::empty);

  @AfterEach
  void close() {
    loop.close();
  }

  @Test
  void aQuestionThatThrowsReachesItsAskerAndTheLoopGoesOn() {
    assertThatThrownBy(
            () ->
                loop.ask(
                    () -> {
                      throw Failure.of("Refused", "for a reason");
                    }))
        .isInstanceOf(Failure.class);
    assertThat(loop.ask(() -> "still here")).isEqualTo("still here");
  }

  @Test
  void aBugInAnEventFailsTheNextQuestionInPlaceOfHangingIt() {
    loop.post(
        () -> {
          throw new IllegalStateException("a bug");
        });
    assertThatThrownBy(() -> loop.ask(() -> true)).hasMessage("a bug");
    assertThat(loop.isRunning()).isFalse();
  }

  @Test
  void aDrainCancelsWhatOutlastsItsLimitAndWaitsForThatToEnd() throws InterruptedException {
    Cancellation abort = new Cancellation();
    CompletableFuture<Boolean> recorded = new CompletableFuture<>();
    loop.post(
        () ->
            loop.work(
                () -> {
                  try {
                    abort.await();
                    recorded.complete(true);
                  } catch (InterruptedException e) {
                    recorded.completeExceptionally(e);
                  }
                }));
    loop.drain(Duration.ZERO, abort);
    assertThat(recorded).isCompletedWithValue(true);
  }

  @Test
  void aQuestionAfterTheEndIsRefused() {
    loop.close();
    assertThatThrownBy(() -> Stream.generate(() -> loop.ask(() -> true)).allMatch(answer -> answer))
        .hasMessage("the host has stopped");
  }
}
