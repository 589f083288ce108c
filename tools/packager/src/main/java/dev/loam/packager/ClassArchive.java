package dev.loam.packager;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Adds a class-data archive to a release, so that even its first start has one to use. The
 * launcher's {@code cache.sh} makes it and uses it.
 */
final class ClassArchive {
  /**
   * The version of Java on which scripts/record-classes is run. An archive that Java 17 makes
   * differs from build to build.
   */
  private static final int RECORDED_ON = 25;

  private ClassArchive() {}

  /** Returns whether a package's runtime can make one here, and its launcher use it. */
  static boolean suits(Jdk jdk) {
    return jdk.feature() == RECORDED_ON && jdk.platform().startsWith("linux") && jdk.runsHere();
  }

  static void addTo(Path home) throws IOException {
    Path list =
        Files.writeString(home.resolve("classlist"), Launchers.resource("plugin.classlist"));
    Tools.run(
        List.of(
            "/bin/sh",
            "-c",
            ". \"$0/lib/cache.sh\" && make_bundled_archive \"$0\" \"$1\"",
            home.toAbsolutePath().toString(),
            list.toAbsolutePath().toString()),
        "");
    Files.delete(list);
  }
}
