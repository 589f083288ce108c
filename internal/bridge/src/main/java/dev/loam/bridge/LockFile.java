package dev.loam.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The versions and hashes in a {@code .terraform.lock.hcl}. */
final class LockFile {
  private static final Pattern PROVIDER =
      Pattern.compile("(?ms)^\\s*provider\\s+\"([^\"]+)\"\\s*\\{(.*?)}");
  private static final Pattern VERSION = Pattern.compile("\\bversion\\s*=\\s*\"([^\"]+)\"");
  private static final Pattern HASH = Pattern.compile("\"(\\w+:[^\"]+)\"");
  private static final Pattern COMMENT = Pattern.compile("(?m)(^|\\s)(#|//).*$");

  /** What a lock file says of one provider. */
  record Entry(Path file, String version, Set<String> hashes) {
    /** Refuses an unpacked package that has none of the hashes. */
    void verify(Path directory) throws IOException {
      if (!Files.isDirectory(directory)) {
        throw new IOException(
            file + " selects version " + version + ", which is not installed. Run terraform init.");
      }
      if (!hashes.isEmpty()
          && !hashes.contains(
              new String(
                  PackageCache.OF_LAUNCHER.get(
                      directory, "h1", () -> hash(directory.toRealPath()).getBytes(UTF_8)),
                  UTF_8))) {
        throw new IOException(
            "it matches none of the checksums in " + file + ". Run terraform init.");
      }
    }
  }

  private LockFile() {}

  /**
   * Returns the entries by source address, if a path is the {@code .terraform/providers} of a
   * directory with a lock file.
   */
  static Map<String, Entry> beside(Path providers) throws IOException {
    Path file = providers.resolve("../../.terraform.lock.hcl").normalize();
    if (!providers.endsWith(".terraform/providers") || !Files.exists(file)) {
      return Map.of();
    }
    String text = COMMENT.matcher(Files.readString(file).replace("\uFEFF", "")).replaceAll("");
    Map<String, Entry> entries = new HashMap<>();
    for (MatchResult block : PROVIDER.matcher(text).results().toList()) {
      String version =
          VERSION
              .matcher(block.group(2))
              .results()
              .findFirst()
              .orElseThrow(() -> new IOException(file + " has no version for " + block.group(1)))
              .group(1);
      if (entries.put(
              block.group(1).toLowerCase(Locale.ROOT),
              new Entry(
                  file,
                  version,
                  HASH.matcher(block.group(2))
                      .results()
                      .map(hash -> hash.group(1))
                      .collect(Collectors.toSet())))
          != null) {
        throw new IOException(file + " lists " + block.group(1) + " twice");
      }
    }
    if (!PROVIDER.matcher(text).replaceAll("").isBlank()) {
      throw new IOException(file + " has something other than whole provider blocks in it");
    }
    return entries;
  }

  /** Returns Terraform's h1 hash: the SHA-256 of a sorted list of each file's SHA-256 and name. */
  private static String hash(Path directory) throws IOException {
    MessageDigest whole = sha256();
    try (Stream<Path> files = Files.walk(directory)) {
      for (String name :
          files
              .filter(Files::isRegularFile)
              .map(file -> directory.relativize(file).toString())
              .sorted()
              .toList()) {
        try (DigestInputStream in =
            new DigestInputStream(Files.newInputStream(directory.resolve(name)), sha256())) {
          in.transferTo(OutputStream.nullOutputStream());
          whole.update(
              (HexFormat.of().formatHex(in.getMessageDigest().digest()) + "  " + name + "\n")
                  .getBytes(UTF_8));
        }
      }
    }
    return "h1:" + Base64.getEncoder().encodeToString(whole.digest());
  }

  static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }
}
