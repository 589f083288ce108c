package dev.loam.gradle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Nested;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.jvm.toolchain.JavaLauncher;
import org.gradle.process.ExecOperations;
import org.gradle.process.ExecResult;
import org.gradle.work.DisableCachingByDefault;

/**
 * Runs the packager in a JVM of its own. The provider's classes then load on the Java that they
 * were compiled for, and neither they nor Loam's libraries stay in Gradle's daemon.
 */
@DisableCachingByDefault(because = "Copying jars is as quick as fetching them")
public abstract class PackagerTask extends DefaultTask {
  /** Returns Gradle's service for starting processes. */
  @Inject
  @SuppressWarnings("JavaxInjectOnAbstractMethod") // Gradle implements the method.
  protected abstract ExecOperations getProcesses();

  /** Returns the packager's goal and its settings. */
  @Input
  protected abstract ListProperty<String> getArguments();

  /** Returns the provider's jar and its dependencies. They are copied, so their names matter. */
  @InputFiles
  @PathSensitive(PathSensitivity.NAME_ONLY)
  protected abstract ConfigurableFileCollection getProviderJars();

  /** Returns the hosts and their dependencies. */
  @InputFiles
  @PathSensitive(PathSensitivity.NAME_ONLY)
  protected abstract ConfigurableFileCollection getHostJars();

  /** Returns the packager and its dependencies. */
  @Classpath
  protected abstract ConfigurableFileCollection getPackager();

  /** Returns the Java of the project's toolchain. */
  @Nested
  protected abstract Property<JavaLauncher> getLauncher();

  /** Returns the secrets that the packager gets in its environment. */
  @Internal
  protected abstract MapProperty<String, String> getEnvironment();

  /** Returns the project's directory. */
  @Internal
  protected abstract DirectoryProperty getBase();

  /** Returns the build directory. */
  @Internal
  protected abstract DirectoryProperty getTarget();

  /** Runs the goal, and fails with all that the packager reported. */
  @TaskAction
  protected void run() {
    List<String> arguments = new ArrayList<>(getArguments().get());
    arguments.add("--base=" + getBase().get().getAsFile());
    arguments.add("--target=" + getTarget().get().getAsFile());
    getProviderJars().forEach(jar -> arguments.add("--jar=" + jar));
    getHostJars().forEach(jar -> arguments.add("--runtime=" + jar));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    ExecResult result =
        getProcesses()
            .javaexec(
                java -> {
                  java.setExecutable(getLauncher().get().getExecutablePath().getAsFile());
                  java.jvmArgs("-XX:TieredStopAtLevel=1", "-Dslf4j.internal.verbosity=ERROR");
                  java.setClasspath(getPackager());
                  java.getMainClass().set("dev.loam.packager.PackagerCommand");
                  java.setArgs(arguments);
                  java.environment(getEnvironment().get());
                  java.setStandardOutput(out);
                  java.setErrorOutput(err);
                  java.setIgnoreExitValue(true);
                });
    out.toString(UTF_8).lines().forEach(getLogger()::lifecycle);
    String problems = err.toString(UTF_8).strip();
    if (result.getExitValue() != 0) {
      throw new GradleException(
          problems.isEmpty()
              ? "The packager ended with status " + result.getExitValue()
              : problems);
    }
    problems.lines().forEach(getLogger()::warn);
  }
}
