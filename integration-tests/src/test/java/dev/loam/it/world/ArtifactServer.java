package dev.loam.it.world;

import dev.loam.fixtures.Io;
import dev.loam.testing.Programs;
import java.nio.file.Path;
import java.util.Map;

/** One directory, which rclone's WebDAV server lets a user write and nginx serves over HTTPS. */
public final class ArtifactServer implements AutoCloseable {
  public static final String USER = "publisher";
  public static final String PASSWORD = "open sesame";

  public final Path root;
  public final Path certificate;
  private final int readPort = Io.freePort();
  private final int writePort = Io.freePort();
  private final Run nginx;
  private final Run webDav;

  public ArtifactServer(Path home) {
    root = Io.directory(home.resolve("www"));
    certificate = home.resolve("cert.pem");
    new Run(
            home,
            Map.of(),
            Programs.require("openssl"),
            "req",
            "-x509",
            "-newkey",
            "rsa:2048",
            "-nodes",
            "-keyout",
            "key.pem",
            "-out",
            certificate,
            "-subj",
            "/CN=site",
            "-addext",
            "subjectAltName=IP:127.0.0.1")
        .expect(0);
    Io.write(
        home.resolve("nginx.conf"),
        """
        daemon off; master_process off; user root root; pid nginx.pid; error_log stderr info;
        events {}
        http {
          access_log off;
          client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; scgi_temp_path t; uwsgi_temp_path t;
          types { application/json json; }
          server { listen 127.0.0.1:%d ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; root www; }
        }
        """
            .formatted(readPort));
    nginx =
        new Run(
                home,
                Map.of(),
                Programs.require("nginx"),
                "-p",
                home,
                "-e",
                "stderr",
                "-c",
                home.resolve("nginx.conf"))
            .awaitOutput("nginx/");
    webDav =
        new Run(
                home,
                Map.of("HOME", home.toString()),
                Programs.require("rclone"),
                "serve",
                "webdav",
                root,
                "--addr=127.0.0.1:" + writePort,
                "--user=" + USER,
                "--pass=" + PASSWORD)
            .awaitOutput("erver started");
  }

  /** Returns the host and the port of nginx. */
  public String host() {
    return "127.0.0.1:" + readPort;
  }

  public String uploadUrl() {
    return "http://127.0.0.1:" + writePort;
  }

  @Override
  public void close() {
    nginx.close();
    webDav.close();
  }
}
