package dev.loam.launcher;

import dev.loam.engine.lifecycle.ProviderSource;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;

/** Finds providers that are not jars. It is found through {@link ServiceLoader}. */
public interface ProviderFinder {
  /**
   * Returns the providers at a path, or none if it is not of this finder's kind. It starts none of
   * them.
   */
  List<ProviderSource> find(Path path);
}
