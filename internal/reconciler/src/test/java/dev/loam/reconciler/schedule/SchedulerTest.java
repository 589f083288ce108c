package dev.loam.reconciler.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SchedulerTest {
  private static final Scheduler.Lane ONE_AT_A_TIME =
      new Scheduler.Lane(List.of(new Scheduler.Limit("all", 1)), "");
  private static final Scheduler.Lane FREE = new Scheduler.Lane(List.of(), "");

  private long now;
  private final Scheduler<String> scheduler = new Scheduler<>(() -> now, new Random(1));

  @Test
  void aChangeGoesAheadOfPollsThatWereWaiting() {
    IntStream.range(0, 50).forEach(i -> scheduler.check("poll " + i, ONE_AT_A_TIME));
    assertThat(scheduler.start()).containsExactly(List.of("poll 0"));
    assertThat(scheduler.backlog()).isEqualTo(49);
    scheduler.change("edit", ONE_AT_A_TIME, Duration.ZERO);
    assertThat(scheduler.start()).isEmpty();
    scheduler.finish("poll 0");
    assertThat(scheduler.start()).containsExactly(List.of("edit"));
  }

  @Test
  void pollsThatBeganTogetherAreSpreadOverATenthOfTheIntervalEitherWay() {
    IntStream.range(0, 50).forEach(i -> scheduler.poll("poll " + i, FREE, Duration.ofSeconds(100)));
    assertThat(scheduler.nextTimer().orElseThrow())
        .isBetween(Duration.ofSeconds(90), Duration.ofSeconds(95));
    now += Duration.ofSeconds(100).toNanos();
    assertThat(scheduler.start()).hasSizeBetween(15, 35);
    now += Duration.ofSeconds(10).toNanos();
    assertThat(scheduler.start()).isNotEmpty();
    assertThat(scheduler.nextTimer()).isEmpty();
  }

  @Test
  void aKeyThatIsAskedForWhileItRunsGetsOneMorePassAfterwards() {
    scheduler.change("a", FREE, Duration.ZERO);
    assertThat(scheduler.start()).hasSize(1);
    IntStream.range(0, 5).forEach(i -> scheduler.change("a", FREE, Duration.ZERO));
    assertThat(scheduler.start()).isEmpty();
    scheduler.finish("a");
    assertThat(scheduler.start()).containsExactly(List.of("a"));
    scheduler.finish("a");
    assertThat(scheduler.isIdle()).isTrue();
  }

  @Test
  void aBatchHoldsOnePermitUntilItsLastMemberHasFinished() {
    Scheduler.Lane batched = new Scheduler.Lane(ONE_AT_A_TIME.limits(), "lines");
    IntStream.range(0, 101).forEach(i -> scheduler.change("line " + i, batched, Duration.ZERO));
    List<String> first = scheduler.start().get(0);
    assertThat(first).hasSize(100);
    first.subList(1, 100).forEach(scheduler::finish);
    assertThat(scheduler.start()).isEmpty();
    scheduler.finish(first.get(0));
    assertThat(scheduler.start()).containsExactly(List.of("line 100"));
  }
}
