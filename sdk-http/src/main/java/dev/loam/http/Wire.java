package dev.loam.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.api.Context;
import dev.loam.api.RejectedException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Authenticator;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;

/** One exchange on the JDK's client. */
final class Wire {
  private static final int MAX_BYTES = 64 << 20;

  private static final Duration READ_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration CHANGE_TIMEOUT = Duration.ofMinutes(3);

  /** How long a cancelled operation still waits to hear what became of a change. */
  private static final Duration LAST_CHANCE = Duration.ofSeconds(10);

  /** An answer has come, but its body cannot be used. */
  static final class UnreadableAnswer extends IOException {
    private static final long serialVersionUID = 1;

    final int status;

    UnreadableAnswer(int status, String problem) {
      super(problem);
      this.status = status;
    }
  }

  private Wire() {}

  static HttpRequest request(
      String method, URI uri, Map<String, String> headers, Optional<String> body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(uri)
            .method(
                method,
                body.map(HttpRequest.BodyPublishers::ofString)
                    .orElseGet(HttpRequest.BodyPublishers::noBody));
    Proxy proxy = ProxySelector.getDefault().select(uri).get(0);
    if (proxy.type() == Proxy.Type.SOCKS) {
      // Java's client would silently connect without it.
      throw new RejectedException(
          "The proxy for "
              + uri.getHost()
              + " is a SOCKS proxy, which Java's HTTP client cannot use. Set an http:// proxy, or"
              + " add the host to NO_PROXY.");
    }
    proxyLogin(proxy).ifPresent(login -> request.header("Proxy-Authorization", login));
    headers.forEach(request::setHeader);
    return request.build();
  }

  /**
   * Makes one try. The client's own timeout would not cover the body, so the wait is timed here.
   */
  static Answer send(Request about, HttpRequest request, Context context) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    CompletableFuture<HttpResponse.ResponseInfo> head = new CompletableFuture<>();
    CompletableFuture<Boolean> ended = new CompletableFuture<>();
    CompletableFuture<?> exchange =
        about.api.client.sendAsync(
            request,
            info -> {
              head.complete(info);
              return HttpResponse.BodySubscribers.ofByteArrayConsumer(
                  part -> {
                    if (body.size() > MAX_BYTES) {
                      ended.complete(true);
                    } else {
                      part.ifPresent(body::writeBytes);
                    }
                  });
            });
    CompletableFuture<?> unused =
        exchange.handle(
            (response, failure) ->
                failure == null ? ended.complete(true) : ended.completeExceptionally(failure));
    Duration limit =
        about
            .timeout
            .or(() -> about.api.timeout)
            .orElse(about.reads ? READ_TIMEOUT : CHANGE_TIMEOUT);
    context.onCancel(
        () ->
            CompletableFuture.delayedExecutor(
                    about.reads ? 0 : LAST_CHANCE.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> ended.complete(false)));
    try {
      // Unlike get, join outlasts the interrupt that comes with a cancellation.
      if (!ended.completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS).join()) {
        throw new HttpTimeoutException(
            context.isCancelled() ? "it was stopped" : "none came in " + limit.toSeconds() + "s");
      }
    } catch (CompletionException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    } finally {
      exchange.cancel(true);
    }
    HttpResponse.ResponseInfo info = head.join();
    return new Answer(about, info.statusCode(), info.headers(), text(info, body.toByteArray()));
  }

  private static String text(HttpResponse.ResponseInfo info, byte[] received)
      throws UnreadableAnswer {
    byte[] body = received;
    if (body.length > 0
        && body.length <= MAX_BYTES
        && info.headers().firstValue("Content-Encoding").orElse("").matches("(?i)(x-)?gzip")) {
      try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(received))) {
        body = in.readNBytes(MAX_BYTES + 1);
      } catch (IOException e) {
        throw new UnreadableAnswer(info.statusCode(), "is damaged (" + e.getMessage() + ")");
      }
    }
    if (body.length > MAX_BYTES) {
      throw new UnreadableAnswer(
          info.statusCode(), "is over the limit of " + (MAX_BYTES >> 20) + " MiB");
    }
    // RFC 8259 lets a reader pass over a byte order mark.
    String text = new String(body, UTF_8);
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  /**
   * Returns what kept a request from going out, if a failure of {@link #send} shows that. Java's
   * client sometimes reports it as the cause of "header parser received no bytes".
   */
  static Optional<Throwable> failureToConnect(IOException failure) {
    return Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
        .filter(
            cause ->
                cause instanceof ConnectException
                    || cause instanceof HttpConnectTimeoutException
                    || cause instanceof SSLHandshakeException
                    // Java has no type for this, and says it only of a connection's first bytes.
                    || (cause instanceof SSLException
                        && String.valueOf(cause.getMessage()).contains("plaintext connection?")))
        .findFirst();
  }

  /**
   * Returns the login that HTTPS_PROXY gives. Java's client would ask for it only if it had an
   * authenticator, and would then drop the Authorization header.
   */
  private static Optional<String> proxyLogin(Proxy selected) {
    if (!(selected.address() instanceof InetSocketAddress proxy)) {
      return Optional.empty();
    }
    return Optional.ofNullable(
            Authenticator.requestPasswordAuthentication(
                proxy.getHostString(),
                null,
                proxy.getPort(),
                "http",
                "",
                "basic",
                null,
                Authenticator.RequestorType.PROXY))
        .map(login -> HttpApi.basic(login.getUserName(), new String(login.getPassword())));
  }
}
