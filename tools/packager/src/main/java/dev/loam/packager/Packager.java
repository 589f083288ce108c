package dev.loam.packager;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.provider.PackagedDefaults;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.launcher.Platform;
import dev.loam.launcher.ProviderJars;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A provider whose models have been checked, and the ways to lay it out. */
final class Packager {
  final ProviderDefinition source;
  final String address;
  final String version;
  private final Project project;
  private final List<Path> jars;

  /** Loads the provider, so that a mistake in a model fails the build and not a user's plan. */
  Packager(Project project) throws IOException {
    this.project = project;
    jars = withComments(project);
    List<ProviderDefinition> providers =
        new ProviderJars(jars.get(0), jars).definitions(outline -> false);
    if (providers.size() > 1) {
      throw Failure.of(
          "Too many providers",
          "A plugin serves one provider, but these jars have "
              + providers.stream().map(ProviderSource::name).toList()
              + ".");
    }
    source = providers.get(0);
    source.checkForBuild();
    address = SourceAddress.of(project.hostname(), project.namespace(), source.name());
    version = ProviderVersion.of(project.version());
  }

  /** Returns the project's jars, and one more with its KDoc if it has any. */
  private static List<Path> withComments(Project project) throws IOException {
    Map<String, String> comments = KDoc.resources(project.base().resolve("src/main"));
    if (comments.isEmpty()) {
      return project.jars();
    }
    Path jar = Files.createDirectories(project.target()).resolve("loam-kdoc.jar");
    Zips.ofTexts(comments, jar);
    return Stream.concat(project.jars().stream(), Stream.of(jar)).toList();
  }

  List<Path> allJars() {
    return Stream.concat(project.jars().stream(), project.runtime().stream()).toList();
  }

  /** Writes {@code provider/} and {@code mirror/}. */
  void writeTo(Path target) throws IOException {
    copyProvider(Directories.fresh(target.resolve("provider")));
    addToMirror(Directories.fresh(target.resolve("mirror")));
  }

  /** Adds a package for this platform that runs on the machine's own Java. */
  void addToMirror(Path mirror) throws IOException {
    layOut(
        Directories.fresh(mirror.resolve(address).resolve(version).resolve(Platform.current())),
        Jdk.running());
  }

  /**
   * Writes the jars and a launcher for the platform of a JDK. The launcher uses {@code runtime/} if
   * that is there.
   */
  void layOut(Path home, Jdk jdk) throws IOException {
    if (jdk.isWindows()) {
      layOutJars(home);
      Launchers.windows(home, program(), jdk, project.jvmOptions());
    } else {
      layOutWithScript(home);
    }
  }

  /** Writes the jars and the launcher of every platform but Windows. */
  void layOutWithScript(Path home) throws IOException {
    layOutJars(home);
    Launchers.plugin(home, program(), project.jvmOptions());
  }

  private String program() {
    return "terraform-provider-" + source.name() + "_v" + version;
  }

  private void layOutJars(Path home) throws IOException {
    copyProvider(home.resolve("lib/provider"));
    saveSchemas(home.resolve("lib/provider"));
    Directories.copyJars(project.runtime(), home.resolve("lib/runtime"));
  }

  /** Has the packaged Terraform host save the provider's schemas, so that it starts sooner. */
  private void saveSchemas(Path jars) throws IOException {
    if (source.outline().isEmpty() || project.runtime().isEmpty()) {
      return;
    }
    Tools.run(
        List.of(
            Jdk.running().home().resolve("bin/java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            project.runtime().stream().map(Path::toString).collect(joining(File.pathSeparator)),
            "dev.loam.terraform.SavedSchemas",
            jars.toString()),
        "");
  }

  /** Copies the provider's jars whole, and states its version and its defaults in one more. */
  private void copyProvider(Path directory) throws IOException {
    Directories.copyJars(jars, directory);
    Zips.ofTexts(
        Map.of(
            ProviderJars.versionResource(source.name()),
            project.version(),
            PackagedDefaults.resource(source.name()),
            PackagedDefaults.of(source)),
        directory.resolve("loam-version-of-" + source.name() + ".jar"));
  }
}
