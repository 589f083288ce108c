package dev.loam.packager;

import dev.loam.launcher.Platform;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Packages the samples and the command in Loam's own build, which cannot use its Maven plugin. */
public final class ReactorPackaging {
  private ReactorPackaging() {}

  /**
   * Takes {@code command TARGET JAR}, or {@code provider|release TARGET JAR VERSION HOST_TARGET
   * HOST_JAR}.
   */
  public static void main(String[] arguments) throws IOException {
    Path target = Path.of(arguments[1]);
    List<Path> jars = withDependencies(Path.of(arguments[2]), target);
    if (arguments[0].equals("command")) {
      Directories.copyJars(jars, Directories.fresh(target.resolve("loam")).resolve("lib/runtime"));
      Launchers.command(target.resolve("loam"));
      return;
    }
    Path host = Path.of(arguments[4]);
    Packager provider =
        new Packager(
            new Project(
                BuildTool.MAVEN,
                target.resolve(".."),
                target,
                "example.com",
                "loam",
                arguments[3],
                jars,
                withDependencies(host.resolve(arguments[5]), host),
                List.of()));
    provider.writeTo(target);
    if (arguments[0].equals("release")) {
      new Release(provider, target)
          .write(
              new ReleaseSettings(List.of(), List.of(Platform.current()), List.of(), null, null));
    }
  }

  private static List<Path> withDependencies(Path jar, Path target) throws IOException {
    return Stream.concat(
            Stream.of(jar),
            Arrays.stream(
                    Files.readString(target.resolve("runtime.classpath")).split(File.pathSeparator))
                .map(Path::of))
        .toList();
  }
}
