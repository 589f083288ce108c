package dev.loam.samples.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.agent.Agent;
import dev.loam.agent.AgentException;
import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.LabProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Inferred edges, batches and watches, which this provider shows under the agent. */
class UnderTheAgentTest extends AgentFixture {
  @BeforeEach
  void provide() {
    providers = InJvm.of(new LocalProvider(), new LabProvider());
  }

  @Test
  void edgesAreInferredFromWhatResourcesProvideAndNeedEvenThroughReferences() {
    write(
        """
        resource:
          local_file:
            f: {filename: "${{ local_directory.top.path }}/sub/f", content: x}
          local_directory:
            sub: {path: "${{ local_directory.top.path }}/sub"}
            top: {path: DIR/top}
        """);
    assertThat(new InJvm(providers, environment, "agent", "graph", config).expect(0))
        .contains("\"local_file.f\" -> \"local_directory.sub\"");
    apply();
    agent("destroy").expect(0);
    assertThat(directory.resolve("top")).doesNotExist();
  }

  @Test
  void aRenameKeepsTheObjectWithAMoveAndStillEndsWithOneWithout() {
    write("resource: {local_file: {a: {filename: DIR/f, content: x}}}");
    apply();
    write(
        "resource: {local_file: {b: {filename: DIR/f, content: x}}}\n"
            + "moved: [{from: local_file.a, to: local_file.b}]");
    assertThat(agent("plan").expect(2)).contains("Plan: 1 to move.");
    assertThat(apply()).contains("Applied: 1 move.");
    for (String next :
        List.of("c: {filename: DIR/f, content: x}", "d: {filename: DIR/./f, content: x}")) {
      write("resource: {local_file: {" + next + "}}");
      agent("apply", "--parallelism=1").expect(0);
      assertThat(directory.resolve("f")).hasContent("x");
    }
  }

  @Test
  void anApplicationCanEmbedTheAgent() throws InterruptedException {
    write(
        "variable: {text: {}}\n"
            + "resource: {local_file: {a: {filename: DIR/f, content: '${{ var.text }}'}}}");
    Agent agent =
        Agent.builder(config, state)
            .provider(new LocalProvider())
            .variable("text", "embedded")
            .build();
    assertThat(agent.plan().changes()).isEqualTo(Map.of("local_file.a", "create"));
    assertThatThrownBy(agent::start).hasMessageContaining("never starts one");
    assertThat(agent.apply().changes()).isEqualTo(Map.of("local_file.a", "create"));
    Io.write(directory.resolve("f"), "tampered");
    try (Agent.Running running = agent.start()) {
      Waits.until(() -> assertThat(directory.resolve("f")).hasContent("embedded"));
      assertThatThrownBy(agent::apply)
          .isInstanceOf(AgentException.class)
          .hasMessageContaining("in use by another agent");
      assertThatThrownBy(agent::start)
          .isInstanceOf(AgentException.class)
          .hasMessageContaining("in use by another agent");
    }
    assertThat(agent.destroy().problems()).isEmpty();
    assertThat(directory.resolve("f")).doesNotExist();
  }

  @Test
  void aWatchedFileIsRepairedWithoutAPoll() {
    write("resource: {local_file: {a: {filename: DIR/f, content: right, lifecycle: {poll: 24h}}}}");
    try (InJvm run = agent("run").awaitOutput("created")) {
      for (int round = 0; round < 3; round++) {
        Io.write(directory.resolve("f"), "wrong");
        Waits.until(() -> assertThat(directory.resolve("f")).hasContent("right"));
      }
    }
  }

  @Test
  void aWatchedFileIsRepairedWhenADirectoryAboveItIsRenamed() throws IOException {
    write(
        "resource: {local_file: {a: {filename: DIR/top/sub/f, content: right, lifecycle: {poll:"
            + " 24h}}}}");
    try (InJvm run = agent("run").awaitOutput("created")) {
      for (String renamed : List.of("top/sub", "top")) {
        Files.move(directory.resolve(renamed), directory.resolve(renamed + ".old"));
        Waits.until(() -> assertThat(directory.resolve("top/sub/f")).hasContent("right"));
      }
    }
  }

  @Test
  void linesOfOneFileThatAreRenamedWithNoMoveAreAllThereAfterwards() {
    for (String label : List.of("old", "new")) {
      write(
          IntStream.range(0, 150)
              .mapToObj(i -> label + i + ": {filename: DIR/hosts, line: l" + i + "}")
              .collect(Collectors.joining(", ", "resource: {local_line: {", "}}")));
      assertThat(agent("apply", "--auto-approve").expect(0))
          .contains("150 creates")
          .doesNotContain("recreate");
      assertThat(Io.read(directory.resolve("hosts")).lines()).hasSize(150);
    }
  }
}
