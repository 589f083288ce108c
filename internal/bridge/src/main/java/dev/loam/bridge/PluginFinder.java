package dev.loam.bridge;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.launcher.Platform;
import dev.loam.launcher.ProviderFinder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds plugins from a binary, a filesystem mirror (packed or not), or a {@code
 * .terraform/providers} directory.
 */
public final class PluginFinder implements ProviderFinder {
  private static final Pattern BINARY =
      Pattern.compile(
          "terraform-provider-([a-z0-9-]+)(?:_v?(\\d[^_]*?)(?:_.*|\\.exe|\\.zip)?|[._].*)?");
  private static final String PLATFORM = Platform.current();

  /** As deep as host, namespace, name, version and platform. */
  private static final int MIRROR_DEPTH = 5;

  @Override
  public List<ProviderSource> find(Path path) {
    if (!Files.isDirectory(path)) {
      return path.toString().endsWith(".jar") || !Files.exists(path)
          ? List.of()
          : named(path)
              .<ProviderSource>map(release -> new BridgedProvider(List.of(release), false))
              .stream()
              .toList();
    }
    try (Stream<Path> files = Files.walk(path, MIRROR_DEPTH, FileVisitOption.FOLLOW_LINKS)) {
      List<Path> all = files.sorted().toList();
      if (all.stream()
          .anyMatch(file -> path.equals(file.getParent()) && file.toString().endsWith(".jar"))) {
        return List.of();
      }
      Map<String, List<Release>> byName = new TreeMap<>();
      for (Path file : all) {
        inMirror(file)
            .or(
                () ->
                    path.equals(file.getParent())
                            && Files.isRegularFile(file)
                            && Files.isExecutable(file)
                        ? named(file)
                        : Optional.empty())
            .ifPresent(
                release ->
                    byName.computeIfAbsent(release.name(), any -> new ArrayList<>()).add(release));
      }
      // A provider that the lock file names is its version or nothing. Others are taken as they
      // are.
      Map<String, List<Release>> locked = new TreeMap<>();
      LockFile.beside(path)
          .forEach(
              (source, entry) -> {
                Release release =
                    new Release(
                        source,
                        entry.version(),
                        path.resolve(source).resolve(entry.version()).resolve(PLATFORM),
                        Optional.of(entry));
                locked.computeIfAbsent(release.name(), any -> new ArrayList<>()).add(release);
              });
      byName.putAll(locked);
      return byName.values().stream()
          .<ProviderSource>map(releases -> new BridgedProvider(releases, true))
          .toList();
    } catch (IOException | UncheckedIOException e) {
      throw Failure.of(
          "Cannot look for providers in " + path,
          e.getClass() == IOException.class ? String.valueOf(e.getMessage()) : e.toString());
    }
  }

  private static Optional<Release> named(Path file) {
    Matcher name = BINARY.matcher(String.valueOf(file.getFileName()));
    return name.matches()
        ? Optional.of(new Release(name.group(1), Objects.toString(name.group(2), ""), file))
        : Optional.empty();
  }

  private static Optional<Release> inMirror(Path file) throws IOException {
    int depth = file.getNameCount();
    if (depth >= 4 && file.toString().endsWith("_" + PLATFORM + ".zip")) {
      return named(file)
          .map(
              release ->
                  new Release(source(file, depth - 2, release.name()), release.version(), file));
    }
    if (depth < MIRROR_DEPTH || !file.endsWith(PLATFORM) || !Files.isDirectory(file)) {
      return Optional.empty();
    }
    String name = file.getName(depth - 3).toString();
    return Release.binaryIn(file, name)
        .map(
            binary ->
                new Release(
                    source(file, depth - 3, name), file.getName(depth - 2).toString(), binary));
  }

  private static String source(Path file, int nameIndex, String name) {
    return file.getName(nameIndex - 2) + "/" + file.getName(nameIndex - 1) + "/" + name;
  }
}
