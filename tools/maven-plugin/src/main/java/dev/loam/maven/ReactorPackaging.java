package dev.loam.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Packages the samples and the command in Loam's own build, which cannot use this plugin's goals.
 */
public final class ReactorPackaging {
  private ReactorPackaging() {}

  /**
   * Takes {@code command TARGET JAR}, or {@code provider TARGET JAR VERSION HOST_TARGET HOST_JAR}.
   */
  public static void main(String[] arguments) throws IOException {
    Path target = Path.of(arguments[1]);
    if (arguments[0].equals("command")) {
      Packager.command(
          target.resolve("loam"),
          Stream.concat(Stream.of(Path.of(arguments[2])), dependencies(target)).toList());
    } else {
      Path host = Path.of(arguments[4]);
      Packager.provider(
          target,
          "example.com",
          "loam",
          arguments[3],
          Stream.concat(Stream.of(Path.of(arguments[2])), dependencies(target)).toList(),
          Stream.concat(Stream.of(host.resolve(arguments[5])), dependencies(host)).toList());
    }
  }

  private static Stream<Path> dependencies(Path target) throws IOException {
    return Arrays.stream(
            Files.readString(target.resolve("runtime.classpath")).split(File.pathSeparator))
        .map(Path::of);
  }
}
