package dev.loam.launcher;

import java.util.Locale;
import java.util.Map;

/** This machine, as Terraform names platforms. */
public final class Platform {
  private Platform() {}

  /** Returns a name such as {@code linux_amd64}. */
  public static String current() {
    return of(System.getProperty("os.name"), System.getProperty("os.arch"));
  }

  /** Returns the name of a platform as Java or a JDK's release file gives it. */
  public static String of(String system, String arch) {
    String os = system.toLowerCase(Locale.ROOT);
    return (os.startsWith("mac") ? "darwin" : os.split(" ", 2)[0])
        + "_"
        + Map.of("x86_64", "amd64", "aarch64", "arm64").getOrDefault(arch, arch);
  }
}
