package dev.loam.k8s.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.fixtures.LongRun;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ControllerSimulationTest {
  private static List<String> story(long seed) {
    return new ControllerSimulation(seed, true).run();
  }

  @ParameterizedTest
  @MethodSource
  void nothingIsDuplicatedLostOrWronglyDeletedAndAllConverges(long seed) {
    assertThat(story(seed)).contains("the faults end");
  }

  static LongStream nothingIsDuplicatedLostOrWronglyDeletedAndAllConverges() {
    Long only = Long.getLong("loam.seed");
    return only == null ? LongStream.range(0, LongRun.ON ? 700 : 60) : LongStream.of(only);
  }

  @Test
  void aSeedAlwaysTellsTheSameStory() {
    assertThat(story(7)).isEqualTo(story(7)).isNotEqualTo(story(8));
  }

  @Test
  void leadersThatOverwriteEachOthersStateAreCaught() {
    assertThatThrownBy(
            () ->
                LongStream.range(0, 200)
                    .forEach(seed -> new ControllerSimulation(seed, false).run()))
        .hasMessageMatching("(?s).*(is a duplicate|while it was wanted).*");
  }
}
