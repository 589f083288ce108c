package dev.loam.it.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.it.world.Built;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds the public surface to the baseline. {@code -Dloam.record=true} adds what is new to it, and
 * never takes away.
 */
class BaselineIT {
  private static final Map<String, Supplier<Stream<String>>> PARTS =
      Map.of(
          "java-api",
          Surface::javaApi,
          "commands",
          Surface::commands,
          "agent-config",
          Surface::agentConfig,
          "custom-resources",
          Surface::customResources,
          "maven-goals",
          Surface::mavenGoals);

  @ParameterizedTest
  @ValueSource(
      strings = {"java-api", "commands", "agent-config", "custom-resources", "maven-goals"})
  void nothingThatWasReleasedIsGoneAndNothingIsPublicByAccident(String part) {
    Path file = Built.ROOT.resolve("baseline/" + part + ".txt");
    Set<String> now = PARTS.get(part).get().collect(Collectors.toCollection(TreeSet::new));
    List<String> recorded = Built.read(file).lines().toList();
    assertThat(recorded.stream().filter(line -> !now.contains(line)))
        .as("promises in " + file + " that this build breaks")
        .isEmpty();
    if (Boolean.getBoolean("loam.record")) {
      Built.write(file, String.join("\n", now) + "\n");
    } else {
      assertThat(now.stream().filter(line -> !recorded.contains(line)))
          .as("new promises, which stay for good once -Dloam.record=true adds them")
          .isEmpty();
    }
  }
}
