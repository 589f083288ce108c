package dev.loam.it.world;

import dev.loam.fixtures.Io;
import dev.loam.testing.Programs;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real Gitea on loopback, with one administrator. */
public final class Gitea implements AutoCloseable {
  public static final String USER = "boss";
  public static final String PASSWORD = "boss-password";

  private final int port = Io.freePort();
  private final Run server;

  public Gitea(Path home) {
    Path config =
        Io.write(
            home.resolve("app.ini"),
            """
            I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
            [server]
            HTTP_ADDR = 127.0.0.1
            HTTP_PORT = %d
            DISABLE_SSH = true
            OFFLINE_MODE = true
            [database]
            DB_TYPE = sqlite3
            [security]
            INSTALL_LOCK = true
            PASSWORD_HASH_ALGO = pbkdf2_v1
            [cron.update_checker]
            ENABLED = false
            """
                .formatted(port));
    Map<String, String> environment =
        Map.of("HOME", home.toString(), "GITEA_WORK_DIR", home.toString());
    List<Object> gitea = List.of(Programs.require("gitea"), "--config", config);
    new Run(home, environment, gitea, "migrate").expect(0);
    new Run(
            home,
            environment,
            gitea,
            "admin",
            "user",
            "create",
            "--admin",
            "--username",
            USER,
            "--password",
            PASSWORD,
            "--email",
            "boss@example.com",
            "--must-change-password=false")
        .expect(0);
    server = new Run(home, environment, gitea, "web").awaitOutput("Starting new Web server");
  }

  public URI api() {
    return URI.create("http://127.0.0.1:" + port + "/api/v1");
  }

  @Override
  public void close() {
    server.close();
  }
}
