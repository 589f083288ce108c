package dev.loam.it.agent;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatchingIT extends AgentFixture {
  @Test
  void theSampleWritesFiftyLinesOfAFileOnce() {
    write(
        "resource:\n  local_line:\n"
            + IntStream.range(0, 50)
                .mapToObj(i -> "    l" + i + ": {filename: DIR/hosts, line: l" + i + "}\n")
                .collect(joining()));
    Run run =
        new Run(
                directory,
                Map.of(),
                Built.LOAM,
                "agent",
                "apply",
                config,
                "--providers",
                Built.LOCAL_JARS,
                "--state",
                state)
            .expect(0);
    assertThat(run.all().lines().filter(line -> line.contains("wrote")))
        .singleElement()
        .asString()
        .endsWith("once for 50 lines");
    assertThat(Io.read(directory.resolve("hosts")).lines()).hasSize(50);
  }
}
