package dev.loam.agent.command;

import dev.loam.agent.config.Config;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.reconciler.record.ResourceRecord;
import java.util.Map;

/** Finds the provider of a stored object, where there is no configuration. */
final class StoredTypes {
  private StoredTypes() {}

  static ProviderSource provider(
      Map<String, ProviderSource> given, String address, ResourceRecord record) {
    return provider(given, address, record.origin().provider().split("\\.", 2)[0]);
  }

  static ProviderSource provider(Map<String, ProviderSource> given, String address, String name) {
    ProviderSource source = Config.withBuiltIn(given).get(name);
    if (source == null) {
      throw Failure.of(
          address, "Its provider " + name + " is not among those given with --providers.");
    }
    return source;
  }
}
