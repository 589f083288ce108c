package dev.loam.engine.host;

import dev.loam.engine.lifecycle.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Option;

/** The option with which every command names its providers. */
public final class ProvidersOption {
  @Option(
      names = "--providers",
      paramLabel = "PATH",
      description = "A provider's jar, or a directory of its jars. Repeatable.")
  private List<Path> paths = new ArrayList<>();

  /** Returns the bundled providers and the named ones, by name. */
  public Map<String, ProviderSource> load(Invocation invocation) {
    List<ProviderSource> all = new ArrayList<>(invocation.bundled().get());
    paths.stream()
        .map(path -> path.toAbsolutePath().normalize())
        .distinct()
        .forEach(path -> all.addAll(ProviderJars.load(path)));
    if (all.isEmpty()) {
      throw Failure.of(
          "No providers",
          "Name a provider's jar, or a directory of its jars, with --providers PATH.");
    }
    Map<String, ProviderSource> byName = new TreeMap<>();
    for (ProviderSource provider : all) {
      if (byName.put(provider.name(), provider) != null) {
        throw Failure.of(
            "Two providers have one name",
            "Provider "
                + provider.name()
                + " was found twice. Name only one copy with --providers.");
      }
    }
    return byName;
  }
}
