package dev.loam.agent.converge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.fixtures.LongRun;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GraphSimulationTest {
  @TempDir Path directory;

  private List<String> story(long seed) {
    return new GraphSimulation(seed, directory, GraphSimulation.REMOVAL_DELAY).run();
  }

  @Test
  void onlyWhatIsNoLongerWantedIsDeletedInOrderAndAfterTheDelayAndAllConverges() {
    Long only = Long.getLong("loam.seed");
    Set<String> seen = new TreeSet<>();
    (only == null ? LongStream.range(0, LongRun.ON ? 3_000 : 150) : LongStream.of(only))
        .mapToObj(this::story)
        .flatMap(List::stream)
        .forEach(
            line ->
                Stream.of(
                        "due to be replaced",
                        "with a loss of data",
                        "due to be destroyed",
                        "is broken",
                        "{from:",
                        "by hand")
                    .filter(line::contains)
                    .forEach(seen::add));
    assertThat(seen).hasSizeGreaterThanOrEqualTo(only == null ? 6 : 0);
  }

  @Test
  void aSeedAlwaysTellsTheSameStory() {
    assertThat(story(7)).isEqualTo(story(7)).isNotEqualTo(story(8));
  }

  @Test
  void anAgentThatDoesNotWaitIsCaught() {
    assertThatThrownBy(
            () ->
                LongStream.range(0, 20)
                    .forEach(seed -> new GraphSimulation(seed, directory, Duration.ZERO).run()))
        .hasMessageContaining("deleted too soon");
  }
}
