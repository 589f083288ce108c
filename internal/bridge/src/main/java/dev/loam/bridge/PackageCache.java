package dev.loam.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps what is slow to find out about an unpacked provider, for as long as none of its files
 * changes. As Git does, it goes by each file's inode, size and times. No program can set the time
 * of the last change of status, so an altered file cannot pass for the old one.
 *
 * @param home is empty if nothing is kept
 */
record PackageCache(Optional<Path> home) {
  /** The launcher gives commands a directory that only the user can enter. */
  static final PackageCache OF_LAUNCHER =
      new PackageCache(Optional.ofNullable(System.getProperty("loam.cache.plugins")).map(Path::of));

  static final int FILES_KEPT = 32;
  private static final int SEAL_BYTES = 32;
  private static final Logger LOG = LoggerFactory.getLogger(PackageCache.class);

  /** Finds something out. */
  interface Work {
    byte[] run() throws IOException;
  }

  /** Returns what {@code work} gave for a package as it is now, or gives now. */
  byte[] get(Path directory, String what, Work work) throws IOException {
    if (home.isEmpty()) {
      return work.run();
    }
    Path real = directory.toRealPath();
    Path file =
        home.get().resolve(HexFormat.of().formatHex(digest(real.toString()), 0, 16) + "." + what);
    String files = describe(real);
    try {
      byte[] sealed = Files.readAllBytes(file);
      byte[] kept = Arrays.copyOf(sealed, Math.max(0, sealed.length - SEAL_BYTES));
      if (Arrays.equals(seal(files, kept), 0, SEAL_BYTES, sealed, kept.length, sealed.length)) {
        return kept;
      }
    } catch (IOException e) {
      LOG.trace("Nothing is kept for {}", real, e);
    }

    byte[] found = work.run();
    try {
      keep(file, found, seal(files, found));
    } catch (IOException e) {
      LOG.debug("Cannot write {}: {}", file, e.toString());
    }
    return found;
  }

  private static String describe(Path directory) throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.walk(directory, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : files.sorted().toList()) {
        text.append(file)
            .append(
                new TreeMap<>(
                    Files.readAttributes(file, "unix:dev,ino,size,lastModifiedTime,ctime")));
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    return text.toString();
  }

  /** It fits only these files and this content, so a file that is half written is passed over. */
  private static byte[] seal(String files, byte[] content) {
    CRC32C checksum = new CRC32C();
    checksum.update(content);
    return digest(files + content.length + " " + checksum.getValue());
  }

  private static byte[] digest(String text) {
    return LockFile.sha256().digest(text.getBytes(UTF_8));
  }

  private static void keep(Path file, byte[] content, byte[] seal) throws IOException {
    Path home = Files.createDirectories(requireNonNull(file.getParent()));
    try (OutputStream out = Files.newOutputStream(file)) {
      out.write(content);
      out.write(seal);
    }
    try (Stream<Path> all = Files.list(home)) {
      all.map(Path::toFile)
          .map(each -> Map.entry(each, each.lastModified()))
          .sorted(Map.Entry.<File, Long>comparingByValue().reversed())
          .skip(FILES_KEPT)
          .map(Map.Entry::getKey)
          .forEach(File::delete);
    }
  }
}
