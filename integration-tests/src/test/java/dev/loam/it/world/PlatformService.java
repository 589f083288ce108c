package dev.loam.it.world;

import dev.loam.fixtures.Io;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;

/** The sample Spring Boot service, on loopback. */
public final class PlatformService implements AutoCloseable {
  private final int port = Io.freePort();
  private final Run server;

  public PlatformService(Path home) {
    server =
        new Run(
                home,
                Map.of(),
                Path.of(System.getProperty("java.home"), "bin/java"),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                Built.ROOT.resolve("samples/platform-service/target/platform-service.jar"),
                "--server.port=" + port)
            .awaitOutput("Started PlatformService");
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + port);
  }

  @Override
  public void close() {
    server.close();
  }
}
