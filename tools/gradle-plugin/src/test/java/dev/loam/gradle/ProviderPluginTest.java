package dev.loam.gradle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Dependency;
import org.gradle.testfixtures.ProjectBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProviderPluginTest {
  @TempDir Path directory;
  private Project project;
  private LoamExtension loam;

  @BeforeEach
  void applyThePlugin() {
    project =
        ProjectBuilder.builder()
            .withProjectDir(directory.toFile())
            .withGradleUserHomeDir(new File("target/gradle-home"))
            .build();
    project.getPluginManager().apply("dev.loam.provider");
    loam = project.getExtensions().getByType(LoamExtension.class);
  }

  private List<String> arguments(String task) {
    return ((PackagerTask) project.getTasks().getByName(task)).getArguments().get();
  }

  @Test
  void eachTaskGivesThePackagerItsGoalAndOnlyItsOwnSettings() {
    loam.getSource().set("example.com/acme/notes");
    loam.getSigningKey().set("releases");
    loam.getJdkModules().addAll("jdk.localedata", "jdk.zipfs");
    project.setVersion("1.2.0");

    assertThat(arguments("loamDocs"))
        .containsExactlyInAnyOrder("DOCS", "--source=example.com/acme/notes", "--version=1.2.0");
    assertThat(arguments("loamRelease"))
        .contains(
            "RELEASE",
            "--signing-key=releases",
            "--jdk-module=jdk.localedata",
            "--jdk-module=jdk.zipfs");
  }

  @Test
  void aProjectWithNoVersionGetsOneThatTerraformInstalls() {
    loam.getSource().set("example.com/acme/notes");
    assertThat(arguments("loamPackage")).contains("--version=0.0.1-SNAPSHOT");
  }

  @Test
  void aMissingSourceSaysWhatToWrite() {
    assertThatThrownBy(() -> arguments("loamPackage")).hasStackTraceContaining("loam { source =");
  }

  @Test
  void hostsAreResolvedApartFromTheProvidersLibraries() {
    project.getDependencies().add("runtimeOnly", "dev.loam:loam-host-polling:9");
    project.getDependencies().add("testRuntimeOnly", "dev.loam:loam-host-k8s:9");

    assertThat(
            project
                .getConfigurations()
                .getByName("loamHostClasspath")
                .getIncoming()
                .getDependencies())
        .extracting(Dependency::getName)
        .containsExactly("loam-host-terraform", "loam-host-polling");
  }

  @Test
  void nothingIsInstalledOrReleasedUntested() {
    for (String name : List.of("loamInstall", "loamRelease", "loamPublish")) {
      assertThat(project.getTasks().getByName(name).getDependsOn()).contains("test");
    }
  }
}
