package dev.loam.terraform;

import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.launcher.ProviderJars;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The provider in a package's jars, which are opened once for all launches. */
final class PackagedProvider {
  /** A new instance of the provider, with the saved schemas if they are its own. */
  record Loaded(ProviderSource source, Optional<SavedSchemas> schemas) {}

  private final Path directory;
  private @Nullable ProviderJars jars;
  private Optional<SavedSchemas> saved = Optional.empty();

  PackagedProvider(Path directory) {
    this.directory = directory;
  }

  synchronized Loaded load() throws IOException {
    if (jars == null) {
      jars = ProviderJars.at(directory);
      saved = SavedSchemas.read(directory, jars);
    }
    ProviderDefinition provider = jars.definitions(outline -> savedFor(outline).isPresent()).get(0);
    return new Loaded(provider, provider.outline().flatMap(this::savedFor));
  }

  private Optional<SavedSchemas> savedFor(String outline) {
    return saved.filter(schemas -> schemas.areFor(outline));
  }
}
