package dev.loam.packager;

import java.io.IOException;
import java.util.Optional;

/** Where a mirror or a registry is kept. A path in it has {@code /} between its parts. */
interface Destination {
  /** Returns a file's content, or empty if it is certain that there is no such file. */
  Optional<byte[]> read(String path) throws IOException;

  void write(String path, byte[] content) throws IOException;

  /** Returns how a message names a file. */
  String name(String path);
}
