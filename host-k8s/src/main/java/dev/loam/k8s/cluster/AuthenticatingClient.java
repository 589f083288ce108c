package dev.loam.k8s.cluster;

import dev.loam.engine.diagnostic.Failure;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * Sends each request with the current credential, or not at all. Connections and TLS sessions keep
 * the certificate that they began with, so a new certificate gets a new client.
 */
final class AuthenticatingClient extends HttpClient {
  private static final String AUTHORIZATION = "Authorization";

  private final Builder builder;
  private final Credentials credentials;
  private final HttpClient plain;
  private HttpClient certified;

  private AuthenticatingClient(Builder builder, Credentials credentials) {
    this.builder = builder;
    this.credentials = credentials;
    plain = builder.build();
    certified = plain;
  }

  /** Returns a factory that configures Java's client as usual, and then wraps it. */
  static JdkHttpClientFactory factory(Credentials credentials) {
    return new JdkHttpClientFactory() {
      @Override
      protected HttpClient.Builder createNewHttpClientBuilder() {
        HttpClient.Builder real = super.createNewHttpClientBuilder();
        return (HttpClient.Builder)
            Proxy.newProxyInstance(
                AuthenticatingClient.class.getClassLoader(),
                new Class<?>[] {HttpClient.Builder.class},
                (proxy, method, arguments) -> {
                  if (method.getName().equals("build")) {
                    return new AuthenticatingClient(real, credentials);
                  }
                  Object result = method.invoke(real, arguments);
                  return result instanceof HttpClient.Builder ? proxy : result;
                });
      }
    };
  }

  private synchronized HttpClient clientFor(Credential credential) {
    if (credential.tls().isEmpty()) {
      return plain;
    }
    if (!certified.sslContext().equals(credential.tls().get())) {
      certified = builder.sslContext(credential.tls().get()).build();
    }
    return certified;
  }

  /** A missing credential counts as a network failure, which callers and watches try again. */
  private <T> CompletableFuture<T> withCredential(Function<Credential, CompletableFuture<T>> call) {
    try {
      return call.apply(credentials.current());
    } catch (Failure e) {
      return CompletableFuture.failedFuture(new IOException(e.getMessage(), e));
    }
  }

  private static HttpRequest signed(HttpRequest request, Credential credential) {
    HttpRequest.Builder copy = HttpRequest.newBuilder(request, (name, value) -> true);
    credential.token().ifPresent(token -> copy.setHeader(AUTHORIZATION, "Bearer " + token));
    return copy.build();
  }

  @Override
  public <T> HttpResponse<T> send(HttpRequest request, HttpResponse.BodyHandler<T> body)
      throws IOException, InterruptedException {
    Credential credential = credentials.current();
    return clientFor(credential).send(signed(request, credential), body);
  }

  @Override
  public <T> CompletableFuture<HttpResponse<T>> sendAsync(
      HttpRequest request, HttpResponse.BodyHandler<T> body) {
    return sendAsync(request, body, null);
  }

  @Override
  public <T> CompletableFuture<HttpResponse<T>> sendAsync(
      HttpRequest request,
      HttpResponse.BodyHandler<T> body,
      HttpResponse.@Nullable PushPromiseHandler<T> pushes) {
    return withCredential(
        credential -> clientFor(credential).sendAsync(signed(request, credential), body, pushes));
  }

  @Override
  public WebSocket.Builder newWebSocketBuilder() {
    return new WebSocket.Builder() {
      private final List<Consumer<WebSocket.Builder>> steps = new ArrayList<>();

      @Override
      public WebSocket.Builder header(String name, String value) {
        steps.add(real -> real.header(name, value));
        return this;
      }

      @Override
      public WebSocket.Builder connectTimeout(Duration timeout) {
        steps.add(real -> real.connectTimeout(timeout));
        return this;
      }

      @Override
      public WebSocket.Builder subprotocols(String first, String... rest) {
        steps.add(real -> real.subprotocols(first, rest));
        return this;
      }

      @Override
      public CompletableFuture<WebSocket> buildAsync(URI uri, WebSocket.Listener listener) {
        return withCredential(
            credential -> {
              WebSocket.Builder real = clientFor(credential).newWebSocketBuilder();
              steps.forEach(step -> step.accept(real));
              credential.token().ifPresent(token -> real.header(AUTHORIZATION, "Bearer " + token));
              return real.buildAsync(uri, listener);
            });
      }
    };
  }

  @Override
  public Optional<CookieHandler> cookieHandler() {
    return plain.cookieHandler();
  }

  @Override
  public Optional<Duration> connectTimeout() {
    return plain.connectTimeout();
  }

  @Override
  public Redirect followRedirects() {
    return plain.followRedirects();
  }

  @Override
  public Optional<ProxySelector> proxy() {
    return plain.proxy();
  }

  @Override
  public SSLContext sslContext() {
    return plain.sslContext();
  }

  @Override
  public SSLParameters sslParameters() {
    return plain.sslParameters();
  }

  @Override
  public Optional<Authenticator> authenticator() {
    return plain.authenticator();
  }

  @Override
  public Version version() {
    return plain.version();
  }

  @Override
  public Optional<Executor> executor() {
    return plain.executor();
  }
}
