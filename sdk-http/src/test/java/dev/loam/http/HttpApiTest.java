package dev.loam.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.fixtures.FakeApi;
import dev.loam.testing.TestContext;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpApiTest {
  private final FakeApi server = new FakeApi();
  private final HttpApi api = HttpApi.at(server.base()).build();
  private final TestContext context = new TestContext();

  @AfterEach
  void stop() {
    server.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          POST  => 400                   => RejectedException  => 1
          POST  => 307 | Location: /b    => RejectedException  => 1
          POST  => 429 | Retry-After: 45 => RetryableException => 1
          POST  => 503                   => ProviderException  => 1
          POST  => 408                   => ProviderException  => 1
          POST  => 302 | Location: /b    => ProviderException  => 1
          POST  => 0                     => ProviderException  => 1
          PUT   => 500                   => ProviderException  => 1
          GET   => 503 | Retry-After: 45 => RetryableException => 1
          PUT   => 504                   => ProviderException  => 5
          """)
  void aFailureSaysWhetherAnythingMayHaveChanged(
      String method, String answer, String thrown, int tries) {
    server.on(method + " /a", answer);
    assertThat(
            catchThrowable(() -> api.request(method, "/a").send(context))
                .getClass()
                .getSimpleName())
        .isEqualTo(thrown);
    assertThat(server.requests).hasSize(tries);
  }

  @Test
  void aClosedPortHasMadeNothing() {
    server.close();
    assertThatThrownBy(() -> api.post("/a").send(context))
        .isExactlyInstanceOf(RejectedException.class)
        .hasMessageContaining("Cannot connect to " + api.base)
        .hasMessageNotContaining("Exception");
  }

  @Test
  void httpsToAPlainServerHasMadeNothing() throws Exception {
    try (ServerSocket plain = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      FutureTask<Void> refusal =
          new FutureTask<>(
              () -> {
                try (Socket client = plain.accept()) {
                  client.getInputStream().read();
                  client
                      .getOutputStream()
                      .write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(UTF_8));
                  client.getInputStream().readAllBytes();
                }
                return null;
              });
      new Thread(refusal).start();
      HttpApi secure = HttpApi.at(URI.create("https://127.0.0.1:" + plain.getLocalPort())).build();

      assertThatThrownBy(() -> secure.post("/a").send(context))
          .isExactlyInstanceOf(RejectedException.class)
          .hasMessageContaining("Cannot connect to " + secure.base);
    }
  }

  @Test
  void onlyAFailedHandshakeShowsThatAnUnansweredRequestWasNotSent() {
    String unanswered = "HTTP/1.1 header parser received no bytes";
    Throwable plain = new SSLException("Unrecognized SSL message, plaintext connection?");
    Throwable later = new SSLException("Tag mismatch");

    assertThat(Wire.failureToConnect(new IOException(unanswered, plain))).contains(plain);
    assertThat(Wire.failureToConnect(new IOException(unanswered, later))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"https://me:pw@h/api", "https://h?key=pw", "https://h/#pw", "h:80/pw"})
  void anAddressHasOnlyAHostAndAPath(String address) {
    assertThatThrownBy(() -> HttpApi.at(URI.create(address)))
        .hasMessageContaining("has no login, query or fragment")
        .hasMessageNotContaining("pw");
  }

  @ParameterizedTest
  @ValueSource(strings = {"405", "308 | Location: /b"})
  void anAnswerThatSuggestsAWrongAddressNamesIt(String answer) {
    server.on("POST /a", answer);
    assertThatThrownBy(() -> api.post("/a").send(context))
        .hasMessageEndingWith("Check that " + api.base + " is the API's address.");
  }

  @Test
  void aSocksProxyIsNotBypassed() {
    ProxySelector usual = ProxySelector.getDefault();
    ProxySelector.setDefault(
        new ProxySelector() {
          @Override
          public List<Proxy> select(URI uri) {
            return List.of(
                new Proxy(Proxy.Type.SOCKS, new InetSocketAddress(uri.getHost(), uri.getPort())));
          }

          @Override
          public void connectFailed(URI uri, SocketAddress address, IOException cause) {}
        });
    try {
      assertThatThrownBy(() -> api.post("/a").send(context))
          .isExactlyInstanceOf(RejectedException.class)
          .hasMessageContaining("SOCKS");
    } finally {
      ProxySelector.setDefault(usual);
    }
    assertThat(server.requests).isEmpty();
  }

  @Test
  void onceSomethingHasChangedNoFailureSaysOtherwise() throws InterruptedException {
    server.on("POST /a", "201").on("POST /b", "400");
    api.post("/a").json(List.of()).send(context);
    assertThatThrownBy(() -> api.post("/b").json(List.of()).send(context))
        .isExactlyInstanceOf(ProviderException.class);
    assertThat(server.headers)
        .extracting(sent -> sent.getFirst("Idempotency-Key"))
        .doesNotHaveDuplicates();
  }

  @Test
  void aMergePatchAndARefusedPostAreRepeated() throws InterruptedException {
    server.on("PATCH /a", "503", "0", "200").on("POST /a", "429", "201");
    assertThat(api.patch("/a").json(Map.of()).send(context).status()).isEqualTo(200);
    assertThat(api.post("/a").send(context).status()).isEqualTo(201);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "120",
        "Sun, 06 Nov 2044 08:51:37 GMT",
        "Sunday, 06-Nov-44 08:51:37 GMT",
        "Sun Nov  6 08:51:37 2044"
      })
  void retryAfterIsSecondsOrADateOnTheServersClock(String value) {
    HttpHeaders headers =
        HttpHeaders.of(
            Map.of("Retry-After", List.of(value), "Date", List.of("Sun, 06 Nov 2044 08:49:37 GMT")),
            (name, text) -> true);
    assertThat(new Answer(api.get("/"), 429, headers, "").retryAfter()).hasMinutes(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"404 <html>Not Found</html>", "404", "404 {'message': 'no route'}"})
  void aGatewaysNotFoundIsNoAbsence(String gateway) throws InterruptedException {
    server.on("GET /a/1", "200 {}", gateway).on("*", gateway);
    assertThat(api.get("/a/1").find(context)).isPresent();
    assertThatThrownBy(() -> api.get("/a/1").find(context))
        .hasMessageContaining("may still be there");
    assertThatThrownBy(() -> api.delete("/a/1").find(context))
        .hasMessageContaining("may still be there");
    server.on("GET /a", "200 []");
    assertThat(api.get("/a/1").find(context)).isEmpty();
    server.on("GET /a/1", gateway, "200 {}");
    assertThat(api.get("/a/1").find(context)).isPresent();
  }

  @Test
  void jsonAloneIsNoEvidenceAndTheErrorNamesTheHealthPath() throws InterruptedException {
    server.on("*", "404 {'message': 'no route'}").on("GET /up", "204");
    assertThatThrownBy(() -> api.get("/a/1").find(context))
        .hasMessageContainingAll("may still be there", "health path");
    assertThat(HttpApi.at(server.base()).healthPath("/up").build().get("/a/1").find(context))
        .isEmpty();
    assertThat(api.get("/a/1").inCollection("/up").find(context)).isEmpty();
  }

  @Test
  void acceptedWorkIsFollowedToItsResultOnThisHostOnly() throws Exception {
    server
        .on("POST /a", "202 | Location: http://internal.invalid/jobs/1")
        .on("GET /jobs/1", "404", "202", "303 | Location: ../a/7")
        .on("GET /a/7", "200 {'id': 7}");
    Answer done = api.post("/a").send(context).await(context);
    assertThat(done.path()).isEqualTo("/a/7");
    assertThat(done.as(Map.class).get("id")).isEqualTo(7);
  }

  @Test
  void textStaysTextInAUrl() {
    assertThat(HttpApi.path("/a/{}/b?q={}", "../x y?#{}", "1&2=é"))
        .isEqualTo("/a/..%2Fx%20y%3F%23%7B%7D/b?q=1%262%3D%C3%A9");
    Stream.of("", ".", "..")
        .forEach(
            id ->
                assertThatThrownBy(() -> api.delete("/a/{}", id))
                    .isInstanceOf(RejectedException.class));
  }

  @Test
  void aTokenIsSharedAndRenewedWhenItIsRefused() throws InterruptedException {
    server
        .on(
            "POST /token",
            "200 {'access_token': 'one', 'expires_in': 3600}",
            "200 {'access_token': 'two'}",
            "400 {'error': 'invalid_client'}")
        .on("POST /a", "201", "401", "201", "401");
    HttpApi client =
        HttpApi.at(server.base())
            .clientCredentials(server.base().resolve("/token"), "a:b", "s", List.of("x", "y"))
            .build();
    client.post("/a").send(new TestContext());
    client.post("/a").send(new TestContext());
    assertThat(server.headers)
        .extracting(sent -> sent.getFirst("Authorization"))
        .containsExactly(
            "Basic YSUzQWI6cw==", "Bearer one", "Bearer one", "Basic YSUzQWI6cw==", "Bearer two");
    assertThat(server.requests).startsWith("POST /token grant_type=client_credentials&scope=x%20y");
    assertThatThrownBy(() -> client.post("/a").send(context))
        .isInstanceOf(RejectedException.class)
        .hasMessageContaining("invalid_client");
  }

  @Test
  void aCancellationEndsAnAnswerThatNeverDoes() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      FutureTask<Answer> reading =
          new FutureTask<>(
              () ->
                  HttpApi.at(URI.create("http://127.0.0.1:" + silent.getLocalPort()))
                      .build()
                      .get("/a")
                      .send(context));
      new Thread(reading).start();
      try (Socket accepted = silent.accept()) {
        accepted
            .getOutputStream()
            .write("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{".getBytes(UTF_8));
        context.cancel();
        assertThatThrownBy(() -> reading.get(90, TimeUnit.SECONDS))
            .hasMessageContaining("got no answer");
      }
    }
  }

  @Test
  void anApiWithNoCollectionIsKnownByANotFoundThatNoPathBelowItGets() throws InterruptedException {
    server.on("*", "404 page not found").on("GET /hosts/7", "404 {'message': 'no such host'}");
    assertThat(api.get("/hosts/7").find(context)).isEmpty();
    server.on("*", "404 {'message': 'no route'}");
    assertThatThrownBy(() -> api.get("/hosts/7").find(context))
        .hasMessageContaining("may still be there");
  }

  @ParameterizedTest
  @ValueSource(strings = {"303 | Location: /login", "200 <html>Sign in</html>"})
  void aDeleteThatIsSentToALoginPageIsReadBack(String answer) throws InterruptedException {
    server.on("DELETE /a/1", answer).on("GET /a", "200 []");
    for (String read : List.of("200 {}", answer)) {
      server.on("GET /a/1", read);
      assertThatThrownBy(() -> api.delete("/a/1").find(context))
          .isExactlyInstanceOf(ProviderException.class);
    }
    server.on("GET /a/1", "404");
    assertThat(api.delete("/a/1").find(context)).isPresent();
  }

  @Test
  void aPatchIsRepeatedOnlyIfItIsAMergePatchWhereverItsTypeIsSet() {
    server.on("PATCH /a", "504");
    HttpApi patching =
        HttpApi.at(server.base()).header("content-type", "application/json-patch+json").build();
    assertThatThrownBy(() -> patching.patch("/a").json(List.of()).send(context))
        .isExactlyInstanceOf(ProviderException.class);
    assertThat(server.requests).hasSize(1);
  }

  @Test
  void anAnswerOfTooManyValuesIsRefusedBeforeItIsBuilt() throws InterruptedException {
    server.on("GET /a", "200 [" + "{},".repeat(1_100_000) + "{}]");
    Answer answer = api.get("/a").send(context);
    assertThatThrownBy(() -> answer.as(List.class)).hasMessageContaining("over the limit");
  }

  @Test
  void aKeyInTheQueryIsSentAndNeverShown() {
    HttpApi keyed = HttpApi.at(server.base()).query("key", "hush&").build();
    assertThatThrownBy(() -> keyed.get("/a?b=1").send(context)).hasMessageNotContaining("hush");
    assertThat(server.requests).containsExactly("GET /a?b=1&key=hush%26");
  }
}
