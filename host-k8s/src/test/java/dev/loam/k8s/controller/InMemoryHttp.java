package dev.loam.k8s.controller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.withSettings;

import dev.loam.engine.value.Json;
import dev.loam.schema.Value;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.StandardHttpClient;
import io.fabric8.kubernetes.client.http.StandardHttpClientBuilder;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import io.fabric8.kubernetes.client.http.StandardWebSocketBuilder;
import io.fabric8.kubernetes.client.http.WebSocket;
import io.fabric8.kubernetes.client.http.WebSocketResponse;
import io.fabric8.kubernetes.client.http.WebSocketUpgradeResponse;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Lets the real Kubernetes client talk to objects of a test, on the caller's own thread. */
final class InMemoryHttp
    extends StandardHttpClient<InMemoryHttp, HttpClient.Factory, InMemoryHttp.Builder> {
  interface Server {
    FakeApiServer.Answer answer(String method, URI uri, Value body);

    /** Starts a watch, whose events go to {@code events} as JSON. */
    void watch(URI uri, Consumer<String> events);
  }

  private static final AsyncBody IGNORED = mock(AsyncBody.class, withSettings().stubOnly());

  private final Server server;

  private InMemoryHttp(Builder builder) {
    super(builder, new AtomicBoolean());
    server = builder.server;
  }

  static KubernetesClient client(Server server) {
    return new KubernetesClientBuilder()
        .withConfig(
            new ConfigBuilder()
                .withAutoConfigure(false)
                .withMasterUrl("http://fake.invalid/")
                .withRequestRetryBackoffLimit(0)
                .withWatchReconnectInterval(1)
                .build())
        .withTaskExecutor(Runnable::run)
        .withHttpClientFactory(() -> new Builder(server))
        .build();
  }

  @Override
  public CompletableFuture<HttpResponse<AsyncBody>> consumeBytesDirect(
      StandardHttpRequest request, AsyncBody.Consumer<List<ByteBuffer>> consumer) {
    FakeApiServer.Answer answer =
        server.answer(
            request.method(),
            request.uri(),
            Json.parse(Objects.toString(request.bodyString(), "{}")));
    return CompletableFuture.completedFuture(
        new Response(
            request,
            answer.code(),
            new Body(Json.print(answer.body()), consumer, new CompletableFuture<>())));
  }

  @Override
  public CompletableFuture<WebSocketResponse> buildWebSocketDirect(
      StandardWebSocketBuilder request, WebSocket.Listener listener) {
    WebSocket socket = mock(WebSocket.class);
    listener.onOpen(socket);
    server.watch(request.asHttpRequest().uri(), event -> listener.onMessage(socket, event));
    return CompletableFuture.completedFuture(
        new WebSocketResponse(new WebSocketUpgradeResponse(request.asHttpRequest(), 101), socket));
  }

  @Override
  protected void doClose() {}

  private record Body(
      String text, AsyncBody.Consumer<List<ByteBuffer>> consumer, CompletableFuture<Void> done)
      implements AsyncBody {
    @Override
    public void consume() {
      if (!done.isDone()) {
        try {
          consumer.consume(List.of(ByteBuffer.wrap(text.getBytes(UTF_8))), IGNORED);
          done.complete(null);
        } catch (Exception e) {
          done.completeExceptionally(e);
        }
      }
    }

    @Override
    public void cancel() {}
  }

  private record Response(HttpRequest request, int code, AsyncBody body)
      implements HttpResponse<AsyncBody> {
    @Override
    public Map<String, List<String>> headers() {
      return Map.of("Content-Type", List.of("application/json"));
    }

    @Override
    public List<String> headers(String name) {
      return headers().getOrDefault(name, List.of());
    }

    @Override
    public Optional<HttpResponse<?>> previousResponse() {
      return Optional.empty();
    }
  }

  static final class Builder
      extends StandardHttpClientBuilder<InMemoryHttp, HttpClient.Factory, Builder> {
    private final Server server;

    Builder(Server server) {
      super(() -> new Builder(server));
      this.server = server;
    }

    @Override
    public InMemoryHttp build() {
      return new InMemoryHttp(this);
    }

    @Override
    protected Builder newInstance(HttpClient.Factory factory) {
      return new Builder(server);
    }
  }
}
