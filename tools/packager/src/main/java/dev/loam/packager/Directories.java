package dev.loam.packager;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.Failure;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What packaging does with directories. */
final class Directories {
  private Directories() {}

  /** Removes whatever is at a path, and returns the path. */
  static Path fresh(Path directory) throws IOException {
    if (Files.exists(directory)) {
      try (Stream<Path> files = Files.walk(directory)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          // jlink makes some files read-only, which Windows will not delete.
          if (!file.toFile().setWritable(true) || !file.toFile().delete()) {
            Files.delete(file);
          }
        }
      }
    }
    return directory;
  }

  static void copyJars(List<Path> jars, Path directory) throws IOException {
    Files.createDirectories(directory);
    for (Path jar : jars) {
      if (Files.isDirectory(jar)) {
        throw Failure.of(
            "Cannot package " + jar,
            "It is a directory on the provider's class path. Put its files in a jar.");
      }
      // Artifacts of different groups can have the same file name.
      Path copy = directory.resolve(jar.getFileName());
      for (int n = 2; Files.exists(copy); n++) {
        copy = directory.resolve(n + "-" + jar.getFileName());
      }
      Files.copy(jar, copy);
    }
  }

  /**
   * Returns the files under a directory by their relative names, with {@code /} between the parts.
   */
  static SortedMap<String, Path> files(Path directory) throws IOException {
    SortedMap<String, Path> found = new TreeMap<>();
    if (Files.isDirectory(directory)) {
      try (Stream<Path> files = Files.walk(directory)) {
        files
            .filter(Files::isRegularFile)
            .forEach(
                file ->
                    found.put(
                        directory.relativize(file).toString().replace(File.separatorChar, '/'),
                        file));
      }
    }
    return found;
  }

  static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  /** Returns a text file that a person wrote, with no byte order mark and with plain line ends. */
  static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "").replace("\r\n", "\n");
  }
}
