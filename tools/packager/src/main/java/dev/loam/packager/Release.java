package dev.loam.packager;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.launcher.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Writes a provider's self-contained zips, with the files that registries and mirrors want beside
 * them.
 */
final class Release {
  private final Packager provider;
  private final Path directory;
  private final Path work;
  private final String prefix;
  private final List<Mirror.Archive> archives = new ArrayList<>();

  Release(Packager provider, Path target) {
    this.provider = provider;
    directory = target.resolve("release");
    work = target.resolve("release-work");
    prefix = "terraform-provider-" + provider.source.name() + "_" + provider.version + "_";
  }

  /** Writes everything but the signature, and returns the file of checksums. */
  Path write(List<Path> otherJdks, List<String> moreModules) throws IOException {
    Map<String, Jdk> byPlatform = new TreeMap<>();
    for (Path path : otherJdks) {
      Jdk jdk = Jdk.at(path);
      Jdk other = byPlatform.put(jdk.platform(), jdk);
      if (other != null) {
        throw Failure.of(
            "Two JDKs for " + jdk.platform(),
            other.home() + " and " + path + " are for one platform, which can have only one zip.");
      }
    }
    byPlatform.putIfAbsent(Platform.current(), Jdk.running());
    List<Jdk> linkers =
        Stream.concat(byPlatform.values().stream(), Stream.of(Jdk.running())).toList();
    Set<String> modules = JdkModules.usedBy(provider.allJars());
    modules.addAll(moreModules);

    // Only the mirror keeps earlier releases. The files beside it are one release's.
    for (Map.Entry<String, Path> file :
        Directories.files(Files.createDirectories(directory)).entrySet()) {
      if (!file.getKey().startsWith("mirror/")) {
        Files.delete(file.getValue());
      }
    }
    SortedMap<String, Path> published = new TreeMap<>();
    for (Jdk jdk : byPlatform.values()) {
      jdk.link(modules, linkers, Directories.fresh(work).resolve("runtime"));
      provider.layOut(work, jdk);
      if (ClassArchive.suits(jdk)) {
        ClassArchive.addTo(work);
      }
      String name = prefix + jdk.platform() + ".zip";
      SortedMap<String, Path> content = Directories.files(work);
      Path zip = Zips.ofFiles(content, directory.resolve(name));
      published.put(name, zip);
      // Terraform's h1 is the digest of a listing in the form that shasum prints.
      String h1 =
          Base64.getEncoder().encodeToString(sha256().digest(listing(content).getBytes(UTF_8)));
      archives.add(
          new Mirror.Archive(jdk.platform(), zip, List.of("h1:" + h1, "zh:" + checksum(zip))));
    }
    Directories.fresh(work);
    Mirror own = new Mirror(directory.resolve("mirror"), provider.address, provider.version);
    own.removeVersion();
    own.add(archives);
    String manifest = prefix + "manifest.json";
    published.put(
        manifest,
        json(
            directory.resolve(manifest),
            Map.of("version", 1, "metadata", Map.of("protocol_versions", List.of("6.0")))));
    return Directories.write(directory.resolve(prefix + "SHA256SUMS"), listing(published));
  }

  /** Adds the zips that have been written to another mirror. */
  void addTo(Path mirror) throws IOException {
    new Mirror(mirror, provider.address, provider.version).add(archives);
  }

  private static Path json(Path file, Object content) throws IOException {
    return Directories.write(file, Json.printIndented(JsonObject.valueOf(content)));
  }

  private static String listing(SortedMap<String, Path> files) throws IOException {
    StringBuilder lines = new StringBuilder();
    for (Map.Entry<String, Path> file : files.entrySet()) {
      lines.append(checksum(file.getValue())).append("  ").append(file.getKey()).append('\n');
    }
    return lines.toString();
  }

  private static String checksum(Path file) throws IOException {
    return HexFormat.of().formatHex(sha256().digest(Files.readAllBytes(file)));
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }
}
