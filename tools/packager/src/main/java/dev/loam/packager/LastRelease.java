package dev.loam.packager;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.engine.version.Versions;
import dev.loam.schema.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The record in a project of what its last release promised. */
final class LastRelease {
  private static final String FILE = "schemas/released.json";
  private static final int FORMAT = 2;

  private final Path file;
  private final Packager provider;

  LastRelease(Path base, Packager provider) {
    file = base.resolve(FILE);
    this.provider = provider;
  }

  /** Records the present schema as released, and returns the file's name. */
  String record() throws IOException {
    Directories.write(
        file,
        Json.printIndented(
            new JsonObject()
                .put("format", FORMAT)
                .put("version", provider.version)
                .put("types", SchemaContract.of(provider.source.schema()))
                .build()));
    return FILE;
  }

  /**
   * Fails if the present schema breaks a promise, unless the author has accepted that break. A new
   * major version may break any but those to stored state.
   */
  void check() throws IOException {
    if (Files.notExists(file)) {
      return;
    }
    try {
      Value last = Json.parse(Files.readAllBytes(file));
      if (!List.of(Value.of(1), Value.of(FORMAT)).contains(last.get("format"))) {
        throw new IllegalArgumentException(
            "it is not of format 1 or " + FORMAT + ", which this Loam reads");
      }
      String version = last.get("version").asString();
      String acceptedIn = "breaks-since-" + version + ".txt";
      Path accepted = file.resolveSibling(acceptedIn);
      List<String> breaks =
          new ArrayList<>(
              new BreakingChanges(last.get("types"), SchemaContract.of(provider.source.schema()))
                  .list(isNewMajor(version)));
      if (Files.exists(accepted)) {
        breaks.removeAll(Directories.text(accepted).lines().map(String::strip).toList());
      }
      if (!breaks.isEmpty()) {
        throw Failure.of(
            "The schema breaks users of " + version,
            breaks.stream().collect(joining("\n  ", "\n  ", "\n"))
                + "What breaks stored state needs an upgrade. What breaks configurations needs a"
                + " new major version, even if there is an upgrade: 2.0.0 after 1.4.0, or 0.5.0"
                + " after 0.4.0. To accept one break anyway, copy its line into schemas/"
                + acceptedIn
                + ".");
      }
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw Failure.of(
          "Cannot read " + file, e.getMessage() + ". Restore it from version control.");
    }
  }

  /** Below 1.0.0, the second number is the one that tells users of a break. */
  private boolean isNewMajor(String released) {
    return Versions.isOlder(released, provider.version.replaceFirst("^(0\\.\\d+|\\d+).*", "$1"));
  }
}
