package dev.loam.it.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.fixtures.LongRun;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Replays the seeds and whatever fuzzing has found. The long run also fuzzes each parser afresh.
 */
class ParsersIT {
  private static final Path INPUTS = Path.of("src/test/resources/fuzz").toAbsolutePath();

  @TempDir Path directory;

  private Run java(Object... arguments) {
    return new Run(
        directory,
        Map.of(),
        Path.of(System.getProperty("java.home"), "bin/java"),
        "-cp",
        System.getProperty("surefire.test.class.path", System.getProperty("java.class.path")),
        List.of(arguments));
  }

  @ParameterizedTest
  @ValueSource(strings = {"msgpack", "type", "reference", "handshake"})
  void eachInputMakesARoundTripOrIsRefused(String parser) {
    assertThat(Io.files(INPUTS.resolve(parser)))
        .filteredOn(
            input -> Parsers.BY_NAME.get(parser).test(Io.io(() -> Files.readAllBytes(input))))
        .as("the inputs that are accepted, and so make a round trip")
        .isNotEmpty();
    assertThat(Parsers.BY_NAME.get(parser)).rejects("${{".getBytes(UTF_8));
    if (LongRun.ON) {
      // An input that breaks it is saved beside the others, and so becomes a test.
      java(
              "-Xmx256m",
              "-Djdk.attach.allowAttachSelf=true",
              "-Dloam.parser=" + parser,
              "com.code_intelligence.jazzer.Jazzer",
              "--target_class=" + Parsers.class.getName(),
              "--instrumentation_includes=dev.loam.**:org.msgpack.**",
              "-max_total_time=" + Integer.getInteger("loam.fuzzSeconds", 60),
              "-timeout=10",
              "-artifact_prefix=" + INPUTS.resolve(parser) + "/",
              Io.directory(directory.resolve("corpus")),
              INPUTS.resolve(parser))
          .expect(0);
    }
  }

  @Test
  void valuesPastTheLimitsAreRefusedInASmallHeap() {
    java("-Xmx32m", Parsers.class.getName()).expect(0);
  }

  @Test
  void filesPastTheLimitsAreRefusedInASmallHeap() throws IOException {
    try (RandomAccessFile huge =
        new RandomAccessFile(directory.resolve("huge.json").toFile(), "rw")) {
      huge.setLength(1L << 30);
    }
    Io.write(directory.resolve("deep.yaml"), "x-a: " + "[".repeat(3_000_000));
    Io.write(directory.resolve("deep.json"), "{\"format_version\": " + "[".repeat(1_000_000));
    Io.write(directory.resolve("many.yaml"), "x-a:\n" + "- 1\n".repeat(2_100_000));
    Io.write(
        directory.resolve("aliases.yaml"),
        "x-0: &a0 [x, x]\n"
            + IntStream.range(1, 40)
                .mapToObj(i -> "x-%d: &a%1$d [*a%d, *a%2$d]\n".formatted(i, i - 1))
                .collect(joining()));
    Map.of(
            "agent validate huge.json",
            "limit of 32 MiB",
            "export huge.json",
            "limit of 256 MiB",
            "agent validate deep.yaml",
            "limit of 64 levels",
            "export deep.json",
            "200 levels",
            "agent validate many.yaml",
            "limit of 2000000 values",
            "agent validate aliases.yaml",
            "limit of 2000000 values")
        .forEach(
            (command, refusal) ->
                assertThat(
                        new Run(
                                directory,
                                Map.of("LOAM_JAVA_OPTS", "-Xmx48m"),
                                Built.LOAM,
                                List.of(command.split(" ")),
                                "--providers",
                                Built.LOCAL_JARS)
                            .expect(1)
                            .all())
                    .contains(refusal));
  }
}
