package dev.loam.agent.store;

import dev.loam.engine.diagnostic.Failure;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.util.LibraryLoaderUtil;

/** Loads SQLite's native library, which its driver unpacks into a temporary directory. */
final class SqliteLibrary {
  private static final String DIRECTORY_PROPERTY = "org.sqlite.tmpdir";
  private static final String LIBRARY_PROPERTY = "org.sqlite.lib.path";
  private static final long ROOM_NEEDED = 4 << 20;
  private static boolean loaded;

  private SqliteLibrary() {}

  /** Loads it once. The file is removed at once, since no exit hook would do that after a kill. */
  static synchronized void load() {
    if (loaded) {
      return;
    }
    String chosen = System.getProperty(DIRECTORY_PROPERTY);
    File parent = new File(chosen != null ? chosen : System.getProperty("java.io.tmpdir"));
    File own;
    try {
      own = Files.createTempDirectory(parent.toPath(), "loam-sqlite-").toFile();
    } catch (IOException e) {
      throw failure(
          parent, parent.isDirectory() ? "cannot be written to, or is full" : "does not exist");
    }
    System.setProperty(DIRECTORY_PROPERTY, own.getPath());
    try {
      unpack(own);
      loaded = SQLiteJDBCLoader.initialize();
    } catch (Exception | LinkageError e) {
      throw failure(parent, diagnose(own, e));
    } finally {
      System.getProperties().compute(DIRECTORY_PROPERTY, (name, ours) -> chosen);
      System.getProperties().remove(LIBRARY_PROPERTY, own.getPath());
      files(own).forEach(File::delete);
      Stream.of(own).forEach(File::delete);
    }
  }

  /** The driver would unpack it too, but then compares the copy byte by byte, which is slow. */
  private static void unpack(File directory) throws IOException {
    String name = LibraryLoaderUtil.getNativeLibName();
    try (InputStream library =
        SQLiteJDBCLoader.class.getResourceAsStream(
            LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name)) {
      if (library != null && System.getProperty(LIBRARY_PROPERTY) == null) {
        Files.copy(library, directory.toPath().resolve(name));
        System.setProperty(LIBRARY_PROPERTY, directory.getPath());
      }
    }
  }

  private static String diagnose(File directory, Throwable thrown) {
    if (directory.getUsableSpace() < ROOM_NEEDED) {
      return "is full";
    }
    return files(directory)
            .anyMatch(file -> file.length() > 0 && file.setExecutable(true) && !file.canExecute())
        ? "is mounted noexec"
        : "did not let it be loaded (" + thrown.getMessage() + ")";
  }

  private static Stream<File> files(File directory) {
    return Stream.ofNullable(directory.listFiles()).flatMap(Stream::of);
  }

  private static Failure failure(File directory, String problem) {
    return Failure.of(
        "Cannot load SQLite",
        "Its library is unpacked into Java's temporary directory, and "
            + directory
            + " "
            + problem
            + ". Name another with -Djava.io.tmpdir=DIR in LOAM_JAVA_OPTS.");
  }
}
