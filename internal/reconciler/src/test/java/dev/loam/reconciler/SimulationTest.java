package dev.loam.reconciler;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.loam.reconciler.change.Held;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The rule for destruction, and recovery from every fault, over many seeds of a {@link Simulation}.
 */
class SimulationTest {
  private static final int SEEDS = Boolean.getBoolean("loam.long") ? 100_000 : 3_000;

  /** In these, an approval was used again for a later object and for a later stalled leader. */
  private static final long[] ONCE_FAILED = {14_111, 83_372};

  private static LongStream seeds(int count) {
    Long only = Long.getLong("loam.seed");
    return only == null
        ? LongStream.concat(LongStream.of(ONCE_FAILED), LongStream.range(0, count))
        : LongStream.of(only);
  }

  @Test
  void underAnyFaultNothingIsLostDuplicatedOrDestroyedWithoutAReason() {
    assertThat(
            seeds(SEEDS)
                .mapToInt(seed -> new Simulation(seed, Set.of()).withFaults().size())
                .min()
                .orElseThrow())
        .isPositive();
  }

  @Test
  void withOnlyEditsNothingIsHeld() {
    assertThat(
            seeds(SEEDS / 3)
                .mapToObj(seed -> new Simulation(seed, Set.of()).withEditsOnly())
                .flatMap(List::stream)
                .filter(line -> line.startsWith("  held")))
        .isEmpty();
  }

  @Test
  void aSeedAlwaysTellsTheSameStory() {
    assertThat(new Simulation(7, Set.of()).withFaults())
        .isEqualTo(new Simulation(7, Set.of()).withFaults())
        .isNotEqualTo(new Simulation(8, Set.of()).withFaults());
  }

  @Test
  void theStoriesComeToEveryFaultAndEveryHold() {
    String told =
        LongStream.range(0, 300)
            .mapToObj(seed -> String.join("\n", new Simulation(seed, Set.of()).withFaults()))
            .collect(joining());
    assertThat(
            Stream.of(
                    "interrupted before a claim",
                    "interrupted after a write",
                    "interrupted before a change",
                    "interrupted after a create",
                    "interrupted after a change",
                    "interrupted before a save",
                    "a second leader",
                    "the clock is set",
                    "Overtaken",
                    "lost reply",
                    "outage",
                    "not visible yet",
                    "could not be read",
                    "DRIFTED",
                    "UNCONFIRMED",
                    "IMPORT_REFUSED",
                    "OWNED_BY_ANOTHER",
                    "TARGET_CHANGED",
                    "MASS_DISAPPEARANCE",
                    "OUTCOME_UNKNOWN",
                    "PROTECTED",
                    "would lose data",
                    "deleting a deposed object",
                    "repeating an interrupted create")
                .filter(sign -> !told.contains(sign)))
        .isEmpty();
  }

  static Stream<Object[]> conditions() {
    return Stream.of(
        new Object[] {Set.of(Held.Reason.DRIFTED), Referee.NOT_ASKED},
        new Object[] {Set.of(Held.Reason.UNCONFIRMED), Referee.NOT_OURS},
        new Object[] {Set.of(Held.Reason.TARGET_CHANGED), Referee.WRONG_SYSTEM},
        new Object[] {Set.of(Held.Reason.MASS_DISAPPEARANCE), Referee.WRONG_SYSTEM});
  }

  @ParameterizedTest
  @MethodSource("conditions")
  void withoutAnyOneOfTheRulesConditionsItFails(Set<Held.Reason> waived, String finding) {
    assertThat(
            LongStream.range(0, 500)
                .mapToObj(seed -> failureOf(new Simulation(seed, waived)))
                .filter(failure -> failure.contains(finding))
                .findFirst())
        .hasValueSatisfying(failure -> assertThat(failure).containsPattern("^Seed \\d+ fails"));
  }

  private static String failureOf(Simulation simulation) {
    return Objects.toString(catchThrowable(simulation::withFaults), "")
        .replace("java.lang.AssertionError: ", "");
  }
}
