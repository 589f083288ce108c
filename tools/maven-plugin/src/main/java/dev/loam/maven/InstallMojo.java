package dev.loam.maven;

import dev.loam.launcher.Platform;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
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
  void run(Packager provider) throws IOException {
    Path mirror =
        pluginDirectory != null
            ? pluginDirectory.toPath()
            : Platform.current().startsWith("windows")
                ? Path.of(System.getenv("APPDATA"), "terraform.d", "plugins")
                : Path.of(
                    System.getenv().getOrDefault("HOME", System.getProperty("user.home")),
                    ".terraform.d",
                    "plugins");
    provider.addToMirror(mirror);
    getLog()
        .info(
            "Installed "
                + provider.address
                + " "
                + provider.version
                + " in "
                + mirror
                + ". Use it with:\n\n"
                + Pages.requirement(provider.address, provider.version)
                + "\n"
                + "Where an earlier build of this version is in use, delete .terraform.lock.hcl and"
                + " run init again.");
  }
}
