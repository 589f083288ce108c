package dev.loam.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Finds the programs that a test needs. */
public final class Programs {
  private Programs() {}

  /**
   * Returns a program on PATH. Without it the test is skipped, or fails if the variable {@code CI}
   * is set.
   */
  public static Path require(String name) {
    return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .filter(directory -> !directory.isEmpty())
        .flatMap(
            directory -> Stream.of(Path.of(directory, name), Path.of(directory, name + ".exe")))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst()
        .map(Path::toAbsolutePath)
        .orElseGet(() -> missing(name + " is not on PATH"));
  }

  static Path missing(String why) {
    if (!System.getenv().getOrDefault("CI", "").isEmpty()) {
      throw new AssertionError(why + ", and under CI no test may be skipped");
    }
    return Assumptions.abort(why);
  }
}
