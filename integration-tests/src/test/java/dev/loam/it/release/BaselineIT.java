package dev.loam.it.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Shows each change to the public surface, so that none is an accident. {@code -Dloam.record=true}
 * adds what is new to the baseline. A line is taken out by hand, with its upgrade step if it has
 * one.
 */
class BaselineIT {
  private static final Map<String, Supplier<Stream<String>>> PARTS =
      Map.of(
          "commands",
          Surface::commands,
          "agent-config",
          Surface::agentConfig,
          "custom-resources",
          Surface::customResources,
          "maven-goals",
          Surface::mavenGoals,
          "samples",
          Vocabulary::samples,
          "names",
          Vocabulary::names,
          "json-output",
          Vocabulary::jsonOutput);

  static Set<String> parts() {
    return PARTS.keySet();
  }

  /** Needing less than before keeps a promise too. */
  private static boolean isKept(String promise, Set<String> now) {
    String[] parts = promise.split("(?<= needs )", 2);
    Function<String, List<String>> items =
        list -> Stream.of(list.split("[\\[\\], ]+")).filter(item -> !item.isEmpty()).toList();
    return now.contains(promise)
        || (parts.length == 2
            && now.stream()
                .anyMatch(
                    line ->
                        line.startsWith(parts[0])
                            && items
                                .apply(parts[1])
                                .containsAll(items.apply(line.substring(parts[0].length())))));
  }

  @Test
  void needingLessIsNoBreakAndNeedingMoreIs() {
    assertThat(isKept("run needs [a, b]", Set.of("run needs [a]"))).isTrue();
    assertThat(isKept("run needs []", Set.of("run needs [a]", "plan needs []"))).isFalse();
  }

  @ParameterizedTest
  @MethodSource("parts")
  void nothingLeavesOrJoinsThePublicSurfaceByAccident(String part) {
    Path file = Built.ROOT.resolve("baseline/" + part + ".txt");
    Set<String> now = PARTS.get(part).get().collect(Collectors.toCollection(TreeSet::new));
    List<String> recorded = Io.read(file).lines().toList();
    assertThat(recorded.stream().filter(line -> !isKept(line, now)))
        .as(
            "lines of "
                + file
                + " that are no longer true. Put the upgrade step in CHANGELOG.md for any that the"
                + " last release's docs show, and delete them")
        .isEmpty();
    if (Boolean.getBoolean("loam.record")) {
      Io.write(file, String.join("\n", now) + "\n");
    } else {
      assertThat(now.stream().filter(line -> !recorded.contains(line)))
          .as("new public names. If users need them, add them with -Dloam.record=true")
          .isEmpty();
    }
  }
}
