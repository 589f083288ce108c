package dev.loam.maven;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.openapi.Generator;
import dev.loam.schema.Diagnostic;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/** Generates the resources that {@code loam-openapi.yaml} lists, and adds them to the sources. */
@Mojo(name = "generate", defaultPhase = LifecyclePhase.GENERATE_SOURCES, threadSafe = true)
public final class GenerateMojo extends AbstractMojo {
  @Parameter(defaultValue = "${project}", readonly = true)
  MavenProject project;

  /** Is called by Maven. */
  public GenerateMojo() {}

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    Path sources = Path.of(project.getBuild().getDirectory(), "generated-sources", "loam");
    try {
      Generator.generate(project.getBasedir().toPath().resolve("loam-openapi.yaml"), sources);
    } catch (Failure e) {
      throw new MojoFailureException(
          e.errors().stream().map(Diagnostic::toString).collect(joining("\n  ", "\n  ", "\n")));
    } catch (IOException e) {
      throw new MojoExecutionException(e.toString(), e);
    }
    project.addCompileSourceRoot(sources.toString());
  }
}
