package dev.loam.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.ProviderException;
import dev.loam.fixtures.Io;
import dev.loam.testing.TestContext;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that are slow, silent or terse. */
class WireTest {
  private final ServerSocket server =
      Io.io(() -> new ServerSocket(0, 9, InetAddress.getLoopbackAddress()));
  private final HttpApi.Builder api =
      HttpApi.at(URI.create("http://127.0.0.1:" + server.getLocalPort()));
  private final TestContext context = new TestContext();
  private final ExecutorService caller = Executors.newSingleThreadExecutor();

  @AfterEach
  void stop() throws IOException {
    caller.shutdownNow();
    server.close();
  }

  private Socket request() throws IOException {
    Socket client = server.accept();
    new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
        .lines()
        .takeWhile(line -> !line.isEmpty())
        .forEach(line -> {});
    return client;
  }

  private static void answer(Socket client, String headers, byte[] body) throws IOException {
    client
        .getOutputStream()
        .write(
            ("HTTP/1.1 201 Created\r\n" + headers + "Content-Length: " + body.length + "\r\n\r\n")
                .getBytes(UTF_8));
    client.getOutputStream().write(body);
  }

  @Test
  void aTryThatStallsInItsBodyEndsAndIsRepeated() throws Exception {
    Future<Answer> answer =
        caller.submit(() -> api.timeout(Duration.ofSeconds(2)).build().get("/a").send(context));
    try (Socket stalled = request()) {
      stalled
          .getOutputStream()
          .write("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{".getBytes(UTF_8));
      try (Socket second = request()) {
        answer(second, "", "{}".getBytes(UTF_8));
        assertThat(answer.get().text()).isEqualTo("{}");
      }
    }
  }

  @Test
  void aSilentPostSaysThatItsObjectMayExist() {
    assertThatThrownBy(() -> api.timeout(Duration.ofMillis(200)).build().post("/a").send(context))
        .isExactlyInstanceOf(ProviderException.class)
        .hasMessageContaining("may exist");
  }

  @Test
  void aCancelledPostStillGetsItsAnswer() throws Exception {
    Future<Answer> answer = caller.submit(() -> api.build().post("/a").send(context));
    try (Socket client = request()) {
      context.cancel();
      caller.shutdownNow();
      answer(client, "", "{}".getBytes(UTF_8));
      assertThat(answer.get().status()).isEqualTo(201);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 64 << 20})
  void aGzippedAnswerIsReadWithinTheLimit(int spaces) throws Exception {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(zipped)) {
      out.write(("\uFEFF{\"id\": 7}" + " ".repeat(spaces)).getBytes(UTF_8));
    }
    Future<Answer> answer = caller.submit(() -> api.build().post("/a").send(context));
    try (Socket client = request()) {
      answer(client, "Content-Encoding: gzip\r\n", zipped.toByteArray());
      if (spaces == 0) {
        assertThat(answer.get().at("id").as(Long.class)).isEqualTo(7);
      } else {
        assertThatThrownBy(answer::get).hasMessageContaining("over the limit of 64 MiB");
      }
    }
  }
}
