package dev.loam.engine.lifecycle;

import java.util.Map;

/** A provider that a host can start once for each configuration of it. */
public interface ProviderSource {
  /** Returns the name that prefixes its types. */
  String name();

  /** Returns what it offers. */
  ProviderSchema schema();

  /** Returns a new, unconfigured lifecycle whose defaults come from {@code environment}. */
  Lifecycle start(Map<String, String> environment);
}
