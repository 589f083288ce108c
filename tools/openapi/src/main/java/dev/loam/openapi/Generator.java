package dev.loam.openapi;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.openapi.config.Config;
import dev.loam.openapi.document.OpenApiDocument;
import dev.loam.openapi.resource.ResourceModel;
import dev.loam.openapi.resource.ResourceReader;
import dev.loam.openapi.resource.Words;
import dev.loam.openapi.source.ProviderWriter;
import dev.loam.openapi.source.ResourceWriter;
import dev.loam.schema.Diagnostic;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Writes the Java of the provider that a {@code loam-openapi.yaml} describes. The build plugins
 * call it.
 */
public final class Generator {
  private static final String MARK = "// Generated from " + Config.FILE;

  private Generator() {}

  /** Takes the file and the directory to write into, and prints any mistakes. */
  public static void main(String[] arguments) throws IOException {
    try {
      generate(Path.of(arguments[0]), Path.of(arguments[1]));
    } catch (Failure e) {
      e.errors().forEach(System.err::println);
      System.exit(1);
    }
  }

  /**
   * Brings a directory of generated sources up to date. A file that has not changed is not written,
   * so it is not compiled again.
   *
   * @throws Failure with each mistake and its place
   */
  public static void generate(Path file, Path directory) throws IOException {
    Config config = Config.read(file);
    Path home = directory.resolve(config.javaPackage().replace('.', '/'));
    Map<Path, String> wanted = new HashMap<>();
    sources(config).forEach((name, source) -> wanted.put(home.resolve(name + ".java"), source));
    Files.createDirectories(home);
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path old : files.filter(each -> each.toString().endsWith(".java")).toList()) {
        String text = Files.readString(old, StandardCharsets.ISO_8859_1);
        if (text.equals(wanted.get(old))) {
          wanted.remove(old);
        } else if (text.startsWith(MARK)) {
          Files.delete(old);
        }
      }
    }
    for (Map.Entry<Path, String> source : wanted.entrySet()) {
      Files.writeString(source.getKey(), source.getValue());
    }
  }

  private static Map<String, String> sources(Config config) {
    OpenApiDocument document = new OpenApiDocument(config.document());
    List<ResourceWriter> resources =
        resources(config, document).stream()
            .map(resource -> new ResourceWriter(config.javaPackage(), resource))
            .toList();
    Map<String, String> sources = new TreeMap<>();
    resources.forEach(resource -> sources.put(resource.className(), resource.source()));
    sources.put("Resources", new ProviderWriter(config).resources(resources));
    sources.put("Settings", new ProviderWriter(config).settings(document));
    return sources;
  }

  /** Reads each resource, and reports the mistakes in all of them together. */
  static List<ResourceModel> resources(Config config, OpenApiDocument document) {
    List<ResourceModel> resources = new ArrayList<>();
    List<Diagnostic> mistakes = new ArrayList<>();
    Set<String> names = new HashSet<>();
    config
        .resources()
        .forEach(
            (name, entry) -> {
              try {
                if (!names.add(Words.squash(name))) {
                  throw entry.mistake(
                      "path",
                      name + " differs from another resource's name only by its underscores");
                }
                resources.add(ResourceReader.read(document, name, entry));
              } catch (Failure e) {
                mistakes.addAll(e.errors());
              }
            });
    if (!mistakes.isEmpty()) {
      throw Failure.of(mistakes.stream().distinct().toList());
    }
    return resources;
  }
}
