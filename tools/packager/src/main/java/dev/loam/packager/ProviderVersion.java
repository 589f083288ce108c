package dev.loam.packager;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Failure;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Spells a project's version as Terraform does when it asks a mirror or a registry for it. */
final class ProviderVersion {
  private static final Pattern SNAPSHOT = Pattern.compile("(?i)-SNAPSHOT$");
  private static final Pattern VERSION =
      Pattern.compile(
          "(\\d{1,18})(?:\\.(\\d{1,18}))?(?:\\.(\\d{1,18}))?(-[0-9A-Za-z-]+(?:\\.[0-9A-Za-z-]+)*)?");

  private ProviderVersion() {}

  /**
   * Returns three numbers without leading zeros, and any pre-release. Terraform picks a pre-release
   * only by its exact name, which a snapshot should not need, so that suffix is dropped.
   */
  static String of(String declared) {
    Matcher parts = VERSION.matcher(SNAPSHOT.matcher(declared).replaceFirst(""));
    if (!parts.matches()) {
      throw Failure.of(
          "Invalid provider version",
          "Terraform needs a version such as 1.2.3 or 1.2.3-beta1, not " + declared + ".");
    }
    String version =
        IntStream.rangeClosed(1, 3)
                .mapToObj(i -> Long.toString(Long.parseLong(Objects.toString(parts.group(i), "0"))))
                .collect(joining("."))
            + Objects.toString(parts.group(4), "");
    if (version.equals("0.0.0")) {
      throw Failure.of(
          "Invalid provider version",
          "Terraform takes "
              + declared
              + " to mean no version, and would not install it. Start at 0.0.1.");
    }
    return version;
  }

  static void refuseSnapshot(String declared) {
    if (SNAPSHOT.matcher(declared).find()) {
      throw Failure.of(
          "Cannot release " + declared,
          "Users would take this snapshot for "
              + of(declared)
              + ". Set the project's version to that, or to a pre-release such as 1.2.3-beta1.");
    }
  }
}
