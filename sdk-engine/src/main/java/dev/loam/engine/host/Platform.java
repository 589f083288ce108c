package dev.loam.engine.host;

import java.util.Locale;
import java.util.Map;

/** This machine, as Terraform names platforms. */
public final class Platform {
  private Platform() {}

  /** Returns a name such as {@code linux_amd64}. */
  public static String current() {
    String os = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String arch = System.getProperty("os.arch");
    return (os.startsWith("mac") ? "darwin" : os.split(" ", 2)[0])
        + "_"
        + Map.of("x86_64", "amd64", "aarch64", "arm64").getOrDefault(arch, arch);
  }
}
