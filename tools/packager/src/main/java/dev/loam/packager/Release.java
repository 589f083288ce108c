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
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;

/**
 * Writes a provider's self-contained zips, with the files that registries and mirrors want beside
 * them.
 */
final class Release {
  private static final LocalDateTime FIXED_TIME = LocalDateTime.of(2020, 1, 1, 0, 0);
  private static final Pattern EXECUTABLE =
      Pattern.compile("terraform-provider-[^/]*|runtime/bin/.*|runtime/lib/(jspawnhelper|jexec)");

  private final Packager provider;
  private final Path directory;
  private final Path work;
  private final String prefix;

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

    Path mirror =
        Files.createDirectories(
            Directories.fresh(directory).resolve("mirror").resolve(provider.address));
    JsonObject archives = new JsonObject();
    SortedMap<String, Path> published = new TreeMap<>();
    for (Jdk jdk : byPlatform.values()) {
      jdk.link(modules, linkers, Directories.fresh(work).resolve("runtime"));
      provider.layOut(work, jdk);
      String name = prefix + jdk.platform() + ".zip";
      SortedMap<String, Path> content = Directories.files(work);
      Path zip = zip(content, directory.resolve(name));
      published.put(name, zip);
      Files.copy(zip, mirror.resolve(name));
      // Terraform's h1 is the digest of a listing in the form that shasum prints.
      String h1 =
          Base64.getEncoder().encodeToString(sha256().digest(listing(content).getBytes(UTF_8)));
      archives.put(
          jdk.platform(),
          Map.of("url", name, "hashes", List.of("h1:" + h1, "zh:" + checksum(zip))));
    }
    Directories.fresh(work);
    json(mirror.resolve("index.json"), Map.of("versions", Map.of(provider.version, Map.of())));
    json(mirror.resolve(provider.version + ".json"), Map.of("archives", archives));
    String manifest = prefix + "manifest.json";
    published.put(
        manifest,
        json(
            directory.resolve(manifest),
            Map.of("version", 1, "metadata", Map.of("protocol_versions", List.of("6.0")))));
    return Directories.write(directory.resolve(prefix + "SHA256SUMS"), listing(published));
  }

  /**
   * Writes a zip with no entries for directories, which would give it another h1 hash than its
   * unpacked files.
   */
  private static Path zip(SortedMap<String, Path> content, Path zip) throws IOException {
    try (ZipArchiveOutputStream out = new ZipArchiveOutputStream(zip)) {
      for (Map.Entry<String, Path> file : content.entrySet()) {
        ZipArchiveEntry entry = new ZipArchiveEntry(file.getKey());
        // A zip holds local time, so this is the same bytes in every zone.
        entry.setTime(FIXED_TIME.atZone(ZoneId.systemDefault()).toInstant().toEpochMilli());
        entry.setUnixMode(
            UnixStat.FILE_FLAG | (EXECUTABLE.matcher(file.getKey()).matches() ? 0755 : 0644));
        out.putArchiveEntry(entry);
        Files.copy(file.getValue(), out);
        out.closeArchiveEntry();
      }
    }
    return zip;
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
