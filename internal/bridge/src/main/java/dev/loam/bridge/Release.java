package dev.loam.bridge;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One version of one provider, for this machine.
 *
 * @param source its address, as much of it as is known
 * @param file its binary, or the zip that holds that. If it is locked, its directory
 */
record Release(String source, String version, Path file, Optional<LockFile.Entry> lock) {
  Release(String source, String version, Path file) {
    this(source, version, file, Optional.empty());
  }

  private static final Logger LOG = LoggerFactory.getLogger(Release.class);

  String name() {
    return source.substring(source.lastIndexOf('/') + 1);
  }

  /** Returns the directory that holds all of it, unless it is a zip or a bare binary. */
  Optional<Path> directory() {
    return lock.isPresent()
        ? Optional.of(file)
        : Optional.ofNullable(file.getParent())
            .filter(any -> source.contains("/") && !file.toString().endsWith(".zip"));
  }

  /** Returns the binary in a directory: as for Terraform, the first by name. */
  static Optional<Path> binaryIn(Path directory, String name) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .filter(
              file ->
                  String.valueOf(file.getFileName())
                          .matches(Pattern.quote("terraform-provider-" + name) + "([._].*)?")
                      && Files.isRegularFile(file))
          .sorted()
          .findFirst();
    }
  }

  /** Returns the binary, unpacking a zip into a private directory that goes when the JVM ends. */
  Path binary() throws IOException {
    if (lock.isPresent()) {
      lock.get().verify(file);
      return binaryIn(file, name())
          .orElseThrow(() -> new IOException("it holds no terraform-provider-" + name()));
    }
    if (!file.toString().endsWith(".zip")) {
      return file;
    }
    Path home = Files.createTempDirectory("loam-plugin-");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(home)));
    try (ZipFile zip = new ZipFile(file.toFile())) {
      for (ZipEntry entry : zip.stream().filter(each -> !each.isDirectory()).toList()) {
        Path target = home.resolve(entry.getName()).normalize();
        if (!target.startsWith(home)) {
          throw new IOException("its entry " + entry.getName() + " leads out of the package");
        }
        Files.createDirectories(target.getParent());
        Files.copy(zip.getInputStream(entry), target);
        // Java's zip reader does not give modes, and a package may run more than its main binary.
        if (!target.toFile().setExecutable(true)) {
          throw new IOException("cannot make " + target + " executable");
        }
      }
    }
    return binaryIn(home, name())
        .orElseThrow(() -> new IOException("it holds no terraform-provider-" + name()));
  }

  private static void remove(Path directory) {
    try (Stream<Path> files = Files.walk(directory)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    } catch (IOException e) {
      LOG.debug("Cannot remove {}", directory, e);
    }
  }
}
