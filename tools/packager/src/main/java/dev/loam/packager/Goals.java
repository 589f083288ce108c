package dev.loam.packager;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.launcher.Platform;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that a build tool can do with a provider. A mistake of the author's is a {@link Failure}. */
public final class Goals {
  private final Project project;
  private final Packager provider;
  private final Consumer<String> info;
  private final Consumer<String> warning;

  /** Loads the project's provider, and checks its models. */
  public Goals(Project project, Consumer<String> info, Consumer<String> warning) {
    this.project = project;
    this.info = info;
    this.warning = warning;
    provider = new Packager(project);
  }

  String providerName() {
    return provider.source.name();
  }

  /** Writes {@code provider/} and {@code mirror/}. */
  public void assemble() throws IOException {
    provider.writeTo(project.target());
    info.accept(
        "Packaged " + provider.address + ". Install it with: " + project.tool().command("install"));
  }

  /**
   * Adds the provider to a filesystem mirror, by default the one that Terraform has for this user.
   */
  public void install(@Nullable Path pluginDirectory) throws IOException {
    Path mirror = pluginDirectory != null ? pluginDirectory : usersMirror();
    provider.addToMirror(mirror);
    info.accept(
        "Installed "
            + provider.address
            + " "
            + provider.version
            + " in "
            + mirror
            + ". Use it with:\n\n"
            + Pages.requirement(provider.address, provider.version)
            + "\nWhere an earlier build of this version is in use, delete .terraform.lock.hcl and"
            + " run init again.");
  }

  /** Brings the generated files in the project up to date. */
  public void docs() throws IOException {
    new Generated(project, provider).write().forEach(file -> info.accept("Updated " + file));
  }

  /** Fails if the schema breaks users of the last release, or if generated files are stale. */
  public void check() throws IOException {
    new LastRelease(project.base(), provider).check();
    Generated generated = new Generated(project, provider);
    String docs = project.tool().command("docs");
    if (!generated.exists()) {
      info.accept("There are no generated files to check. Write them with: " + docs);
    } else if (!generated.stale().isEmpty()) {
      throw Failure.of(
          "Generated files are stale",
          String.join(", ", generated.stale()) + ". Run " + docs + ", and commit the result.");
    }
  }

  /**
   * Writes {@code release/}, adds its zips to any other mirror, and records the schema in the
   * project.
   */
  public void release(
      List<Path> jdks,
      List<String> jdkModules,
      @Nullable String signingKey,
      @Nullable Path mirrorDirectory)
      throws IOException {
    ProviderVersion.refuseSnapshot(project.version());
    LastRelease last = new LastRelease(project.base(), provider);
    last.check();
    Release release = new Release(provider, project.target());
    Path checksums = release.write(jdks, jdkModules);
    if (signingKey == null) {
      warning.accept(
          "The release is not signed, so a registry would refuse it. Name a key with "
              + project.tool().option("signingKey")
              + "=ID.");
    } else {
      Signing.sign(checksums, signingKey);
    }
    if (mirrorDirectory != null) {
      release.addTo(mirrorDirectory);
      info.accept("Added " + provider.version + " to " + mirrorDirectory + ".");
    }
    String recorded = last.record();
    info.accept(
        "Wrote " + checksums.getParent() + ". Once it is published, commit " + recorded + ".");
  }

  private static Path usersMirror() {
    return Platform.current().startsWith("windows")
        ? Path.of(System.getenv("APPDATA"), "terraform.d", "plugins")
        : Path.of(
            System.getenv().getOrDefault("HOME", System.getProperty("user.home")),
            ".terraform.d",
            "plugins");
  }
}
