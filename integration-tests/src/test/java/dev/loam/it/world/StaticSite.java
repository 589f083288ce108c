package dev.loam.it.world;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.loam.fixtures.Io;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Files served over HTTPS on loopback, under an authority of the test's own. */
public final class StaticSite implements AutoCloseable {
  public static final String PASSWORD = "changeit";

  public final Path certificate;
  public final Path trustStore;
  private final HttpsServer server;

  public StaticSite(Path root, Path keys) throws IOException, GeneralSecurityException {
    Path store = Io.directory(keys).resolve("server.p12");
    certificate = keys.resolve("ca.pem");
    trustStore = keys.resolve("trusted.p12");
    Consumer<List<Object>> keytool =
        arguments ->
            new Run(
                    keys,
                    Map.of(),
                    Path.of(System.getProperty("java.home"), "bin/keytool"),
                    arguments,
                    "-storepass",
                    PASSWORD,
                    "-alias",
                    "site")
                .expect(0);
    keytool.accept(
        List.of(
            "-genkeypair",
            "-keystore",
            store,
            "-keyalg",
            "EC",
            "-dname",
            "CN=site",
            "-ext",
            "san=ip:127.0.0.1,dns:site.test"));
    keytool.accept(List.of("-exportcert", "-rfc", "-keystore", store, "-file", certificate));
    keytool.accept(
        List.of("-importcert", "-noprompt", "-keystore", trustStore, "-file", certificate));

    KeyManagerFactory managers =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    managers.init(
        KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(managers.getKeyManagers(), null, null);
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            Path file = root.resolve(exchange.getRequestURI().getPath().substring(1));
            exchange
                .getResponseHeaders()
                .add(
                    "Content-Type",
                    file.toString().endsWith(".json") ? "application/json" : "application/zip");
            exchange.sendResponseHeaders(
                Files.isRegularFile(file) ? 200 : 404,
                Files.isRegularFile(file) ? Files.size(file) : -1);
            if (Files.isRegularFile(file)) {
              Files.copy(file, exchange.getResponseBody());
            }
          }
        });
    server.start();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  public String url() {
    return "https://127.0.0.1:" + port() + "/";
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
