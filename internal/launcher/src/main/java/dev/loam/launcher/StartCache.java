package dev.loam.launcher;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/**
 * The JVM's part in the launcher's cache: a run that has recorded its classes has them archived
 * after it has ended.
 */
public final class StartCache {
  private static volatile boolean typical;

  private StartCache() {}

  /**
   * Says that this run has done the usual work, so its classes are those that later runs will want.
   */
  public static void markTypical() {
    typical = true;
  }

  /** Opens every jar, so that emptying the cache cannot take one away from a long run. */
  static void holdJars() {
    // Looking for what no jar has opens them all.
    ClassLoader.getSystemResource("dev/loam/absent");
  }

  static void finish() {
    String entry = System.getProperty("loam.cache.entry");
    if (entry == null) {
      return;
    }
    String classes = entry + "." + System.getProperty("loam.cache.launch") + ".classes";
    String home = System.getProperty("loam.cache.home");
    try {
      if (!typical) {
        Files.deleteIfExists(Path.of(classes));
        return;
      }
      new ProcessBuilder(
              "/bin/sh",
              "-c",
              ". \"$0\" && make_archive \"$@\"",
              home + "/lib/cache.sh",
              entry,
              System.getProperty("loam.cache.mode"),
              classes,
              home + "/lib/runtime",
              System.getProperty("java.home") + "/bin/java",
              System.getProperty("loam.cache.options"))
          .directory(new File("/"))
          .redirectOutput(ProcessBuilder.Redirect.DISCARD)
          .redirectError(ProcessBuilder.Redirect.DISCARD)
          .start();
    } catch (IOException e) {
      LoggerFactory.getLogger(StartCache.class)
          .debug("Cannot make the start-up cache: {}", e.toString());
    }
  }
}
