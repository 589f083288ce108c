package dev.loam.engine.value;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a file that a user names, up to a stated size. */
public final class LimitedFile {
  private LimitedFile() {}

  /**
   * Returns a file's bytes.
   *
   * @throws IllegalArgumentException if it is too large, which for a regular file takes no memory
   */
  public static byte[] read(Path file, int mebibytes) throws IOException {
    int limit = mebibytes << 20;
    if (Files.size(file) <= limit) {
      try (InputStream in = Files.newInputStream(file)) {
        byte[] bytes = in.readNBytes(limit + 1);
        if (bytes.length <= limit) {
          return bytes;
        }
      }
    }
    throw new IllegalArgumentException("it is larger than the limit of " + mebibytes + " MiB");
  }
}
