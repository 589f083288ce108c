package dev.loam.packager;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.schema.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One version's place in a packed mirror, which may hold other versions and platforms. */
final class Mirror {
  /** A zip for one platform, with its hashes as a lock file has them. */
  record Archive(String platform, Path zip, List<String> hashes) {}

  private final Path directory;
  private final String version;

  Mirror(Path root, String address, String version) {
    directory = root.resolve(address);
    this.version = version;
  }

  /** Removes what an earlier build of this version left. */
  void removeVersion() throws IOException {
    for (Map.Entry<String, Path> file : Directories.files(directory).entrySet()) {
      if (file.getKey().equals(version + ".json") || file.getKey().contains("_" + version + "_")) {
        Files.delete(file.getValue());
      }
    }
  }

  /** Adds zips, or else changes nothing. The index comes last, since the mirror may be in use. */
  void add(List<Archive> archives) throws IOException {
    Value versions = read("index.json", "versions");
    Value platforms = read(version + ".json", "archives");
    for (Archive archive : archives) {
      Path copy = directory.resolve(archive.zip().getFileName());
      if (Files.exists(copy) && Files.mismatch(copy, archive.zip()) != -1) {
        throw Failure.of(
            "The mirror already has " + version,
            copy
                + " has other content, whose hash is in users' lock files. Release a new version.");
      }
    }
    Files.createDirectories(directory);
    for (Archive archive : archives) {
      String name = archive.zip().getFileName().toString();
      Files.move(
          Files.copy(archive.zip(), partial(), REPLACE_EXISTING),
          directory.resolve(name),
          ATOMIC_MOVE);
      platforms =
          platforms.with(
              archive.platform(),
              JsonObject.valueOf(Map.of("url", name, "hashes", archive.hashes())));
    }
    write(version + ".json", "archives", platforms);
    write("index.json", "versions", versions.with(version, Value.object(Map.of())));
  }

  private Value read(String name, String member) throws IOException {
    Path file = directory.resolve(name);
    try {
      return Value.object(
          Files.exists(file)
              ? Json.parse(Files.readAllBytes(file)).get(member).entries()
              : Map.of());
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw Failure.of(
          "Cannot read " + file, "It must be a JSON object with an object called " + member + ".");
    }
  }

  private void write(String name, String member, Value content) throws IOException {
    Files.move(
        Files.writeString(partial(), Json.printIndented(Value.object(Map.of(member, content)))),
        directory.resolve(name),
        ATOMIC_MOVE);
  }

  private Path partial() {
    return directory.resolve(".partial");
  }
}
