package dev.loam.maven;

import dev.loam.packager.Goals;
import java.io.IOException;
import javax.inject.Inject;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.eclipse.aether.RepositorySystem;

/**
 * Builds the provider, and writes its documentation, its CRDs and the schema of an agent's
 * configuration into the project.
 */
@Mojo(name = "docs", threadSafe = true)
@Execute(phase = LifecyclePhase.COMPILE)
public final class DocsMojo extends CompiledProviderMojo {
  /** Is called by Maven. */
  @Inject
  public DocsMojo(RepositorySystem repositories) {
    super(repositories);
  }

  @Override
  void run(Goals goals) throws IOException {
    goals.docs();
  }
}
