package dev.loam.engine.lifecycle;

import dev.loam.api.Asset;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.version.VersionConstraint;
import java.util.Map;
import java.util.Optional;

/** A provider that a host can start once for each configuration of it. */
public interface ProviderSource {
  /** Returns the name that prefixes its types. */
  String name();

  /** Returns the word that its types start with, which for google-beta is google. */
  default String typePrefix() {
    return name().split("-", 2)[0];
  }

  /** Returns what it offers. */
  ProviderSchema schema();

  /**
   * Returns the release to use. Either argument may be empty. A provider that has only one checks
   * its version.
   *
   * @param source a source address, or the end of one, such as {@code hashicorp/random}
   * @param constraint such as {@code ~> 3.6}
   * @throws Failure if no release fits
   */
  default ProviderSource select(String source, String constraint) {
    String version = schema().version();
    if (!VersionConstraint.parse(constraint).allows(version)) {
      throw Failure.of(
          "No such release",
          "Provider "
              + name()
              + " is version "
              + (version.isEmpty() ? "(unknown)" : version)
              + ", which is not "
              + constraint
              + ".");
    }
    return this;
  }

  /**
   * Returns its source address, such as {@code registry.terraform.io/hashicorp/tls}, if that is
   * known.
   */
  default Optional<String> address() {
    return Optional.empty();
  }

  /**
   * Returns whether this was only found in a directory of many, so that one named outright takes
   * its place.
   */
  default boolean isFromMirror() {
    return false;
  }

  /**
   * Returns the request that a type would make of its API for wholly known arguments, if it says.
   *
   * @throws Failure if the arguments do not fit its model, or the author's function fails
   */
  default Optional<Asset> export(Request arguments) {
    return Optional.empty();
  }

  /** Returns whether its schemas say which arguments are paths on the local disk. */
  default boolean declaresFilePaths() {
    return true;
  }

  /** Returns a new, unconfigured lifecycle whose defaults come from {@code environment}. */
  Lifecycle start(Map<String, String> environment);
}
