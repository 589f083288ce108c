package dev.loam.it.world;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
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
  public static final Path SCRATCH = directory(Path.of("target/scratch").toAbsolutePath());
  public static final Path LOAM = ROOT.resolve("tools/cli/target/loam/bin/loam");
  public static final Path LOCAL_JARS = ROOT.resolve("samples/local/target/provider");
  public static final Path LOCAL_MIRROR = ROOT.resolve("samples/local/target/mirror");
  public static final boolean LONG = Boolean.getBoolean("loam.long");

  private static Path labMirror;

  private Built() {}

  public static Path launcher(Path mirror) {
    return files(mirror).stream()
        .filter(file -> file.getFileName().toString().startsWith("terraform-provider-"))
        .findFirst()
        .orElseThrow();
  }

  /** Returns the mirror with HashiCorp's providers. */
  public static Path goMirror() {
    Path mirror = Path.of(System.getenv().getOrDefault("LOAM_TEST_MIRROR", "none"));
    Assumptions.assumeTrue(
        Files.isDirectory(mirror) || System.getenv("CI") != null,
        "LOAM_TEST_MIRROR does not name a mirror of HashiCorp's providers");
    return mirror;
  }

  public static Path goProvider(String name) {
    return files(goMirror()).stream()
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
      labMirror = mirrorOf("lab", "dev.loam.it.lab.LabProvider");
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
        .forEach(part -> copy(sample.resolveSibling(part), home.resolve(part)));
    copy(sample, home.resolve("terraform-provider-" + name));
    Path classes = Path.of("target/test-classes");
    try (JarOutputStream jar =
        new JarOutputStream(
            Files.newOutputStream(
                directory(home.resolve("lib/provider")).resolve(name + ".jar")))) {
      for (Path file : files(classes.resolve(providerClass.replace('.', '/')).getParent())) {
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

  public static void copy(Path from, Path to) {
    for (Path file : files(from)) {
      Path copy = to.resolve(from.relativize(file));
      directory(copy.getParent());
      io(() -> Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES));
    }
  }

  public static List<Path> files(Path root) {
    return io(
        () -> {
          try (Stream<Path> files = Files.walk(root)) {
            return files.filter(Files::isRegularFile).sorted().toList();
          }
        });
  }

  public static Path directory(Path path) {
    return io(() -> Files.createDirectories(path));
  }

  public static String read(Path file) {
    return io(() -> new String(Files.readAllBytes(file), UTF_8));
  }

  public static Path write(Path file, String text) {
    directory(file.getParent());
    return io(() -> Files.writeString(file, text));
  }

  public static int freePort() {
    return io(
        () -> {
          try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
          }
        });
  }

  /** Returns the status and the body of a loopback URL, with a space between. */
  public static String fetch(int port, String path) {
    HttpResponse<String> response =
        io(
            () ->
                HttpClient.newHttpClient()
                    .send(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                            .build(),
                        HttpResponse.BodyHandlers.ofString()));
    return response.statusCode() + " " + response.body();
  }

  public static <T> T io(Callable<T> work) {
    try {
      return work.call();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
