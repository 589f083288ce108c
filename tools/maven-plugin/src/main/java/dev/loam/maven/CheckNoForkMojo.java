package dev.loam.maven;

import dev.loam.packager.Goals;
import java.io.IOException;
import javax.inject.Inject;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.eclipse.aether.RepositorySystem;

/** Does what {@code check} does, in a build that has already compiled the provider. */
@Mojo(name = "check-no-fork", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class CheckNoForkMojo extends CompiledProviderMojo {
  /** Is called by Maven. */
  @Inject
  public CheckNoForkMojo(RepositorySystem repositories) {
    super(repositories);
  }

  @Override
  void run(Goals goals) throws IOException {
    goals.check();
  }
}
