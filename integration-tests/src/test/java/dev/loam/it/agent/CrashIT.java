package dev.loam.it.agent;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The crash series on SQLite, which can also run out of disk. */
class CrashIT extends CrashSeries {
  @Test
  void whenTheStateCannotGrowNothingIsCreatedUnrecorded() {
    write(
        "resource:\n  lab_keyed:\n"
            + IntStream.range(0, 40)
                .mapToObj(
                    i -> "    t" + i + ": {name: t" + i + ", note: " + "x".repeat(60_000) + "}\n")
                .collect(joining()));
    // A limit on file size fails writes as a full disk does. It leaves room to unpack SQLite's
    // library.
    Run limited =
        new Run(
            directory,
            environment,
            "bash",
            "-c",
            "ulimit -f 2000 && exec \"$@\"",
            "bash",
            Built.LOAM,
            "agent",
            "apply",
            config,
            "--providers",
            Built.labJars(),
            "--state",
            state);
    assertThat(limited.expect(1).all()).contains("Cannot write the state", "Is the disk full?");
    assertThat(lab.names().size()).isLessThan(40);
    apply();
    assertThat(lab.names()).hasSize(40).doesNotHaveDuplicates();
  }
}
