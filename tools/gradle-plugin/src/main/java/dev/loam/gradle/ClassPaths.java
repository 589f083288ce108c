package dev.loam.gradle;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.ResourceBundle;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.Dependency;
import org.gradle.api.attributes.Attribute;
import org.gradle.api.attributes.AttributeContainer;
import org.gradle.api.file.FileCollection;
import org.gradle.api.plugins.JavaPlugin;

/**
 * Resolves a provider's libraries apart from Loam's hosts, so that neither's versions displace the
 * other's.
 */
final class ClassPaths {
  private static final String GROUP = "dev.loam";
  private static final String VERSION =
      ResourceBundle.getBundle("dev.loam.gradle.loam").getString("version");
  private static final String TERRAFORM = "loam-host-terraform";
  private static final List<String> HOSTS =
      List.of(
          TERRAFORM,
          "loam-host-polling",
          "loam-host-k8s",
          "loam-host-monitoring",
          "loam-terraform-bridge");

  final FileCollection provider;
  final FileCollection hosts;
  final FileCollection packager;

  private final Project project;
  private final Configuration runtime;

  ClassPaths(Project project) {
    this.project = project;
    runtime =
        project.getConfigurations().getByName(JavaPlugin.RUNTIME_CLASSPATH_CONFIGURATION_NAME);

    Configuration libraries =
        resolvable("loamProviderClasspath", "The provider's libraries.").extendsFrom(runtime);
    HOSTS.forEach(host -> libraries.exclude(Map.of("group", GROUP, "module", host)));
    provider =
        project
            .files(project.getTasks().named(JavaPlugin.JAR_TASK_NAME), libraries)
            .filter(ClassPaths::isCode);

    hosts =
        resolvable("loamHostClasspath", "Loam's hosts in the provider's package.")
            .withDependencies(
                all -> HOSTS.stream().filter(this::isWanted).map(this::loam).forEach(all::add));
    packager =
        resolvable("loamPackagerClasspath", "What runs Loam's tasks.")
            .withDependencies(all -> all.add(loam("loam-packager")));
  }

  private static boolean isCode(File file) {
    return file.getName().endsWith(".jar") || file.isDirectory();
  }

  private boolean isWanted(String host) {
    return host.equals(TERRAFORM)
        || runtime.getAllDependencies().stream()
            .anyMatch(
                declared -> GROUP.equals(declared.getGroup()) && declared.getName().equals(host));
  }

  private Dependency loam(String artifact) {
    return project.getDependencies().create(GROUP + ":" + artifact + ":" + VERSION);
  }

  private Configuration resolvable(String name, String description) {
    Configuration configuration =
        project.getConfigurations().create(name).setDescription(description);
    configuration.setCanBeConsumed(false);
    // Other plugins, such as Kotlin's, add to the attributes by which a library's variant is
    // chosen.
    project.afterEvaluate(
        evaluated ->
            runtime
                .getAttributes()
                .keySet()
                .forEach(key -> copy(key, configuration.getAttributes())));
    return configuration;
  }

  private <T> void copy(Attribute<T> key, AttributeContainer to) {
    to.attributeProvider(key, project.provider(() -> runtime.getAttributes().getAttribute(key)));
  }
}
