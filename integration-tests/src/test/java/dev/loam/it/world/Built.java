package dev.loam.it.world;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.fixtures.Io;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** What the build has packaged, and the lab provider packaged likewise. */
public final class Built {
  public static final Path ROOT =
      Stream.iterate(Path.of("").toAbsolutePath(), Path::getParent)
          .filter(directory -> Files.isDirectory(directory.resolve(".mvn")))
          .findFirst()
          .orElseThrow();
  public static final Path SCRATCH = Io.directory(Path.of("target/scratch").toAbsolutePath());
  public static final Path LOAM = ROOT.resolve("tools/cli/target/loam/bin/loam");
  public static final Path LOCAL_JARS = ROOT.resolve("samples/local/target/provider");
  public static final Path LOCAL_MIRROR = ROOT.resolve("samples/local/target/mirror");

  private static Path labMirror;

  private Built() {}

  public static Path launcher(Path mirror) {
    return Io.files(mirror).stream()
        .filter(file -> file.getFileName().toString().startsWith("terraform-provider-"))
        .findFirst()
        .orElseThrow();
  }

  /** Returns the mirror with HashiCorp's providers. */
  public static Path goMirror() {
    return installed("LOAM_TEST_MIRROR");
  }

  /** Returns the mirror with old releases that are on the legacy SDK. */
  public static Path legacyMirror() {
    return installed("LOAM_TEST_LEGACY_MIRROR");
  }

  /** Returns the mirror with more cloud providers, which only the long run installs. */
  public static Path cloudMirror() {
    return installed("LOAM_TEST_CLOUD_MIRROR");
  }

  /** Returns the programs of the oldest PostgreSQL that the sample is tested on. */
  public static Path oldestPostgres() {
    return installed("LOAM_TEST_OLDEST_POSTGRES");
  }

  private static Path installed(String variable) {
    Path directory = Path.of(System.getenv().getOrDefault(variable, "none"));
    Assumptions.assumeTrue(
        Files.isDirectory(directory) || System.getenv("CI") != null,
        variable + " does not name a directory");
    return directory;
  }

  public static Path goProvider(String name) {
    return Io.files(goMirror()).stream()
        .filter(
            file -> file.getFileName().toString().startsWith("terraform-provider-" + name + "_"))
        .findFirst()
        .orElseThrow();
  }

  public static Path labJars() {
    return launcher(labMirror()).resolveSibling("lib/provider");
  }

  public static synchronized Path labMirror() {
    if (labMirror == null) {
      labMirror = mirrorOf("lab", "dev.loam.fixtures.lab.LabProvider");
    }
    return labMirror;
  }

  /**
   * Returns a new mirror with the test classes of a provider's package, laid out as the local
   * sample is.
   */
  public static Path mirrorOf(String name, String providerClass) {
    Path mirror = SCRATCH.resolve("mirror-" + UUID.randomUUID());
    Path sample = launcher(LOCAL_MIRROR);
    Path home =
        mirror
            .resolve("example.com/loam/" + name + "/1.0.0")
            .resolve(sample.getParent().getFileName());
    Stream.of("lib/runtime", "lib/cache.sh", "lib/share.sh")
        .forEach(part -> Io.copy(sample.resolveSibling(part), home.resolve(part)));
    Io.copy(sample, home.resolve("terraform-provider-" + name));
    Path code =
        Io.io(
            () ->
                Path.of(
                    Class.forName(providerClass)
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI()));
    try (FileSystem archive = Files.isDirectory(code) ? null : FileSystems.newFileSystem(code);
        JarOutputStream jar =
            new JarOutputStream(
                Files.newOutputStream(
                    Io.directory(home.resolve("lib/provider")).resolve(name + ".jar")))) {
      Path classes = archive == null ? code : archive.getPath("/");
      for (Path file : Io.files(classes.resolve(providerClass.replace('.', '/')).getParent())) {
        jar.putNextEntry(new JarEntry(classes.relativize(file).toString()));
        Files.copy(file, jar);
      }
      jar.putNextEntry(new JarEntry("META-INF/services/dev.loam.api.Provider"));
      jar.write(providerClass.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return mirror;
  }
}
