package dev.loam.maven;

import dev.loam.packager.Goals;
import java.io.IOException;
import javax.inject.Inject;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.eclipse.aether.RepositorySystem;

/**
 * Fails if generated files in the project are stale, or if the schema would break users of the last
 * release.
 */
@Mojo(name = "check", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
@Execute(phase = LifecyclePhase.COMPILE)
public final class CheckMojo extends CompiledProviderMojo {
  /** Is called by Maven. */
  @Inject
  public CheckMojo(RepositorySystem repositories) {
    super(repositories);
  }

  @Override
  void run(Goals goals) throws IOException {
    goals.check();
  }
}
