package dev.loam.launcher;

import java.nio.file.Path;
import java.util.Map;

/**
 * A host that another program launches. It is a service apart from {@link Host}, so that such a
 * launch loads no other host.
 */
public interface PluginHost {
  /** Returns whether the environment shows that this host's program is the launcher. */
  boolean isLaunch(Map<String, String> environment);

  /**
   * Takes over the process, and serves the provider whose jars are in a directory. Returns the exit
   * status.
   */
  int serve(Path jars, Map<String, String> environment);
}
