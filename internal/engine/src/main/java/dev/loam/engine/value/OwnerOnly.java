package dev.loam.engine.value;

import dev.loam.engine.diagnostic.Failure;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;

/**
 * State holds secrets, so its files are for their owner alone. SQLite gives its journals the same
 * mode.
 */
public final class OwnerOnly {
  private static final Set<PosixFilePermission> MODE = PosixFilePermissions.fromString("rw-------");
  private static final boolean POSIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("posix");

  private OwnerOnly() {}

  /** Returns what to create such a file with. */
  public static FileAttribute<?>[] attributes() {
    return POSIX
        ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(MODE)}
        : new FileAttribute<?>[0];
  }

  /** Creates such a file, which must not exist. */
  public static void create(Path file) throws IOException {
    Files.createFile(file, attributes());
  }

  /** A restored copy may have come back with a wider mode. */
  public static void restrict(Path... files) throws IOException {
    for (Path file : POSIX ? files : new Path[0]) {
      try {
        if (!MODE.containsAll(Files.getPosixFilePermissions(file))) {
          Files.setPosixFilePermissions(file, MODE);
        }
      } catch (NoSuchFileException e) {
        // A log is there only while the file is in use, or after a crash.
      }
    }
  }

  /** Writes a file that only its owner can read, whole or not at all, in place of any other. */
  public static void write(Path file, String text) {
    Path draft = Path.of(file + "." + UUID.randomUUID());
    try {
      create(draft);
      try {
        Files.move(Files.writeString(draft, text), file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw Failure.of(
          "Cannot write " + file,
          e instanceof NoSuchFileException ? "Its directory does not exist." : e.toString());
    }
  }
}
