package dev.loam.gradle;

import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;

/**
 * The {@code loam} block of a build script. Where the script leaves a setting out, the Gradle
 * property {@code loam.NAME} gives it, with commas between a list's elements.
 */
public interface LoamExtension {
  /** Returns the provider's address, such as {@code example.com/acme/notes}. It is required. */
  Property<String> getSource();

  /** Returns the JVM options that the provider always needs. They have no Gradle property. */
  ListProperty<String> getJvmOptions();

  /** Returns the filesystem mirror to install into, in place of {@code ~/.terraform.d/plugins}. */
  DirectoryProperty getPluginDirectory();

  /** Returns a JDK for each further platform of a release, or another for this platform. */
  ConfigurableFileCollection getJdks();

  /**
   * Returns the platforms that get a zip even with no JDK, in place of Linux and macOS on amd64 and
   * arm64.
   */
  ListProperty<String> getPlatforms();

  /** Returns the JDK modules to add to those that the jars are seen to use. */
  ListProperty<String> getJdkModules();

  /** Returns the id or the user of the key in gpg's keyring that signs a release. */
  Property<String> getSigningKey();

  /** Returns a packed mirror to add a release to, beside the versions and platforms that it has. */
  DirectoryProperty getMirrorDirectory();

  /** Returns the root of the registry to publish to: a URL that takes PUT, or a directory. */
  Property<String> getRegistryUrl();

  /** Returns the root of the mirror to publish to: a URL that takes PUT, or a directory. */
  Property<String> getMirrorUrl();

  /**
   * Returns the start of the names of the Gradle properties with the credentials. With the default,
   * they are {@code loamUsername} and {@code loamPassword}.
   */
  Property<String> getServerId();
}
