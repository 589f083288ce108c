package dev.loam.packager;

import dev.loam.engine.diagnostic.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Signs a release's checksums with gpg, so that the key never leaves its keyring or its card. */
final class Signing {
  /** In gpg's report, the numbers of RSA and DSA. */
  private static final Pattern ACCEPTED =
      Pattern.compile("SIG_CREATED D (?:1|3|17) .* (\\p{XDigit}{40,})");

  /** A detached signature, and the key that checks it, in ASCII armour. */
  @SuppressWarnings("ArrayRecordComponent") // Signatures are never compared.
  record Signature(byte[] content, String keyId, String publicKey) {}

  private Signing() {}

  static Signature sign(Path checksums, String key) throws IOException {
    Path signature = checksums.resolveSibling(checksums.getFileName() + ".sig");
    String passphrase = System.getenv().getOrDefault("LOAM_SIGNING_PASSPHRASE", "");
    List<String> command =
        new ArrayList<>(
            List.of(
                "gpg",
                "--batch",
                "--no-armor",
                "--status-fd=1",
                "--local-user=" + key,
                "--output=" + signature));
    if (!passphrase.isEmpty()) {
      command.addAll(List.of("--pinentry-mode=loopback", "--passphrase-fd=0"));
    }
    command.addAll(List.of("--detach-sign", checksums.toString()));
    Matcher made = ACCEPTED.matcher(Tools.run(command, passphrase));
    if (!made.find()) {
      Files.delete(signature);
      throw Failure.of(
          "Cannot sign with " + key,
          "The registry accepts only RSA and DSA keys. Make one with: gpg --quick-generate-key NAME"
              + " rsa4096 sign");
    }
    String fingerprint = made.group(1);
    Path exported = checksums.resolveSibling("signing-key.asc");
    Tools.run(
        List.of(
            "gpg",
            "--batch",
            "--armor",
            "--export-options=export-minimal",
            "--output=" + exported,
            "--export",
            fingerprint),
        "");
    return new Signature(
        Files.readAllBytes(signature),
        fingerprint.substring(fingerprint.length() - 16),
        Files.readString(exported));
  }
}
