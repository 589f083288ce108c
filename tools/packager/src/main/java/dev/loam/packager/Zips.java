package dev.loam.packager;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;

/** Writes zips whose bytes depend on nothing but their content. */
final class Zips {
  private static final LocalDateTime FIXED_TIME = LocalDateTime.of(2020, 1, 1, 0, 0);
  private static final Pattern EXECUTABLE =
      Pattern.compile("terraform-provider-[^/]*|runtime/bin/.*|runtime/lib/(jspawnhelper|jexec)");

  private Zips() {}

  /**
   * Writes a zip with no entries for directories, which would give it another h1 hash than its
   * unpacked files.
   */
  static Path ofFiles(SortedMap<String, Path> content, Path zip) throws IOException {
    try (ZipArchiveOutputStream out = new ZipArchiveOutputStream(zip)) {
      for (Map.Entry<String, Path> file : content.entrySet()) {
        add(out, file.getKey(), Files.readAllBytes(file.getValue()));
      }
    }
    return zip;
  }

  static void ofTexts(Map<String, String> content, Path zip) throws IOException {
    try (ZipArchiveOutputStream out = new ZipArchiveOutputStream(zip)) {
      for (Map.Entry<String, String> file : new TreeMap<>(content).entrySet()) {
        add(out, file.getKey(), file.getValue().getBytes(UTF_8));
      }
    }
  }

  private static void add(ZipArchiveOutputStream out, String name, byte[] content)
      throws IOException {
    ZipArchiveEntry entry = new ZipArchiveEntry(name);
    // A zip holds local time, so this is the same bytes in every zone.
    entry.setTime(FIXED_TIME.atZone(ZoneId.systemDefault()).toInstant().toEpochMilli());
    entry.setUnixMode(UnixStat.FILE_FLAG | (EXECUTABLE.matcher(name).matches() ? 0755 : 0644));
    out.putArchiveEntry(entry);
    out.write(content);
    out.closeArchiveEntry();
  }
}
