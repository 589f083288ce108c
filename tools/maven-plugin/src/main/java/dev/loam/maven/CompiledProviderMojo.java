package dev.loam.maven;

import java.nio.file.Path;
import org.eclipse.aether.RepositorySystem;

/** A goal that needs the project's classes, and not its jar. */
abstract class CompiledProviderMojo extends ProviderMojo {
  CompiledProviderMojo(RepositorySystem repositories) {
    super(repositories);
  }

  @Override
  final Path code() {
    return Path.of(project.getBuild().getOutputDirectory());
  }
}
