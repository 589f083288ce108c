package dev.loam.maven;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.RETURNS_DEEP_STUBS;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.loam.engine.version.Versions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Dependency;
import org.apache.maven.model.DependencyManagement;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.ReflectionUtils;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifactType;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;
import org.eclipse.aether.resolution.DependencyResult;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProviderMojoTest {
  @TempDir Path directory;
  private final RepositorySystem repositories = mock(RepositorySystem.class);
  private final MavenProject project = new MavenProject();
  private final List<CollectRequest> resolved = new ArrayList<>();

  @BeforeEach
  void describeAProject() throws Exception {
    project.setFile(directory.resolve("pom.xml").toFile());
    project.setVersion("1.0.0");
    project.getBuild().setDirectory(directory.resolve("target").toString());
    project
        .getBuild()
        .setOutputDirectory(Files.createDirectories(directory.resolve("classes")).toString());
    project.setArtifact(mock(Artifact.class));
    when(repositories.resolveDependencies(any(), any()))
        .thenAnswer(
            call -> {
              DependencyRequest request = call.getArgument(1);
              resolved.add(request.getCollectRequest());
              return new DependencyResult(request);
            });
  }

  private <T extends ProviderMojo> T configured(T mojo) throws IllegalAccessException {
    MavenSession session = mock(MavenSession.class, RETURNS_DEEP_STUBS);
    when(session.getRepositorySession().getArtifactTypeRegistry().get(any()))
        .thenReturn(new DefaultArtifactType("jar"));
    mojo.project = project;
    ReflectionUtils.setVariableValueInObject(mojo, "session", session);
    ReflectionUtils.setVariableValueInObject(mojo, "hostname", "example.com");
    ReflectionUtils.setVariableValueInObject(mojo, "namespace", "acme");
    return mojo;
  }

  private static Dependency dependency(String group, String artifact, String scope) {
    Dependency dependency = new Dependency();
    dependency.setGroupId(group);
    dependency.setArtifactId(artifact);
    dependency.setVersion("9");
    dependency.setScope(scope);
    return dependency;
  }

  @Test
  void hostsAreResolvedApartAtTheVersionOfThePluginAndOnlyWhatShipsIsResolved() throws Exception {
    project.setDependencies(
        List.of(
            dependency("com.acme", "client", "compile"),
            dependency("com.acme", "loam-host-of-ours", "runtime"),
            dependency("com.acme", "fakes", "test"),
            dependency("dev.loam", "loam-host-polling", "runtime"),
            dependency("dev.loam", "loam-host-k8s", "test")));
    project.getModel().setDependencyManagement(new DependencyManagement());
    project
        .getDependencyManagement()
        .addDependency(dependency("org.slf4j", "slf4j-api", "compile"));

    assertThatThrownBy(configured(new DocsMojo(repositories))::execute)
        .isInstanceOf(MojoFailureException.class)
        .hasMessageContaining("provider");

    assertThat(resolved.get(0).getDependencies())
        .extracting(each -> each.getArtifact().getArtifactId())
        .containsExactly("client", "loam-host-of-ours");
    assertThat(resolved.get(0).getManagedDependencies()).hasSize(1);
    assertThat(resolved.get(1).getDependencies())
        .extracting(
            each -> each.getArtifact().getArtifactId() + " " + each.getArtifact().getVersion())
        .containsExactly(
            "loam-host-terraform " + Versions.ofSdk(), "loam-host-polling " + Versions.ofSdk());
    assertThat(resolved.get(1).getManagedDependencies()).isEmpty();
  }

  @Test
  void packagingBeforeTheJarIsBuiltSaysWhatToRun() throws Exception {
    assertThatThrownBy(configured(new PackageMojo(repositories))::execute)
        .isInstanceOf(MojoFailureException.class)
        .hasMessageContaining("mvn package loam:package");
  }

  @Test
  void aGoalOnTheCommandLineTakesTheJarThatItsForkHasBuilt() throws Exception {
    Path jar = Files.createFile(directory.resolve("notes.jar"));
    MavenProject fork = new MavenProject();
    fork.setArtifact(mock(Artifact.class));
    when(fork.getArtifact().getFile()).thenReturn(jar.toFile());
    project.setExecutionProject(fork);
    assertThat(configured(new InstallMojo(repositories)).code()).isEqualTo(jar);
  }

  @Test
  void aDependencyThatCannotBeResolvedIsAnErrorOfTheBuild() throws Exception {
    RepositorySystem offline = mock(RepositorySystem.class);
    when(offline.resolveDependencies(any(), any()))
        .thenThrow(new DependencyResolutionException(null, "no such artifact", null));
    assertThatThrownBy(configured(new CheckMojo(offline))::execute)
        .isInstanceOf(MojoExecutionException.class)
        .hasMessageContaining("no such artifact");
  }
}
