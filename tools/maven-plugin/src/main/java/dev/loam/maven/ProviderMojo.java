package dev.loam.maven;

import dev.loam.engine.binding.DefinitionException;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.version.Versions;
import dev.loam.packager.BuildTool;
import dev.loam.packager.Goals;
import dev.loam.packager.Project;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.maven.RepositoryUtils;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.ArtifactTypeRegistry;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;

/** What every goal does first: it gathers the project's provider, and checks its models. */
abstract class ProviderMojo extends AbstractMojo {
  private static final Set<String> SHIPPED_SCOPES = Set.of("compile", "runtime");

  @Parameter(defaultValue = "${project}", readonly = true)
  MavenProject project;

  /**
   * The first part of the provider's source address. Terraform does not contact it for a mirrored
   * provider.
   */
  @Parameter(property = "loam.hostname", defaultValue = "example.com")
  private String hostname;

  /** The second part of the provider's source address. */
  @Parameter(property = "loam.namespace", required = true)
  private String namespace;

  /**
   * JVM options that the provider always needs, such as {@code
   * --add-opens=java.base/java.nio=ALL-UNNAMED}.
   */
  @Parameter private List<String> jvmOptions = new ArrayList<>();

  @Parameter(defaultValue = "${session}", readonly = true)
  private MavenSession session;

  private final RepositorySystem repositories;

  ProviderMojo(RepositorySystem repositories) {
    this.repositories = repositories;
  }

  abstract void run(Goals goals) throws IOException;

  @Override
  public final void execute() throws MojoExecutionException, MojoFailureException {
    Path own = code();
    List<Dependency> declared =
        convert(project.getDependencies())
            .filter(dependency -> SHIPPED_SCOPES.contains(dependency.getScope()))
            .toList();
    // Hosts are resolved apart, so that neither side's library versions can displace the other's.
    List<Dependency> hosts =
        Stream.concat(
                Stream.of("loam-host-terraform"),
                declared.stream()
                    .filter(ProviderMojo::isHost)
                    .map(host -> host.getArtifact().getArtifactId()))
            .distinct()
            .map(
                host ->
                    new Dependency(
                        new DefaultArtifact("dev.loam", host, "jar", Versions.ofSdk()), "runtime"))
            .toList();
    List<Dependency> managed =
        project.getDependencyManagement() == null
            ? List.of()
            : convert(project.getDependencyManagement().getDependencies()).toList();
    try {
      List<Path> jars =
          Stream.concat(
                  Stream.of(own),
                  resolve(
                      declared.stream().filter(dependency -> !isHost(dependency)).toList(), managed)
                      .stream())
              .toList();
      run(
          new Goals(
              new Project(
                  BuildTool.MAVEN,
                  project.getBasedir().toPath(),
                  Path.of(project.getBuild().getDirectory()),
                  hostname,
                  namespace,
                  project.getVersion(),
                  jars,
                  resolve(hosts, List.of()),
                  jvmOptions),
              getLog()::info,
              getLog()::warn));
    } catch (Failure | DefinitionException e) {
      throw new MojoFailureException(e.getMessage(), e);
    } catch (IOException | UncheckedIOException | DependencyResolutionException e) {
      throw new MojoExecutionException(e.toString(), e);
    }
  }

  /** Returns the project's own jar. */
  Path code() throws MojoFailureException {
    // A goal that is named on the command line has had the project built in a fork.
    File jar =
        Optional.ofNullable(project.getArtifact().getFile())
            .filter(File::isFile)
            .orElseGet(() -> project.getExecutionProject().getArtifact().getFile());
    if (jar == null || !jar.isFile()) {
      throw new MojoFailureException(
          "The project's jar has not been built. Run this goal in the package phase, or as: mvn"
              + " package loam:package");
    }
    return jar.toPath();
  }

  private static boolean isHost(Dependency dependency) {
    return dependency.getArtifact().getGroupId().equals("dev.loam")
        && dependency.getArtifact().getArtifactId().matches("loam-host-.*|loam-terraform-bridge");
  }

  private Stream<Dependency> convert(List<org.apache.maven.model.Dependency> dependencies) {
    ArtifactTypeRegistry types = session.getRepositorySession().getArtifactTypeRegistry();
    return dependencies.stream().map(dependency -> RepositoryUtils.toDependency(dependency, types));
  }

  private List<Path> resolve(List<Dependency> roots, List<Dependency> managed)
      throws DependencyResolutionException {
    DependencyRequest request =
        new DependencyRequest(
            new CollectRequest(roots, managed, project.getRemoteProjectRepositories()),
            (node, parents) ->
                node.getDependency() == null
                    || SHIPPED_SCOPES.contains(node.getDependency().getScope()));
    return repositories
        .resolveDependencies(session.getRepositorySession(), request)
        .getArtifactResults()
        .stream()
        .filter(result -> result.getArtifact().getExtension().equals("jar"))
        .map(result -> result.getArtifact().getFile().toPath())
        .toList();
  }
}
