package dev.loam.packager;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.version.Versions;
import dev.loam.launcher.Platform;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A JDK on this machine, which may be for another platform.
 *
 * @param feature the first number of its version
 */
record Jdk(Path home, String platform, long feature, boolean musl) {
  static Jdk running() {
    Path home = Path.of(System.getProperty("java.home"));
    return new Jdk(
        home,
        Platform.current(),
        Runtime.version().feature(),
        Files.exists(Path.of("/etc/alpine-release")));
  }

  /** Reads the release file of the JDK that was unpacked at a path. */
  static Jdk at(Path given) throws IOException {
    Path home =
        Files.isDirectory(given.resolve("Contents/Home")) ? given.resolve("Contents/Home") : given;
    Properties release = new Properties();
    if (Files.exists(home.resolve("release"))) {
      release.load(new StringReader(Files.readString(home.resolve("release")).replace("\"", "")));
    }
    if (!release.keySet().containsAll(List.of("OS_NAME", "OS_ARCH", "JAVA_VERSION"))
        || Versions.isOlder(release.getProperty("JAVA_VERSION"), "17")) {
      throw Failure.of(
          "Not a JDK",
          given
              + " has no release file with OS_NAME, OS_ARCH and a JAVA_VERSION of 17 or later. Name"
              + " the directory that has bin and lib in it.");
    }
    return new Jdk(
        home,
        Platform.of(release.getProperty("OS_NAME"), release.getProperty("OS_ARCH")),
        Long.parseLong(release.getProperty("JAVA_VERSION").split("\\D", 2)[0]),
        "musl".equals(release.getProperty("LIBC")));
  }

  boolean runsHere() {
    return platform.equals(Platform.current()) && musl == running().musl;
  }

  boolean isWindows() {
    return platform.startsWith("windows");
  }

  /**
   * Makes a runtime of this JDK's modules, with the jlink of one of {@code all} that can run here.
   */
  void link(Set<String> modules, List<Jdk> all, Path output) throws IOException {
    Jdk linker =
        Stream.concat(Stream.of(this), all.stream())
            .filter(jdk -> jdk.runsHere() && jdk.feature == feature)
            .findFirst()
            .orElseThrow(
                () ->
                    Failure.of(
                        "Cannot build for " + platform,
                        "Its JDK is Java "
                            + feature
                            + ", and jlink must be of the same. Build on Java "
                            + feature
                            + ", or add such a JDK for this platform."));
    List<String> command =
        new ArrayList<>(
            List.of(
                linker.home.resolve("bin/jlink").toString(),
                "--add-modules",
                String.join(",", modules),
                "--no-header-files",
                "--no-man-pages",
                "--strip-java-debug-attributes",
                "--output",
                output.toString()));
    if (!linker.equals(this)) {
      if (!Files.isDirectory(home.resolve("jmods"))) {
        throw Failure.of(
            "Cannot build for " + platform,
            home
                + " has no jmods directory. Some vendors offer that as a separate download; unpack"
                + " it there.");
      }
      command.addAll(List.of("--module-path", home.resolve("jmods").toString()));
    }
    Tools.run(command, "");
    if (musl) {
      // Tells the launcher that this one does run on Alpine.
      Files.createFile(output.resolve("musl"));
    }
  }

  /** Returns the executable that jpackage gives to a console application on Windows. */
  byte[] applicationLauncher() throws IOException {
    try (FileSystem image =
        FileSystems.newFileSystem(URI.create("jrt:/"), Map.of("java.home", home.toString()))) {
      return Files.readAllBytes(
          image.getPath(
              "/modules/jdk.jpackage/jdk/jpackage/internal/resources/jpackageapplauncher.exe"));
    } catch (NoSuchFileException e) {
      throw Failure.of(
          "Cannot build for " + platform,
          home + " lacks the module jdk.jpackage, which has the launcher. Use a whole JDK.");
    }
  }
}
