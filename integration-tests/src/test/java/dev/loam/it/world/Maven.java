package dev.loam.it.world;

import dev.loam.fixtures.Io;
import dev.loam.testing.Programs;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Maven as an author runs it, with a local repository of its own that starts with nothing of
 * Loam's.
 */
public final class Maven {
  public static final String VERSION = System.getProperty("loam.version");

  private static final Pattern COORDINATES =
      Pattern.compile("(?:<groupId>(.*)</groupId>\\s*)?<artifactId>(.*)</artifactId>");

  private final Path repository;

  /** Links to everything else in the real repository, so that nothing is downloaded twice. */
  public Maven(Path repository) {
    this.repository = repository;
    Path real = Path.of(System.getProperty("loam.repository"));
    Io.directory(repository.resolve("dev"));
    for (String parent : List.of("", "dev")) {
      for (File entry :
          Io.directory(real.resolve(parent))
              .toFile()
              .listFiles(file -> !List.of("dev", "loam").contains(file.getName()))) {
        Io.io(
            () ->
                Files.createSymbolicLink(
                    repository.resolve(parent).resolve(entry.getName()), entry.toPath()));
      }
    }
  }

  /** Adds the artifacts that this build has made. */
  public Maven withThisBuild() {
    List<String> modules =
        Pattern.compile("<module>(.*)</module>")
            .matcher(Io.read(Built.ROOT.resolve("pom.xml")))
            .results()
            .map(match -> match.group(1))
            .toList();
    for (String module : Stream.concat(Stream.of(""), modules.stream()).toList()) {
      String own =
          Io.read(Built.ROOT.resolve(module).resolve("pom.xml"))
              .replaceFirst("(?s)<parent>.*?</parent>", "");
      MatchResult names = COORDINATES.matcher(own).results().findFirst().orElseThrow();
      String artifact = names.group(2);
      Path home =
          repository
              .resolve(Objects.toString(names.group(1), "dev.loam").replace('.', '/'))
              .resolve(artifact)
              .resolve(VERSION);
      Io.copy(
          Built.ROOT.resolve(module).resolve("pom.xml"),
          home.resolve(artifact + "-" + VERSION + ".pom"));
      Path jar = Built.ROOT.resolve(module).resolve("target/" + artifact + "-" + VERSION + ".jar");
      if (Files.exists(jar)) {
        Io.copy(jar, home.resolve(jar.getFileName()));
      }
    }
    return this;
  }

  public Path repository() {
    return repository;
  }

  public Run run(Path project, Map<String, String> environment, Object... arguments) {
    Map<String, String> all = new HashMap<>(environment);
    all.put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    return new Run(
        project,
        all,
        Programs.require("mvn"),
        "-B",
        "-ntp",
        "-Dmaven.repo.local=" + repository,
        List.of(arguments));
  }

  public Run run(Path project, Object... arguments) {
    return run(project, Map.of(), arguments);
  }

  /** Runs the README's command for a new provider, and returns the project. */
  public Path generate(Path parent) {
    String command =
        Pattern.compile("(?s)mvn -B (archetype:generate.*?[^\\\\])\n")
            .matcher(Io.read(Built.ROOT.resolve("README.md")))
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    run(Io.directory(parent), List.of(command.replace("\\", "").split("\\s+"))).expect(0);
    return parent.resolve("notes");
  }
}
