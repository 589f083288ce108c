package dev.loam.gradle;

import java.io.File;
import java.util.HashSet;
import java.util.List;
import java.util.ResourceBundle;
import java.util.Set;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.Dependency;
import org.gradle.api.artifacts.ModuleVersionIdentifier;
import org.gradle.api.artifacts.ResolvableDependencies;
import org.gradle.api.artifacts.component.ComponentIdentifier;
import org.gradle.api.artifacts.component.ModuleComponentIdentifier;
import org.gradle.api.artifacts.component.ProjectComponentIdentifier;
import org.gradle.api.artifacts.result.DependencyResult;
import org.gradle.api.artifacts.result.ResolvedComponentResult;
import org.gradle.api.artifacts.result.ResolvedDependencyResult;
import org.gradle.api.attributes.Attribute;
import org.gradle.api.attributes.AttributeContainer;
import org.gradle.api.file.FileCollection;
import org.gradle.api.plugins.JavaPlugin;

/**
 * The provider's libraries as its build resolved them, and Loam's hosts, which are resolved apart
 * so that the provider's versions cannot displace theirs.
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

    // The build's own resolution has its forced versions, substitutions and locks.
    ResolvableDependencies resolved = runtime.getIncoming();
    FileCollection libraries =
        resolved
            .artifactView(
                view ->
                    view.componentFilter(
                        id -> isLibrary(id, resolved.getResolutionResult().getRoot())))
            .getFiles();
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

  /** Returns whether the project needs a component other than through a host. */
  private static boolean isLibrary(ComponentIdentifier id, ResolvedComponentResult root) {
    Set<ComponentIdentifier> reached = new HashSet<>();
    reach(root, reached);
    // A plain file is no part of the graph.
    return reached.contains(id)
        || !(id instanceof ModuleComponentIdentifier || id instanceof ProjectComponentIdentifier);
  }

  private static void reach(ResolvedComponentResult component, Set<ComponentIdentifier> reached) {
    ModuleVersionIdentifier module = component.getModuleVersion();
    boolean host =
        module != null && module.getGroup().equals(GROUP) && HOSTS.contains(module.getName());
    if (!host && reached.add(component.getId())) {
      for (DependencyResult dependency : component.getDependencies()) {
        if (!dependency.isConstraint() && dependency instanceof ResolvedDependencyResult found) {
          reach(found.getSelected(), reached);
        }
      }
    }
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
