package dev.loam.agent.config;

import dev.loam.engine.lifecycle.Failure;
import dev.loam.schema.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Everything that a configuration is read from.
 *
 * @param path a file, or a directory of files
 */
public record Inputs(
    Path path,
    Map<String, String> variables,
    List<Path> variableFiles,
    Map<String, String> environment) {
  private static final Pattern CONFIG_FILE =
      Pattern.compile("[^.#~].*\\.(ya?ml|json)", Pattern.CASE_INSENSITIVE);

  List<Path> files() {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    Set<Path> others =
        variableFiles.stream()
            .map(file -> file.toAbsolutePath().normalize())
            .collect(Collectors.toSet());
    try (Stream<Path> files = Files.list(path)) {
      return files
          .filter(
              file ->
                  CONFIG_FILE.matcher(String.valueOf(file.getFileName())).matches()
                      && !others.contains(file.toAbsolutePath().normalize()))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new Place(path.toString(), 0).mistake("it cannot be listed: " + e);
    }
  }

  /** Returns each document as plain JSON, in order. */
  public Map<Place, Value> documents() {
    YamlReader yaml = new YamlReader();
    Map<Place, Value> documents = new LinkedHashMap<>();
    files()
        .forEach(
            file ->
                yaml.read(file)
                    .forEach(document -> documents.put(document.place(), document.toJson())));
    return documents;
  }

  /** Returns something that differs whenever a file has been saved, added or removed. */
  public Object fingerprint() {
    try {
      List<Object> facts = new ArrayList<>();
      for (Path file : Stream.concat(files().stream(), variableFiles.stream()).toList()) {
        facts.add(List.of(file, Files.readAttributes(file, "size,lastModifiedTime,fileKey")));
      }
      return facts;
    } catch (IOException | Failure e) {
      return e.toString();
    }
  }
}
