package dev.loam.packager;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HttpDestinationTest {
  private static final Map<String, Integer> STATUSES =
      Map.of(
          "GET /r/moved",
          302,
          "GET /stored",
          200,
          "GET /r/new",
          404,
          "PUT /r/new",
          201,
          "GET /r/hidden",
          404,
          "PUT /r/hidden",
          412,
          "PUT /r/login",
          302,
          "GET /r/forbidden",
          403);

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private HttpServer server;
  private Destination destination;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String request = exchange.getRequestMethod() + " " + exchange.getRequestURI();
          requests.add(
              request
                  + " "
                  + exchange.getRequestHeaders().getFirst("Authorization")
                  + " "
                  + exchange.getRequestHeaders().getFirst("If-None-Match"));
          exchange.getResponseHeaders().add("Location", "/stored");
          exchange.sendResponseHeaders(STATUSES.getOrDefault(request, 405), -1);
          exchange.close();
        });
    server.start();
    destination =
        new HttpDestination(
            "http://127.0.0.1:" + server.getAddress().getPort() + "/r",
            new Login("", "hush\n", "Look there."));
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void aRedirectedDownloadGetsNoCredentials() throws IOException {
    assertThat(destination.read("moved")).isPresent();
    assertThat(requests).containsExactly("GET /r/moved Bearer hush null", "GET /stored null null");
  }

  @Test
  void aServerThatIsNoWebDavTakesANewFileOnConditionThatItIsNew() throws IOException {
    assertThat(destination.read("new")).isEmpty();
    destination.write("new", new byte[0]);
    assertThat(requests).last().isEqualTo("PUT /r/new Bearer hush *");
    assertThat(destination.read("hidden")).isEmpty();
    assertThatThrownBy(() -> destination.write("hidden", new byte[0]))
        .hasMessageContaining("The file is there");
  }

  @Test
  void aRefusalIsNoAbsenceAndARedirectNoUpload() {
    assertThatThrownBy(() -> destination.read("forbidden"))
        .hasMessageContaining("403. Look there.");
    assertThatThrownBy(() -> destination.write("login", new byte[0]))
        .hasMessageContaining("answered 302");
  }
}
