package dev.loam.bridge;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.version.VersionConstraint;
import dev.loam.engine.version.Versions;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The releases of one provider, of which the highest is used. Nothing is started until its schema
 * is needed.
 */
final class BridgedProvider implements ProviderSource {
  private final List<Release> releases;
  private final boolean fromMirror;
  private final Map<List<Release>, BridgedProvider> selections = new ConcurrentHashMap<>();
  private @Nullable PluginSchema description;

  BridgedProvider(List<Release> releases, boolean fromMirror) {
    this.releases = releases;
    this.fromMirror = fromMirror;
  }

  @Override
  public String name() {
    return releases.get(0).name();
  }

  @Override
  public Optional<String> address() {
    List<String> sources = releases.stream().map(Release::source).distinct().toList();
    return Optional.of(sources.get(0))
        .filter(source -> sources.size() == 1 && source.contains("/"));
  }

  @Override
  public boolean isFromMirror() {
    return fromMirror;
  }

  @Override
  public ProviderSource select(String source, String constraint) {
    VersionConstraint wanted = VersionConstraint.parse(constraint);
    // A bare binary does not say where it is from.
    List<Release> fitting =
        releases.stream()
            .filter(
                release ->
                    source.isEmpty()
                        || !release.source().contains("/")
                        || ("/" + release.source()).endsWith("/" + source.toLowerCase(Locale.ROOT)))
            .filter(release -> wanted.allows(release.version()))
            .toList();
    if (fitting.isEmpty()) {
      throw Failure.of(
          "No such release",
          "Nothing fits " + (source + " " + constraint).strip() + ". There is " + found() + ".");
    }
    // The same object each time, so that reloading a configuration does not restart its plugins.
    return selections.computeIfAbsent(fitting, same -> new BridgedProvider(fitting, fromMirror));
  }

  @Override
  public ProviderSchema schema() {
    return description().schema();
  }

  @Override
  public Lifecycle start(Map<String, String> environment) {
    return new BridgedLifecycle(description(), environment);
  }

  private synchronized PluginSchema description() {
    if (description == null) {
      if (releases.stream().map(Release::source).distinct().count() > 1) {
        throw Failure.of(
            "Which " + name() + "?", "There is " + found() + ". Choose a source with --use.");
      }
      description =
          PluginSchema.of(
              Collections.max(
                  releases,
                  Comparator.<Release, Boolean>comparing(
                          release -> !release.version().contains("-"))
                      .thenComparing(Release::version, Versions::compare)));
    }
    return description;
  }

  private String found() {
    return releases.stream()
        .map(release -> release.source() + " " + release.version())
        .collect(joining(", "));
  }

  @Override
  public boolean declaresFilePaths() {
    return false;
  }
}
