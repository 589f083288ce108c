package dev.loam.maven;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.loam.engine.host.Platform;
import dev.loam.engine.host.ProviderJars;
import dev.loam.engine.lifecycle.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lays out a provider, or the {@code loam} command, as jars with a launch script. */
final class Packager {
  private static final Pattern ADDRESS_PART = Pattern.compile("[a-z0-9]([a-z0-9.-]*[a-z0-9])?");
  private static final Pattern VERSION =
      Pattern.compile("(\\d+)(\\.\\d+)?(\\.\\d+)?(-[0-9A-Za-z.-]+)?");

  private Packager() {}

  /**
   * Writes {@code provider/} and {@code mirror/} under {@code target}, and returns the provider's
   * address.
   *
   * @param jars the provider's own jar and its dependencies
   * @param runtime the hosts and their dependencies
   */
  static String provider(
      Path target,
      String hostname,
      String namespace,
      String mavenVersion,
      List<Path> jars,
      List<Path> runtime)
      throws IOException {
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
    copy(jars, fresh(target.resolve("provider")));
    // Loading it checks its models, so that a mistake fails the build and not a user's plan.
    List<ProviderSource> providers = ProviderJars.load(target.resolve("provider"));
    if (providers.size() > 1) {
      throw Failure.of(
          "Too many providers",
          "A plugin serves one provider, but these jars have "
              + providers.stream().map(ProviderSource::name).toList()
              + ".");
    }
    String name = providers.get(0).name();
    String version = terraformVersion(mavenVersion);
    String address = hostname + "/" + namespace + "/" + name;
    Path home =
        fresh(target.resolve("mirror"))
            .resolve(address)
            .resolve(version)
            .resolve(Platform.current());
    copy(jars, home.resolve("lib/provider"));
    copy(runtime, home.resolve("lib/runtime"));
    String program = "terraform-provider-" + name + "_v" + version;
    launcher(home.resolve(program), program, ".", "-Dloam.provider=\"$home/lib/provider\"");
    return address;
  }

  /** Writes {@code bin/loam} and its jars under {@code home}. */
  static void command(Path home, List<Path> runtime) throws IOException {
    copy(runtime, fresh(home).resolve("lib/runtime"));
    launcher(Files.createDirectories(home.resolve("bin")).resolve("loam"), "loam", "..", "");
  }

  /**
   * Terraform needs three numbers, and picks a pre-release only by exact name, which a snapshot
   * should not need.
   */
  static String terraformVersion(String mavenVersion) {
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

  private static void launcher(Path file, String program, String home, String bundle)
      throws IOException {
    try (InputStream template = requireNonNull(Packager.class.getResourceAsStream("launcher.sh"))) {
      Files.writeString(
          file,
          new String(template.readAllBytes(), UTF_8)
              .replace("@PROGRAM@", program)
              .replace("@HOME@", home)
              .replace("@BUNDLE@", bundle));
    }
    if (!file.toFile().setExecutable(true, false)) {
      throw new IOException("cannot make " + file + " executable");
    }
  }

  private static void copy(List<Path> jars, Path directory) throws IOException {
    Files.createDirectories(directory);
    for (Path jar : jars) {
      // Artifacts of different groups can have the same file name.
      Path copy = directory.resolve(jar.getFileName());
      for (int n = 2; Files.exists(copy); n++) {
        copy = directory.resolve(n + "-" + jar.getFileName());
      }
      Files.copy(jar, copy);
    }
  }

  private static Path fresh(Path directory) throws IOException {
    if (Files.exists(directory)) {
      try (Stream<Path> files = Files.walk(directory)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
    return directory;
  }
}
