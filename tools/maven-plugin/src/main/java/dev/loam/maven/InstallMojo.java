package dev.loam.maven;

import dev.loam.packager.Goals;
import java.io.File;
import java.io.IOException;
import javax.inject.Inject;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.eclipse.aether.RepositorySystem;
import org.jspecify.annotations.Nullable;

/** Builds the provider, and puts it where Terraform and OpenTofu look for this user's own. */
@Mojo(name = "install", threadSafe = true)
@Execute(phase = LifecyclePhase.PACKAGE)
public final class InstallMojo extends ProviderMojo {
  /** The filesystem mirror to install into, in place of {@code ~/.terraform.d/plugins}. */
  @Parameter(property = "loam.pluginDirectory")
  private @Nullable File pluginDirectory;

  /** Is called by Maven. */
  @Inject
  public InstallMojo(RepositorySystem repositories) {
    super(repositories);
  }

  @Override
  void run(Goals goals) throws IOException {
    goals.install(pluginDirectory == null ? null : pluginDirectory.toPath());
  }
}
