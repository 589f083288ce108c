package dev.loam.packager;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Json;
import dev.loam.schema.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The files that add one version to a mirror or a registry, which may hold others. */
final class Publication {
  private final String version;
  private final Map<String, Path> permanent = new LinkedHashMap<>();
  private final Map<String, Content> replaceable = new LinkedHashMap<>();

  private interface Content {
    byte[] at(Destination destination) throws IOException;
  }

  Publication(String version) {
    this.version = version;
  }

  /** Adds a file whose hashes get into users' lock files, so that it must never change. */
  void permanent(String path, Path file) {
    permanent.put(path, file);
  }

  void replaceable(String path, byte[] content) {
    replaceable.put(path, destination -> content);
  }

  /** Adds a change to a JSON object that others have a part in. A missing one is empty. */
  void index(String path, UnaryOperator<Value> change) {
    replaceable.put(
        path,
        destination -> {
          try {
            Value old =
                Value.object(
                    destination
                        .read(path)
                        .map(bytes -> Json.parse(bytes).entries())
                        .orElse(Map.of()));
            return Json.printIndented(change.apply(old)).getBytes(UTF_8);
          } catch (IllegalArgumentException | IllegalStateException e) {
            throw Failure.of(
                "Cannot add to " + destination.name(path),
                "It is not the index that was expected: " + e.getMessage());
          }
        });
  }

  /**
   * Returns the paths of the permanent files that a destination lacks, or fails if anything there
   * is in the way.
   */
  List<String> check(Destination destination) throws IOException {
    for (Content content : replaceable.values()) {
      content.at(destination);
    }
    List<String> missing = new ArrayList<>();
    for (Map.Entry<String, Path> file : permanent.entrySet()) {
      byte[] found = destination.read(file.getKey()).orElse(new byte[0]);
      int difference = Arrays.mismatch(found, Files.readAllBytes(file.getValue()));
      // Some servers keep the start of an upload that was cut off. No whole zip is the start of
      // another.
      if (found.length == 0 || (difference == found.length && file.getKey().endsWith(".zip"))) {
        missing.add(file.getKey());
      } else if (difference >= 0) {
        throw Failure.of(
            "Version " + version + " is already published",
            destination.name(file.getKey())
                + " has other content, whose hash may be in users' lock files. Release a new"
                + " version.");
      }
    }
    return missing;
  }

  /**
   * Writes the permanent files, and then the others in the order that they were added, so that no
   * index names a file that is not there yet.
   */
  void writeTo(Destination destination) throws IOException {
    for (String path : check(destination)) {
      byte[] content = Files.readAllBytes(requireNonNull(permanent.get(path)));
      destination.write(path, content);
      // A server that hides its files from this user would hide its indexes too, and they would be
      // lost.
      if (!Arrays.equals(content, destination.read(path).orElse(null))) {
        throw Failure.of(
            "Cannot read back " + destination.name(path),
            "The user that publishes must be able to read what it writes. No index was changed.");
      }
    }
    // Each index is read again, since another version may have been published during the uploads.
    for (Map.Entry<String, Content> file : replaceable.entrySet()) {
      byte[] content = file.getValue().at(destination);
      if (!Arrays.equals(content, destination.read(file.getKey()).orElse(null))) {
        destination.write(file.getKey(), content);
      }
    }
  }
}
