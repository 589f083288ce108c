package dev.loam.export.shape;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.LimitedFile;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds discovery documents: first among those that the user gives, and then the built-in ones. */
final class Discovery {
  private static final int MAX_MEBIBYTES = 64;

  private final Map<String, Value> documents = new HashMap<>();
  private final List<Path> directories = new ArrayList<>();

  Discovery(List<Path> given) {
    for (Path path : given) {
      if (!Files.isDirectory(path)) {
        Value document = read(path);
        documents.put(
            JsonValues.bare(document.get("name")) + "." + JsonValues.bare(document.get("version")),
            document);
      } else if (Stream.of(Objects.requireNonNullElse(path.toFile().list(), new String[0]))
          .anyMatch(name -> name.matches("\\w+\\.\\w+\\.json"))) {
        directories.add(path);
      } else {
        throw Failure.of(
            "Cannot use " + path,
            "It has no discovery document with a name such as container.v1.json.");
      }
    }
  }

  /** Returns the schemas of an API such as {@code container.v1}. */
  Optional<Value> schemas(String api) {
    return Optional.ofNullable(
            documents.computeIfAbsent(
                api,
                name ->
                    directories.stream()
                        .map(directory -> directory.resolve(name + ".json"))
                        .filter(Files::exists)
                        .findFirst()
                        .map(Discovery::read)
                        .or(() -> builtIn(name + ".json").map(Json::parse))
                        .orElse(null)))
        .map(document -> document.get("schemas"));
  }

  static Optional<byte[]> builtIn(String name) {
    try (InputStream in = Discovery.class.getResourceAsStream(name)) {
      return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Value read(Path file) {
    try {
      Value document = Json.parse(LimitedFile.read(file, MAX_MEBIBYTES));
      if (!document.hasEntries()
          || !document.get("schemas").hasEntries()
          || document.get("name").isNull()
          || document.get("version").isNull()) {
        throw new IllegalArgumentException(
            "it is not a discovery document, which has a name, a version and schemas");
      }
      return document;
    } catch (IOException | IllegalArgumentException e) {
      throw Failure.of(
          "Cannot use " + file,
          e instanceof IOException ? e.toString() : String.valueOf(e.getMessage()));
    }
  }
}
