package dev.loam.packager;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.launcher.Platform;
import dev.loam.schema.Value;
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
import java.util.TreeSet;
import java.util.stream.Stream;

/** Writes a provider's zips, with the files that registries and mirrors want beside them. */
final class Release {
  private static final List<String> USUAL_PLATFORMS =
      List.of("darwin_amd64", "darwin_arm64", "linux_amd64", "linux_arm64");

  final Path directory;
  private final Packager provider;
  private final Path work;
  private final String prefix;
  private final Path checksums;
  private final List<Archive> archives = new ArrayList<>();

  Release(Packager provider, Path target) {
    this.provider = provider;
    directory = target.resolve("release");
    work = target.resolve("release-work");
    prefix = "terraform-provider-" + provider.source.name() + "_" + provider.version + "_";
    checksums = directory.resolve(prefix + "SHA256SUMS");
  }

  /** Writes all that needs no signature, and returns the platforms whose zips have no runtime. */
  Set<String> write(ReleaseSettings settings) throws IOException {
    Map<String, Jdk> jdks = jdks(settings.jdks());
    Set<String> withoutJdk = platformsWithout(jdks.keySet(), settings.platforms());
    List<Jdk> linkers = Stream.concat(jdks.values().stream(), Stream.of(Jdk.running())).toList();
    Set<String> modules = JdkModules.usedBy(provider.allJars());
    modules.addAll(settings.jdkModules());
    clean();
    for (Jdk jdk : jdks.values()) {
      jdk.link(modules, linkers, Directories.fresh(work).resolve("runtime"));
      provider.layOut(work, jdk);
      if (ClassArchive.suits(jdk)) {
        ClassArchive.addTo(work);
      }
      zip(List.of(jdk.platform()));
    }
    if (!withoutJdk.isEmpty()) {
      provider.layOutWithScript(Directories.fresh(work));
      zip(List.copyOf(withoutJdk));
    }
    Directories.fresh(work);
    mirror().writeTo(new DirectoryDestination(directory.resolve("mirror")));

    SortedMap<String, Path> published = new TreeMap<>();
    archives.forEach(archive -> published.put(archive.name(), archive.zip()));
    String manifest = prefix + "manifest.json";
    Value content =
        new JsonObject()
            .put("version", 1)
            .put("metadata", Map.of("protocol_versions", Registry.PROTOCOLS))
            .build();
    published.put(
        manifest, Directories.write(directory.resolve(manifest), Json.printIndented(content)));
    Directories.write(checksums, listing(published));
    return withoutJdk;
  }

  Publication mirror() {
    return Mirror.of(provider.address, provider.version, archives);
  }

  /**
   * Signs what has been written, writes {@code registry/}, and returns this version's part of it.
   */
  Publication sign(String key) throws IOException {
    Publication registry =
        Registry.of(
            provider.address, provider.version, archives, checksums, Signing.sign(checksums, key));
    registry.writeTo(new DirectoryDestination(directory.resolve("registry")));
    return registry;
  }

  private static Map<String, Jdk> jdks(List<Path> given) throws IOException {
    Map<String, Jdk> byPlatform = new TreeMap<>();
    for (Path path : given) {
      Jdk jdk = Jdk.at(path);
      Jdk other = byPlatform.put(jdk.platform(), jdk);
      if (other != null) {
        throw Failure.of(
            "Two JDKs for " + jdk.platform(),
            other.home() + " and " + path + " are for one platform, which can have only one zip.");
      }
    }
    byPlatform.putIfAbsent(Platform.current(), Jdk.running());
    return byPlatform;
  }

  private static Set<String> platformsWithout(Set<String> withJdk, List<String> given) {
    Set<String> platforms = new TreeSet<>(given.isEmpty() ? USUAL_PLATFORMS : given);
    platforms.removeAll(withJdk);
    for (String platform : platforms) {
      if (!platform.matches(
          "(darwin|linux|freebsd|openbsd|solaris)_(amd64|arm64|arm|386|ppc64le|s390x|riscv64)")) {
        throw Failure.of(
            "Cannot build for " + platform,
            platform.startsWith("windows")
                ? "Its launcher comes from a JDK for Windows. Add one to jdks."
                : "A platform is written as Terraform writes it: "
                    + String.join(", ", USUAL_PLATFORMS)
                    + ".");
      }
    }
    return platforms;
  }

  /** Removes all but the other versions in the mirror and the registry. */
  private void clean() throws IOException {
    for (Map.Entry<String, Path> file :
        Directories.files(Files.createDirectories(directory)).entrySet()) {
      String name = file.getKey();
      if (!name.contains("/")
          || name.contains("/" + prefix)
          || name.contains("/" + provider.version + "/")
          || name.endsWith("/" + provider.version + ".json")) {
        Files.delete(file.getValue());
      }
    }
  }

  /** Zips what is laid out, for each platform that it suits. */
  private void zip(List<String> platforms) throws IOException {
    SortedMap<String, Path> content = Directories.files(work);
    Path zip = Zips.ofFiles(content, work.resolve("package.zip"));
    // Terraform's h1 is the digest of a listing in the form that shasum prints.
    String h1 =
        Base64.getEncoder().encodeToString(sha256().digest(listing(content).getBytes(UTF_8)));
    String checksum = checksum(zip);
    for (String platform : platforms) {
      archives.add(
          new Archive(
              platform,
              Files.copy(zip, directory.resolve(prefix + platform + ".zip")),
              checksum,
              h1));
    }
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
