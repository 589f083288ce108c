package dev.loam.it.world;

import dev.loam.fixtures.Io;
import dev.loam.testing.Programs;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;

/** A real Vault on loopback, in memory and unsealed. */
public final class Vault implements AutoCloseable {
  public static final String TOKEN = "root-token";

  private final int port = Io.freePort();
  private final Run server;

  public Vault(Path home) {
    server =
        new Run(
                home,
                Map.of("HOME", home.toString()),
                Programs.require("vault"),
                "server",
                "-dev",
                "-dev-no-store-token",
                "-dev-root-token-id=" + TOKEN,
                "-dev-listen-address=127.0.0.1:" + port)
            .awaitOutput("Development mode should NOT");
  }

  public URI api() {
    return URI.create("http://127.0.0.1:" + port + "/v1");
  }

  @Override
  public void close() {
    server.close();
  }
}
