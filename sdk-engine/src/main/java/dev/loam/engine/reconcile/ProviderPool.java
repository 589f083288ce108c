package dev.loam.engine.reconcile;

import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The running configurations of providers. One whose settings change is closed when its last user
 * is done.
 */
public final class ProviderPool implements AutoCloseable {
  private final Map<String, ConfiguredProvider> byName = new HashMap<>();

  /**
   * Returns the provider configuration called {@code name}, which the caller must close.
   *
   * @throws Failure if the settings are not valid
   */
  public synchronized ConfiguredProvider acquire(
      String name,
      ProviderSource source,
      Value settings,
      Map<String, String> environment,
      Call call) {
    ConfiguredProvider provider = byName.get(name);
    if (provider == null || !provider.has(settings, environment)) {
      provider = new ConfiguredProvider(name, source, settings, environment, call);
      release(name);
      byName.put(name, provider);
    }
    return provider.retain();
  }

  /** Lets go of a configuration that no longer exists. */
  public synchronized void release(String name) {
    ConfiguredProvider provider = byName.remove(name);
    if (provider != null) {
      provider.close();
    }
  }

  @Override
  public synchronized void close() {
    List.copyOf(byName.keySet()).forEach(this::release);
  }
}
