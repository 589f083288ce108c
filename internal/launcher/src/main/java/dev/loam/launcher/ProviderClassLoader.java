package dev.loam.launcher;

import dev.loam.api.Provider;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;

/**
 * Loads a provider's jars apart from Loam's own, so that their libraries cannot clash. It shares
 * only the API and logging.
 */
final class ProviderClassLoader extends URLClassLoader {
  private static final List<String> SHARED =
      List.of("dev.loam.api.", "dev.loam.schema.", "org.slf4j.");

  static {
    registerAsParallelCapable();
  }

  ProviderClassLoader(URL[] jars) {
    super("provider", jars, ClassLoader.getPlatformClassLoader());
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (SHARED.stream().anyMatch(name::startsWith)) {
      try {
        return Provider.class.getClassLoader().loadClass(name);
      } catch (ClassNotFoundException e) {
        // Add-ons such as org.slf4j.ext are the provider's own.
      }
    }
    return super.loadClass(name, resolve);
  }
}
