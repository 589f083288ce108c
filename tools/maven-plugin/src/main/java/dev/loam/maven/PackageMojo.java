package dev.loam.maven;

import dev.loam.engine.binding.DefinitionException;
import dev.loam.engine.host.Versions;
import dev.loam.engine.lifecycle.Failure;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.maven.RepositoryUtils;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.ArtifactTypeRegistry;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;

/**
 * Packages the project's provider: its jars in {@code target/provider}, and a Terraform filesystem
 * mirror in {@code target/mirror}. Each Loam host among the dependencies adds its commands.
 */
@Mojo(name = "package", defaultPhase = LifecyclePhase.PACKAGE, threadSafe = true)
public final class PackageMojo extends AbstractMojo {
  private static final Set<String> SHIPPED_SCOPES = Set.of("compile", "runtime");

  /**
   * The first part of the provider's source address. Terraform does not contact it for a mirrored
   * provider.
   */
  @Parameter(property = "loam.hostname", defaultValue = "example.com")
  private String hostname;

  /** The second part of the provider's source address. */
  @Parameter(property = "loam.namespace", required = true)
  private String namespace;

  @Parameter(defaultValue = "${project}", readonly = true)
  private MavenProject project;

  @Parameter(defaultValue = "${session}", readonly = true)
  private MavenSession session;

  private final RepositorySystem repositories;

  /** Is called by Maven. */
  @Inject
  public PackageMojo(RepositorySystem repositories) {
    this.repositories = repositories;
  }

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    File jar = project.getArtifact().getFile();
    if (jar == null || !jar.isFile()) {
      throw new MojoFailureException(
          "The project's jar has not been built. Run this goal in the package phase, or as: mvn"
              + " package loam:package");
    }
    List<Dependency> declared =
        convert(project.getDependencies())
            .filter(dependency -> SHIPPED_SCOPES.contains(dependency.getScope()))
            .toList();
    // Hosts are resolved apart, so that neither side's library versions can displace the other's.
    List<Dependency> hosts =
        Stream.concat(
                Stream.of("loam-host-terraform"),
                declared.stream()
                    .filter(PackageMojo::isHost)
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
                  Stream.of(jar.toPath()),
                  resolve(
                      declared.stream().filter(dependency -> !isHost(dependency)).toList(), managed)
                      .stream())
              .toList();
      Path target = Path.of(project.getBuild().getDirectory());
      String address =
          Packager.provider(
              target, hostname, namespace, project.getVersion(), jars, resolve(hosts, List.of()));
      getLog()
          .info(
              "Packaged "
                  + address
                  + ". Install it with: terraform init -plugin-dir="
                  + target.resolve("mirror"));
    } catch (Failure | DefinitionException e) {
      throw new MojoFailureException(e.getMessage(), e);
    } catch (IOException | DependencyResolutionException e) {
      throw new MojoExecutionException("Cannot package the provider: " + e.getMessage(), e);
    }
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
