package dev.loam.launcher;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.lifecycle.ProviderSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The option with which every command names its providers. */
public final class ProvidersOption {
  @Option(
      names = "--providers",
      paramLabel = "PATH",
      description =
          "A provider's jar or directory of jars, a Terraform plugin binary, or a mirror directory."
              + " Repeatable.")
  private List<Path> paths = new ArrayList<>();

  @Option(
      names = "--use",
      paramLabel = "SOURCE[@VERSION]",
      description =
          "Use only this provider of a mirror, such as 'hashicorp/random@~> 3.6'. Repeatable.")
  private List<String> uses = new ArrayList<>();

  /** Returns the bundled providers and the named ones, by name. There is at least one. */
  public Map<String, ProviderSource> load(Invocation invocation) {
    Map<String, ProviderSource> loaded = loadAny(invocation);
    if (loaded.isEmpty()) {
      throw Failure.of(
          "No providers",
          "Pass --providers with a provider's jar, a directory of its jars, or Terraform's"
              + " .terraform/providers.");
    }
    return loaded;
  }

  /** Like {@link #load}, where there may be none. */
  public Map<String, ProviderSource> loadAny(Invocation invocation) {
    List<ProviderSource> all = new ArrayList<>(invocation.bundled().get());
    paths.stream()
        .map(path -> path.toAbsolutePath().normalize())
        .distinct()
        .forEach(path -> all.addAll(find(path)));
    Map<String, ProviderSource> byName = new TreeMap<>();
    all.stream()
        .filter(ProviderSource::isFromMirror)
        .forEach(provider -> byName.putIfAbsent(provider.name(), provider));
    for (ProviderSource provider : all.stream().filter(named -> !named.isFromMirror()).toList()) {
      ProviderSource other = byName.put(provider.name(), provider);
      if (other != null && !other.isFromMirror()) {
        throw Failure.of(
            "Two providers have one name",
            "Provider "
                + provider.name()
                + " was found twice. Name only one copy with --providers.");
      }
    }
    Set<String> chosen = new HashSet<>();
    for (String use : uses) {
      String[] parts = use.split("@", 2);
      String name = parts[0].substring(parts[0].lastIndexOf('/') + 1);
      if (byName.computeIfPresent(
              name, (same, provider) -> provider.select(parts[0], parts.length > 1 ? parts[1] : ""))
          == null) {
        throw Failure.of(
            "Unknown provider " + name,
            "It is not among those given with --providers."
                + Suggestion.among(byName.keySet(), name));
      }
      chosen.add(name);
    }
    byName
        .values()
        .removeIf(
            provider ->
                !chosen.isEmpty() && provider.isFromMirror() && !chosen.contains(provider.name()));
    return byName;
  }

  /** Returns all that was given as arguments. */
  public List<String> arguments() {
    return Stream.concat(paths.stream().map(path -> "--providers=" + path), choices().stream())
        .toList();
  }

  /** Returns the choices among mirrors as arguments. */
  public List<String> choices() {
    return uses.stream().map(use -> "--use=" + use).toList();
  }

  private static List<ProviderSource> find(Path path) {
    return ServiceLoader.load(ProviderFinder.class, ProvidersOption.class.getClassLoader()).stream()
        .map(finder -> finder.get().find(path))
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElseGet(() -> ProviderJars.at(path).providers());
  }
}
