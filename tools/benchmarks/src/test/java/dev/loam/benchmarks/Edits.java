package dev.loam.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;

/** Times one edit under {@code run}, among few resources and among many. */
final class Edits {
  private Edits() {}

  static void run(int size) {
    Race race = new Race();
    List<Run> agents = new ArrayList<>();
    try {
      for (int count : List.of(size / 100, size)) {
        Path directory = Built.SCRATCH.resolve("edits-" + UUID.randomUUID());
        Run agent = start(directory, count);
        agents.add(agent);
        AtomicInteger version = new AtomicInteger();
        race.add(count + " resources", () -> replaceOne(directory, version.incrementAndGet()));
      }
      race.run("loam agent run: from saving an edit until a file and its user are replaced", 5, 15);
    } finally {
      agents.forEach(Run::close);
    }
  }

  /** The edited resources are in a file of their own, beside one that has all the others. */
  private static Run start(Path directory, int count) {
    Io.write(
        directory.resolve("config/others.yaml"),
        IntStream.range(2, count)
            .mapToObj("    f%d: {filename: files/%1$d, content: x}\n"::formatted)
            .collect(joining("", "resource:\n  local_file:\n", "")));
    write(directory, 0);
    Map<String, String> environment = Machine.environment();
    List<Object> arguments = List.of("config", "--providers", Built.LOCAL_JARS, "--state=state.db");
    new Run(directory, environment, Built.LOAM, "agent", "apply", arguments).expect(0);
    return new Run(
            directory,
            environment,
            Built.LOAM,
            "agent",
            "run",
            arguments,
            "--removal-delay=0s",
            "--poll=1h")
        .awaitOutput("Running");
  }

  private static void write(Path directory, int version) {
    Path draft =
        Io.write(
            directory.resolve("draft"),
            """
            resource:
              local_file:
                base: {filename: base-%d, content: x}
                user: {filename: "${{ local_file.base.filename }}-user", content: x}
            """
                .formatted(version));
    Io.io(
        () ->
            Files.move(
                draft, directory.resolve("config/edited.yaml"), StandardCopyOption.ATOMIC_MOVE));
  }

  private static Race.Lap replaceOne(Path directory, int version) {
    return Race.Lap.of(
        () -> {
          write(directory, version);
          Awaitility.await()
              .pollInterval(Duration.ofMillis(5))
              .atMost(Duration.ofMinutes(2))
              .until(() -> Files.exists(directory.resolve("base-" + version + "-user")));
        });
  }
}
