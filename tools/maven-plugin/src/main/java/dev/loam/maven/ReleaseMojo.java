package dev.loam.maven;

import dev.loam.packager.Goals;
import dev.loam.packager.ReleaseSettings;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.eclipse.aether.RepositorySystem;
import org.jspecify.annotations.Nullable;

/**
 * Builds the provider, and writes all that a registry or a mirror needs into {@code
 * target/release}. It also records the schema in the project, for {@code check} to compare later
 * ones with.
 */
@Mojo(name = "release", threadSafe = true)
@Execute(phase = LifecyclePhase.PACKAGE)
public class ReleaseMojo extends ProviderMojo {
  /** A JDK for each further platform. One for this platform takes the place of Maven's own. */
  @Parameter(property = "loam.jdks")
  private List<File> jdks = new ArrayList<>();

  /**
   * The platforms that get a zip even with no JDK. By default, Linux and macOS on amd64 and arm64.
   */
  @Parameter(property = "loam.platforms")
  private List<String> platforms = new ArrayList<>();

  /** JDK modules to add to those that the jars are seen to use, such as {@code jdk.localedata}. */
  @Parameter(property = "loam.jdkModules")
  private List<String> jdkModules = new ArrayList<>();

  /**
   * The id or the user of the key in gpg's keyring that signs the checksums. Without one there is
   * no signature.
   */
  @Parameter(property = "loam.signingKey")
  private @Nullable String signingKey;

  /** A packed mirror to add the release to, beside the versions and platforms that it has. */
  @Parameter(property = "loam.mirrorDirectory")
  private @Nullable File mirrorDirectory;

  /** Is called by Maven. */
  @Inject
  public ReleaseMojo(RepositorySystem repositories) {
    super(repositories);
  }

  @Override
  void run(Goals goals) throws IOException {
    goals.release(settings());
  }

  final ReleaseSettings settings() {
    return new ReleaseSettings(
        jdks.stream().map(File::toPath).toList(),
        platforms,
        jdkModules,
        signingKey,
        mirrorDirectory == null ? null : mirrorDirectory.toPath());
  }
}
