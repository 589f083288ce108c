package dev.loam.samples.shell;

import dev.loam.api.Secret;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How a script is run, which a resource and a data source say alike. */
interface Setup {
  Map<String, Optional<String>> environment();

  Secret<Map<String, Optional<String>>> sensitiveEnvironment();

  List<String> interpreter();

  Path workingDirectory();

  boolean sensitive();
}
