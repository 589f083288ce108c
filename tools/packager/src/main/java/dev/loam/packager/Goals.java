package dev.loam.packager;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.launcher.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that a build tool can do with a provider. A mistake of the author's is a {@link Failure}. */
public final class Goals {
  private final Project project;
  private final Packager provider;
  private final Consumer<String> info;
  private final Consumer<String> warning;

  /** Loads the project's provider, and checks its models. */
  public Goals(Project project, Consumer<String> info, Consumer<String> warning)
      throws IOException {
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
  public void release(ReleaseSettings settings) throws IOException {
    release(settings, Optional.empty(), Optional.empty());
  }

  /** Makes a release, and adds it to a registry, a mirror or both. Each is a URL or a directory. */
  public void publish(
      ReleaseSettings settings,
      @Nullable String registryUrl,
      @Nullable String mirrorUrl,
      Login login)
      throws IOException {
    BuildTool tool = project.tool();
    if (registryUrl == null && mirrorUrl == null) {
      throw Failure.of(
          "Nowhere to publish",
          "Give a URL or a directory with "
              + tool.option("registryUrl")
              + "=URL or "
              + tool.option("mirrorUrl")
              + "=URL.");
    }
    if (registryUrl != null && settings.signingKey() == null) {
      throw Failure.of(
          "A registry needs a signed release",
          "Name a key with " + tool.option("signingKey") + "=ID.");
    }
    release(
        settings,
        Optional.ofNullable(registryUrl).map(place -> destination(place, login)),
        Optional.ofNullable(mirrorUrl).map(place -> destination(place, login)));
    info.accept(
        "Users install it with:\n\n" + Pages.requirement(provider.address, provider.version));
  }

  private Destination destination(String place, Login login) {
    if (place.matches("(?is)https?://.*")) {
      return new HttpDestination(place, login);
    }
    Path directory = project.base().resolve(place.replaceFirst("^file://", ""));
    // A URL that lacks its scheme would otherwise become a directory, and seem to be published.
    if (place.isBlank() || !Files.isDirectory(directory)) {
      throw Failure.of(
          "Cannot publish to " + place.replaceFirst("(?s)[^/]*:.*@", ""),
          "It must begin with https://, or be a directory that exists.");
    }
    return new DirectoryDestination(directory);
  }

  private void release(
      ReleaseSettings settings, Optional<Destination> registry, Optional<Destination> mirror)
      throws IOException {
    ProviderVersion.refuseSnapshot(project.version());
    LastRelease last = new LastRelease(project.base(), provider);
    last.check();
    Release release = new Release(provider, project.target());
    Set<String> withoutJdk = release.write(settings);
    if (!withoutJdk.isEmpty()) {
      info.accept(
          "The zips for "
              + String.join(", ", withoutJdk)
              + " need Java 17 or later on the user's machine. For a zip with its own runtime, add"
              + " a JDK for that platform to "
              + project.tool().option("jdks")
              + ".");
    }
    List<Map.Entry<Destination, Publication>> uploads = new ArrayList<>();
    if (settings.signingKey() != null) {
      Publication signed = release.sign(settings.signingKey());
      registry.ifPresent(place -> uploads.add(Map.entry(place, signed)));
    } else if (mirror.isEmpty()) {
      warning.accept(
          "The release is not signed, so a registry would refuse it. Name a key with "
              + project.tool().option("signingKey")
              + "=ID.");
    }
    mirror.ifPresent(place -> uploads.add(Map.entry(place, release.mirror())));
    if (settings.mirrorDirectory() != null) {
      uploads.add(
          Map.entry(new DirectoryDestination(settings.mirrorDirectory()), release.mirror()));
    }
    for (Map.Entry<Destination, Publication> upload : uploads) {
      upload.getValue().check(upload.getKey());
    }
    for (Map.Entry<Destination, Publication> upload : uploads) {
      upload.getValue().writeTo(upload.getKey());
      info.accept("Added " + provider.version + " to " + upload.getKey().name("") + ".");
    }
    info.accept(
        "Wrote " + release.directory + ". Once it is published, commit " + last.record() + ".");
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
