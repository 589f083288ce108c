package dev.loam.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SchedulerTest {
  private static final Scheduler.Lane ONE_AT_A_TIME =
      new Scheduler.Lane(List.of(new Scheduler.Limit("all", 1)), "");

  private final List<String> ran = new CopyOnWriteArrayList<>();
  private final Semaphore finish = new Semaphore(0);
  private final Scheduler<String> scheduler =
      new Scheduler<>(
          (key, batch) -> {
            ran.add(key);
            finish.acquireUninterruptibly();
          });

  @AfterEach
  void stop() {
    scheduler.stop();
  }

  @Test
  void r11AChangeGoesAheadOfPollsThatWereWaiting() throws InterruptedException {
    IntStream.range(0, 50).forEach(i -> scheduler.check("poll " + i, ONE_AT_A_TIME));
    Awaitility.await().until(() -> scheduler.backlog() == 49);
    scheduler.change("edit", ONE_AT_A_TIME, Duration.ZERO);
    finish.release(51);
    assertThat(scheduler.awaitIdle(Duration.ofMinutes(1))).isTrue();
    assertThat(ran).hasSize(51).startsWith("poll 0", "edit");
  }

  @Test
  void r11PollsThatBeganTogetherAreSpreadOut() throws InterruptedException {
    List<String> inOrder = IntStream.range(0, 50).mapToObj(String::valueOf).toList();
    synchronized (scheduler) {
      inOrder.forEach(key -> scheduler.poll(key, ONE_AT_A_TIME, Duration.ofMillis(500)));
    }
    finish.release(50);
    assertThat(scheduler.awaitIdle(Duration.ofMinutes(1))).isTrue();
    assertThat(ran).containsExactlyInAnyOrderElementsOf(inOrder).isNotEqualTo(inOrder);
  }

  @Test
  void aKeyThatIsAskedForWhileItRunsGetsOneMorePassAfterwards() throws InterruptedException {
    Scheduler.Lane free = new Scheduler.Lane(List.of(), "");
    scheduler.change("a", free, Duration.ZERO);
    Awaitility.await().until(() -> ran.size() == 1);
    IntStream.range(0, 5).forEach(i -> scheduler.change("a", free, Duration.ZERO));
    scheduler.change("b", free, Duration.ZERO);
    Awaitility.await().until(() -> ran.contains("b"));
    assertThat(ran).containsExactly("a", "b");
    finish.release(10);
    assertThat(scheduler.awaitIdle(Duration.ofMinutes(1))).isTrue();
    assertThat(ran).containsExactly("a", "b", "a");
  }
}
