package dev.loam.agent.config.variable;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.LimitedFile;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.expressions.yaml.YamlReader;
import dev.loam.schema.Value;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Everything that a configuration is read from.
 *
 * @param path a file, or a directory of files
 * @param policy is no part of the configuration, though it may be in that directory
 */
public record Inputs(
    Path path,
    Map<String, String> variables,
    List<Path> variableFiles,
    Map<String, String> environment,
    Optional<Path> policy) {
  /** Makes those that have no policy. */
  public Inputs(
      Path path,
      Map<String, String> variables,
      List<Path> variableFiles,
      Map<String, String> environment) {
    this(path, variables, variableFiles, environment, Optional.empty());
  }

  /** Returns these with a policy file, or none. */
  public Inputs withPolicy(Optional<Path> file) {
    return new Inputs(path, variables, variableFiles, environment, file);
  }

  private static final Pattern CONFIG_FILE =
      Pattern.compile("[^.#~].*\\.(ya?ml|json)", Pattern.CASE_INSENSITIVE);

  private static final int DEEPEST_SUBFOLDER = 5;

  public List<Path> files() {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    return find(1).toList();
  }

  /** Refuses a configuration file in a subfolder, whose resources would be taken as removed. */
  public void checkSubfolders() {
    if (!Files.isDirectory(path)) {
      return;
    }
    find(DEEPEST_SUBFOLDER)
        .filter(file -> path.relativize(file).getNameCount() > 1 && isConfiguration(file))
        .findFirst()
        .ifPresent(
            file -> {
              throw new SourceLocation(String.valueOf(file.getParent()), 0)
                  .mistake(
                      "subfolders are not read, but this one has the configuration file "
                          + file.getFileName()
                          + ". Move that up into "
                          + path
                          + ". To leave it out, move it elsewhere, or start the folder's name with"
                          + " a dot");
            });
  }

  private static boolean isConfiguration(Path file) {
    try {
      return !file.toString().endsWith(".tf.json")
          && new YamlReader()
              .read(file).stream()
                  .anyMatch(
                      document ->
                          document instanceof Syntax.Mapping top
                              && top.get("resource")
                                  .filter(section -> !(section instanceof Syntax.Scalar))
                                  .isPresent());
    } catch (Failure notYaml) {
      return false;
    }
  }

  /** Returns the files with a configuration's name, down to a depth and outside hidden folders. */
  private Stream<Path> find(int depth) {
    Set<Path> others =
        Stream.concat(variableFiles.stream(), policy.stream())
            .map(file -> file.toAbsolutePath().normalize())
            .collect(Collectors.toSet());
    List<Path> found = new ArrayList<>();
    try {
      Files.walkFileTree(
          path,
          Set.of(FileVisitOption.FOLLOW_LINKS),
          depth,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
              return !folder.equals(path) && String.valueOf(folder.getFileName()).startsWith(".")
                  ? FileVisitResult.SKIP_SUBTREE
                  : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              if (CONFIG_FILE.matcher(String.valueOf(file.getFileName())).matches()
                  && !others.contains(file.toAbsolutePath().normalize())) {
                found.add(file);
              }
              return FileVisitResult.CONTINUE;
            }

            /**
             * A subfolder such as lost+found is not ours to list, but a missed file would count as
             * removed.
             */
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
              if (depth == 1) {
                throw e;
              }
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (IOException e) {
      throw new SourceLocation(path.toString(), 0).mistake("it cannot be listed: " + e);
    }
    return found.stream().sorted();
  }

  /** Returns the environment that providers get, which lacks the variables' values. */
  public Map<String, String> providerEnvironment() {
    Map<String, String> rest = new HashMap<>(environment);
    rest.keySet().removeIf(name -> name.startsWith(Variables.ENVIRONMENT_PREFIX));
    return rest;
  }

  /** Returns each document as plain JSON, in order. */
  public Map<SourceLocation, Value> documents() {
    YamlReader yaml = new YamlReader();
    Map<SourceLocation, Value> documents = new LinkedHashMap<>();
    files()
        .forEach(
            file ->
                yaml.read(file)
                    .forEach(document -> documents.put(document.place(), document.toJson())));
    return documents;
  }

  /** The same, for YAML that is not in a file. */
  public static Map<SourceLocation, Value> documents(byte[] yaml, String source) {
    Map<SourceLocation, Value> documents = new LinkedHashMap<>();
    new YamlReader()
        .read(yaml, source)
        .forEach(document -> documents.put(document.place(), document.toJson()));
    return documents;
  }

  /**
   * Returns a text that differs whenever a file's content or a variable does. It has the secrets in
   * it.
   */
  public String content() {
    Map<String, String> parts = new TreeMap<>(variables);
    environment.forEach(
        (name, value) -> {
          if (name.startsWith(Variables.ENVIRONMENT_PREFIX)) {
            parts.put(name, value);
          }
        });
    for (Path file : Stream.concat(files().stream(), variableFiles.stream()).toList()) {
      try {
        parts.put(
            "file " + parts.size() + " " + file.getFileName(),
            new String(LimitedFile.read(file, YamlReader.MAX_BYTES >> 20), ISO_8859_1));
      } catch (IOException | IllegalArgumentException e) {
        throw new SourceLocation(file.toString(), 0).mistake("it cannot be read: " + e);
      }
    }
    return Json.print(Value.fromJava(parts));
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
