package dev.loam.launcher;

import dev.loam.engine.lifecycle.ProviderSource;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A host that another program launches. It is a service apart from {@link Host}, so that such a
 * launch loads no other host.
 */
public interface PluginHost {
  /** Returns whether the environment shows that this host's program is the launcher. */
  boolean isLaunch(Map<String, String> environment);

  /** Takes over the process, loads the provider and serves it. Returns the exit status. */
  int serve(Supplier<ProviderSource> provider, Map<String, String> environment);
}
