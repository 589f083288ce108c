package dev.loam.packager;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.launcher.Platform;
import dev.loam.launcher.ProviderJars;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A provider whose models have been checked, and the ways to lay it out. */
final class Packager {
  private static final Pattern ADDRESS_PART = Pattern.compile("[a-z0-9]([a-z0-9.-]*[a-z0-9])?");
  private static final Pattern VERSION =
      Pattern.compile("(\\d+)(\\.\\d+)?(\\.\\d+)?(-[0-9A-Za-z.-]+)?");

  final ProviderSource source;
  final String address;
  final String version;
  private final List<Path> jars;
  private final List<Path> runtime;
  private final List<String> jvmOptions;

  /** Loads the provider, so that a mistake in a model fails the build and not a user's plan. */
  Packager(Project project) {
    String hostname = project.hostname();
    String namespace = project.namespace();
    jars = project.jars();
    runtime = project.runtime();
    jvmOptions = project.jvmOptions();
    if (!ADDRESS_PART.matcher(hostname).matches()
        || !ADDRESS_PART.matcher(namespace).matches()
        || namespace.contains(".")) {
      throw Failure.of(
          "Invalid provider address",
          hostname
              + "/"
              + namespace
              + " must be a host name and a namespace, in lower-case letters, digits and dashes.");
    }
    List<ProviderSource> providers = new ProviderJars(jars.get(0), jars).providers();
    if (providers.size() > 1) {
      throw Failure.of(
          "Too many providers",
          "A plugin serves one provider, but these jars have "
              + providers.stream().map(ProviderSource::name).toList()
              + ".");
    }
    source = providers.get(0);
    address = hostname + "/" + namespace + "/" + source.name();
    version = terraformVersion(project.version());
  }

  /**
   * Terraform needs three numbers, and picks a pre-release only by exact name, which a snapshot
   * should not need.
   */
  private static String terraformVersion(String mavenVersion) {
    Matcher parts = VERSION.matcher(mavenVersion.replaceFirst("-SNAPSHOT$", ""));
    if (!parts.matches()) {
      throw Failure.of(
          "Invalid provider version",
          "Terraform needs a version such as 1.2.3 or 1.2.3-beta1, not " + mavenVersion + ".");
    }
    return parts.group(1)
        + Objects.toString(parts.group(2), ".0")
        + Objects.toString(parts.group(3), ".0")
        + Objects.toString(parts.group(4), "");
  }

  List<Path> allJars() {
    return Stream.concat(jars.stream(), runtime.stream()).toList();
  }

  /** Writes {@code provider/} and {@code mirror/}. */
  void writeTo(Path target) throws IOException {
    Directories.copyJars(jars, Directories.fresh(target.resolve("provider")));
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
    Directories.copyJars(jars, home.resolve("lib/provider"));
    Directories.copyJars(runtime, home.resolve("lib/runtime"));
    String program = "terraform-provider-" + source.name() + "_v" + version;
    if (jdk.isWindows()) {
      Launchers.windows(home, program, jdk, jvmOptions);
    } else {
      Launchers.plugin(home, program, jvmOptions);
    }
  }
}
