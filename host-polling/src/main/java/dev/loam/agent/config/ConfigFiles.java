package dev.loam.agent.config;

import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.expressions.yaml.YamlReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The top-level sections of a configuration's files, and the signs that a file was cut short. */
final class ConfigFiles {
  final Map<String, Config.Gap> cutShort = new TreeMap<>();
  private final List<Syntax.Mapping> documents = new ArrayList<>();
  private final YamlReader yaml;

  ConfigFiles(YamlReader yaml) {
    this.yaml = yaml;
  }

  void read(Path file) {
    SourceLocation whole = new SourceLocation(file.toString(), 0);
    if (whole.fileName().endsWith(".tf")) {
      throw whole.mistake(
          "the agent reads YAML or JSON, and not Terraform's language. To generate a configuration"
              + " from a Terraform state, use import --tfstate with --generate-config");
    }
    List<Syntax> read = yaml.read(file);
    if (read.stream().allMatch(Syntax::isNull)) {
      throw whole.mistake(
          "the file is empty, as after a save that failed. To manage nothing in it, write resource:"
              + " {}");
    }
    List<Syntax.Mapping> own = read.stream().map(ConfigFiles::topLevel).toList();
    documents.addAll(own);
    boolean saysNothing =
        read.stream()
            .allMatch(
                document -> document instanceof Syntax.Mapping map && map.entries().isEmpty());
    List<Syntax> sections =
        own.stream().flatMap(document -> document.get("resource").stream()).toList();
    if (sections.isEmpty() && !saysNothing) {
      cutShort.put(whole.fileName(), new Config.Gap(whole, "it has no resources", "resource: {}"));
    }
    sections.stream()
        .flatMap(section -> section.labelled("resource").stream())
        .filter(type -> type.value().isNull())
        .findFirst()
        .ifPresent(
            type ->
                cutShort.put(
                    whole.fileName(),
                    new Config.Gap(
                        type.place(), type.key() + " has nothing under it", type.key() + ": {}")));
  }

  /** A key that starts with {@code x-} is the user's own, as a home for anchors. */
  private static Syntax.Mapping topLevel(Syntax document) {
    Syntax.Mapping mapping = document.mapping("a configuration");
    return mapping
        .without(
            mapping.entries().keySet().stream()
                .filter(key -> key.startsWith("x-") || key.equals("$schema"))
                .toList())
        .allowing(ConfigReader.SECTIONS, "a configuration");
  }

  boolean areEmpty() {
    return documents.stream().allMatch(document -> document.entries().isEmpty());
  }

  Stream<Syntax> sections(String name) {
    return documents.stream().flatMap(document -> document.get(name).stream());
  }

  List<Syntax.Entry> labelled(String section) {
    return sections(section).flatMap(syntax -> syntax.labelled(section).stream()).toList();
  }

  List<Syntax> listed(String section) {
    return sections(section).flatMap(syntax -> syntax.oneOrMany().stream()).toList();
  }
}
