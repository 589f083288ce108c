package dev.loam.maven;

import dev.loam.packager.Goals;
import java.io.IOException;
import javax.inject.Inject;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.eclipse.aether.RepositorySystem;

/**
 * Packages the project's provider: its jars in {@code target/provider}, and a Terraform filesystem
 * mirror in {@code target/mirror}. Each Loam host among the dependencies adds its commands.
 */
@Mojo(name = "package", defaultPhase = LifecyclePhase.PACKAGE, threadSafe = true)
public final class PackageMojo extends ProviderMojo {
  /** Is called by Maven. */
  @Inject
  public PackageMojo(RepositorySystem repositories) {
    super(repositories);
  }

  @Override
  void run(Goals goals) throws IOException {
    goals.assemble();
  }
}
