package dev.loam.gradle;

import java.io.File;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.gradle.api.GradleException;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.Directory;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.plugins.JavaPluginExtension;
import org.gradle.api.provider.Provider;
import org.gradle.api.specs.Specs;
import org.gradle.api.tasks.JavaExec;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.TaskContainer;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.bundling.Jar;
import org.gradle.jvm.toolchain.JavaToolchainService;

/** Adds the {@code loam} block, and a task for each goal of the packager. */
public final class ProviderPlugin implements Plugin<Project> {
  @Override
  public void apply(Project project) {
    project.getPluginManager().apply(JavaPlugin.class);
    LoamExtension loam = extension(project);
    Provider<String> version = project.provider(() -> version(project));
    TaskContainer tasks = project.getTasks();
    DirectoryProperty build = project.getLayout().getBuildDirectory();
    ClassPaths classPaths = new ClassPaths(project);
    configureEveryTask(project, loam, version, classPaths);
    generateSources(project, classPaths);

    TaskProvider<PackagerTask> packaging =
        register(
            tasks, "Package", "Checks the models, and writes build/provider and build/mirror.");
    packaging.configure(
        task -> {
          // The mirror has a directory for the platform.
          Stream.of("os.name", "os.arch")
              .forEach(
                  name ->
                      task.getInputs().property(name, project.getProviders().systemProperty(name)));
          Stream.of("provider", "mirror")
              .forEach(name -> task.getOutputs().dir(build.dir(name)).withPropertyName(name));
        });

    register(tasks, "Install", "Tests the provider, and puts it where Terraform looks.")
        .configure(
            task -> {
              task.dependsOn(JavaPlugin.TEST_TASK_NAME, packaging);
              task.getArguments().addAll(option("plugin-directory", loam.getPluginDirectory()));
              task.doNotTrackState("Other providers share the plugin directory");
            });

    TaskProvider<PackagerTask> docs = register(tasks, "Docs", "Writes docs/ and schemas/.");
    docs.configure(
        task -> task.doNotTrackState("The author's own files are among those that it writes"));

    TaskProvider<PackagerTask> release =
        register(tasks, "Release", "Tests the provider, and writes its zips into build/release.");
    release.configure(task -> releases(task, loam, packaging));

    TaskProvider<PackagerTask> publish =
        register(tasks, "Publish", "Makes a release, and adds it to a registry or a mirror.");
    publish.configure(
        task -> {
          releases(task, loam, packaging);
          task.mustRunAfter(release);
          task.getArguments().addAll(option("registry-url", loam.getRegistryUrl()));
          task.getArguments().addAll(option("mirror-url", loam.getMirrorUrl()));
          task.getArguments().addAll(option("server-id", loam.getServerId()));
          for (String part : List.of("Username", "Password")) {
            task.getEnvironment()
                .put(
                    "LOAM_PUBLISH_" + part.toUpperCase(Locale.ROOT),
                    project
                        .getProviders()
                        .gradleProperty(loam.getServerId().map(id -> id + part))
                        .orElse(""));
          }
        });

    TaskProvider<PackagerTask> check =
        register(tasks, "Check", "Fails if generated files are stale, or the schema breaks users.");
    check.configure(
        task -> {
          task.mustRunAfter(docs, release, publish);
          task.getInputs()
              .files(
                  project
                      .fileTree(project.getProjectDir())
                      .include(
                          "docs/**",
                          "schemas/**",
                          "examples/**/*.tf",
                          "examples/**/*.hcl",
                          "examples/**/*.sh"))
              .withPropertyName("projectFiles")
              .withPathSensitivity(PathSensitivity.RELATIVE);
          // A task with no outputs would otherwise run every time.
          task.getOutputs().upToDateWhen(any -> true);
        });

    tasks.named("assemble").configure(task -> task.dependsOn(packaging));
    tasks.named("check").configure(task -> task.dependsOn(check));
    tasks
        .named(JavaPlugin.JAR_TASK_NAME, Jar.class)
        .configure(
            jar -> {
              // These make a release reproducible, and give the jar a version outside its package.
              jar.setPreserveFileTimestamps(false);
              jar.setReproducibleFileOrder(true);
              jar.getManifest().getAttributes().putIfAbsent("Implementation-Version", version);
            });
  }

  private static void releases(
      PackagerTask task, LoamExtension loam, TaskProvider<PackagerTask> packaging) {
    task.dependsOn(JavaPlugin.TEST_TASK_NAME, packaging, loam.getJdks());
    task.getArguments().addAll(options("jdk", loam.getJdks().getElements()));
    task.getArguments().addAll(options("platform", loam.getPlatforms()));
    task.getArguments().addAll(options("jdk-module", loam.getJdkModules()));
    task.getArguments().addAll(option("signing-key", loam.getSigningKey()));
    task.getArguments().addAll(option("mirror-directory", loam.getMirrorDirectory()));
    task.doNotTrackState("Its mirror keeps earlier releases");
  }

  private static void generateSources(Project project, ClassPaths classPaths) {
    File config = project.file("loam-openapi.yaml");
    if (!config.exists()) {
      return;
    }
    Provider<Directory> sources =
        project.getLayout().getBuildDirectory().dir("generated/sources/loam");
    TaskProvider<JavaExec> generate =
        project
            .getTasks()
            .register(
                "loamGenerate",
                JavaExec.class,
                task -> {
                  task.setGroup("loam");
                  task.setDescription("Generates the resources that loam-openapi.yaml lists.");
                  task.setClasspath(classPaths.packager);
                  task.getMainClass().set("dev.loam.openapi.Generator");
                  task.jvmArgs("-XX:TieredStopAtLevel=1");
                  task.args(config, sources.get().getAsFile());
                  task.getOutputs().dir(sources);
                  // Only the generator knows which files the document refers to. It writes only
                  // what changes.
                  task.getOutputs().upToDateWhen(Specs.satisfyNone());
                });
    project
        .getExtensions()
        .getByType(SourceSetContainer.class)
        .getByName(SourceSet.MAIN_SOURCE_SET_NAME)
        .getJava()
        .srcDir(generate);
  }

  private static LoamExtension extension(Project project) {
    LoamExtension loam = project.getExtensions().create("loam", LoamExtension.class);
    Directory base = project.getLayout().getProjectDirectory();
    loam.getSource().convention(property(project, "source"));
    loam.getPluginDirectory().convention(base.dir(property(project, "pluginDirectory")));
    loam.getJdks().convention(list(property(project, "jdks")));
    loam.getJdkModules().convention(list(property(project, "jdkModules")));
    loam.getSigningKey().convention(property(project, "signingKey"));
    loam.getMirrorDirectory().convention(base.dir(property(project, "mirrorDirectory")));
    loam.getPlatforms().convention(list(property(project, "platforms")));
    loam.getRegistryUrl().convention(property(project, "registryUrl"));
    loam.getMirrorUrl().convention(property(project, "mirrorUrl"));
    loam.getServerId().convention(property(project, "serverId").orElse("loam"));
    return loam;
  }

  private static void configureEveryTask(
      Project project, LoamExtension loam, Provider<String> version, ClassPaths classPaths) {
    Provider<String> source = project.provider(() -> source(loam));
    project
        .getTasks()
        .withType(PackagerTask.class)
        .configureEach(
            task -> {
              task.getArguments().addAll(option("source", source));
              task.getArguments().addAll(option("version", version));
              task.getArguments().addAll(options("jvm-option", loam.getJvmOptions()));
              task.getProviderJars().from(classPaths.provider);
              task.getHostJars().from(classPaths.hosts);
              // KDoc becomes descriptions, and is not in the jar.
              task.getInputs()
                  .files(project.fileTree("src/main").include("**/*.kt"))
                  .withPropertyName("kotlinSources")
                  .withPathSensitivity(PathSensitivity.RELATIVE);
              task.getPackager().from(classPaths.packager);
              task.getBase().set(project.getLayout().getProjectDirectory());
              task.getTarget().set(project.getLayout().getBuildDirectory());
              task.getLauncher()
                  .set(
                      project
                          .getExtensions()
                          .getByType(JavaToolchainService.class)
                          .launcherFor(
                              project
                                  .getExtensions()
                                  .getByType(JavaPluginExtension.class)
                                  .getToolchain()));
            });
  }

  private static TaskProvider<PackagerTask> register(
      TaskContainer tasks, String goal, String description) {
    return tasks.register(
        "loam" + goal,
        PackagerTask.class,
        task -> {
          task.setGroup("loam");
          task.setDescription(description);
          task.getArguments().add(goal.toUpperCase(Locale.ROOT));
        });
  }

  private static String source(LoamExtension loam) {
    if (!loam.getSource().isPresent()) {
      throw new GradleException(
          "The provider has no address. Add this to the build script: loam { source ="
              + " \"example.com/NAMESPACE/NAME\" }");
    }
    return loam.getSource().get();
  }

  /** A Gradle project need not have a version, but Terraform installs nothing without one. */
  private static String version(Project project) {
    String version = project.getVersion().toString();
    return version.equals(Project.DEFAULT_VERSION) ? "0.0.1-SNAPSHOT" : version;
  }

  private static Provider<String> property(Project project, String setting) {
    return project.getProviders().gradleProperty("loam." + setting).filter(text -> !text.isEmpty());
  }

  private static Provider<List<String>> list(Provider<String> text) {
    return text.map(all -> List.of(all.strip().split("\\s*,\\s*"))).orElse(List.of());
  }

  private static Provider<List<String>> option(String name, Provider<?> value) {
    return options(name, value.map(List::of)).orElse(List.of());
  }

  private static Provider<List<String>> options(
      String name, Provider<? extends Collection<?>> values) {
    return values.map(all -> all.stream().map(value -> "--" + name + "=" + value).toList());
  }
}
