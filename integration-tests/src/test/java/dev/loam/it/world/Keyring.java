package dev.loam.it.world;

import dev.loam.fixtures.Io;
import dev.loam.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A gpg keyring with one key, which has a passphrase. Closing it stops its agent. */
public final class Keyring implements AutoCloseable {
  public static final String KEY = "releases@example.com";

  // The socket of gpg's agent needs a short path.
  private final Path home = Io.io(() -> Files.createTempDirectory("gpg"));
  public final Map<String, String> environment =
      Map.of(
          "GNUPGHOME",
          home.toString(),
          "LOAM_SIGNING_PASSPHRASE",
          "open sesame",
          "TZ",
          "Asia/Tokyo");

  public Keyring() {
    new Run(
            home,
            environment,
            Programs.require("gpg"),
            "--batch",
            "--pinentry-mode=loopback",
            "--passphrase=open sesame",
            "--quick-generate-key",
            KEY,
            "rsa2048",
            "sign")
        .expect(0);
  }

  @Override
  public void close() {
    new Run(
            Built.SCRATCH,
            environment,
            "sh",
            "-c",
            "gpgconf --kill gpg-agent; rm -rf \"$GNUPGHOME\"")
        .status();
  }
}
