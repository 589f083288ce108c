package dev.loam.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.api.Context;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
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
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;

/** One exchange on the JDK's client. */
final class Wire {
  private static final int MAX_MEBIBYTES = 64;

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

  static Answer send(Request about, HttpRequest request, Context context)
      throws IOException, InterruptedException {
    HttpResponse<InputStream> response =
        about.api.client.send(request, HttpResponse.BodyHandlers.ofInputStream());
    try (InputStream in = response.body()) {
      // A read of the body ignores interrupts.
      context.onCancel(in);
      byte[] body = in.readNBytes((MAX_MEBIBYTES << 20) + 1);
      if (body.length > MAX_MEBIBYTES << 20) {
        throw new ProviderException(
            "The answer to " + about + " is over the limit of " + MAX_MEBIBYTES + " MiB");
      }
      return new Answer(about, response.statusCode(), response.headers(), new String(body, UTF_8));
    }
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
