package dev.loam.samples.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.api.Context;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.RetryableException;
import dev.loam.api.Secret;
import dev.loam.api.model.Description;
import dev.loam.api.model.FromEnvironment;
import dev.loam.api.model.IdentifiesTarget;
import dev.loam.api.model.Matches;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Authenticator;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManagerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** The provider's client: JSON over HTTP, with each failure sorted by what it may have done. */
final class Api {
  private static final int LONGEST_ERROR = 4000;
  private static final JsonMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  record Settings(
      @Description("What each path is added to, such as `https://api.example.com/v1`.")
          @IdentifiesTarget
          @FromEnvironment("REST_BASE_URL")
          @Matches("(?i)https?://[^/?#@]+[^?#]*")
          URI baseUrl,
      @Description("Headers for each request.") Map<String, String> headers,
      @Description("The same, for secrets.") Secret<Map<String, String>> sensitiveHeaders,
      @Description("A bearer token.") @FromEnvironment("REST_TOKEN") Optional<Secret<String>> token,
      @Description("The only authorities to trust, in PEM.") Optional<String> caCertificate) {}

  private final Settings settings;
  private final HttpClient client;

  Api(Settings settings) throws GeneralSecurityException, IOException {
    this.settings = settings;
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(30));
    if (settings.caCertificate().isPresent()) {
      builder.sslContext(trusting(settings.caCertificate().get()));
    }
    client = builder.build();
  }

  private static SSLContext trusting(String pem) throws GeneralSecurityException, IOException {
    KeyStore authorities = KeyStore.getInstance(KeyStore.getDefaultType());
    authorities.load(null, null);
    for (Certificate authority :
        CertificateFactory.getInstance("X.509")
            .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))) {
      authorities.setCertificateEntry("authority-" + authorities.size(), authority);
    }
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(authorities);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }

  /** Returns an answer as an object. */
  static Map<String, Object> parse(String answer) {
    try {
      return JSON.readValue(answer, new TypeReference<>() {});
    } catch (JacksonException e) {
      // Jackson's message quotes the text, which may hold a secret.
      throw new ProviderException("The server's answer is not a JSON object");
    }
  }

  /**
   * Returns the body of a successful answer, or empty if the server says that there is no such
   * thing.
   */
  Optional<String> send(String method, String path, Optional<Map<String, ?>> body, Context context)
      throws IOException, InterruptedException {
    HttpResponse<String> response;
    try {
      response =
          client.send(request(method, path, body, context), HttpResponse.BodyHandlers.ofString());
    } catch (ConnectException
        | HttpConnectTimeoutException
        | SSLHandshakeException
        | IllegalArgumentException e) {
      throw new RejectedException("Nothing was sent to " + settings.baseUrl(), e);
    }
    int status = response.statusCode();
    if (status / 100 == 2 || status == 404 || status == 410) {
      return status / 100 == 2 ? Optional.of(response.body()) : Optional.empty();
    }
    // Cutting it short could leave half of a secret, which would not be recognised.
    String problem =
        method
            + " "
            + path
            + " got HTTP "
            + status
            + (response.body().length() > LONGEST_ERROR ? "" : " " + response.body().strip());
    if (status == 429 || (status == 503 && method.equals("GET"))) {
      throw new RetryableException(problem)
          .after(
              Duration.ofSeconds(
                  response
                      .headers()
                      .firstValue("Retry-After")
                      .filter(text -> text.matches("\\d{1,4}"))
                      .map(Long::parseLong)
                      .orElse(0L)));
    }
    throw status / 100 == 4 && status != 408
        ? new RejectedException(problem)
        : new ProviderException(problem);
  }

  private HttpRequest request(
      String method, String path, Optional<Map<String, ?>> body, Context context) {
    URI uri = URI.create(settings.baseUrl().toString().replaceFirst("/+$", "") + path);
    HttpRequest.Builder request =
        HttpRequest.newBuilder(uri)
            .method(
                method,
                body.map(JSON::writeValueAsString)
                    .map(HttpRequest.BodyPublishers::ofString)
                    .orElseGet(HttpRequest.BodyPublishers::noBody))
            .header("Accept", "application/json");
    if (body.isPresent()) {
      request
          .header(
              "Content-Type",
              method.equals("PATCH") ? "application/merge-patch+json" : "application/json")
          .header("Idempotency-Key", context.idempotencyKey());
    }
    settings
        .token()
        .ifPresent(token -> request.header("Authorization", "Bearer " + token.reveal().strip()));
    proxyLogin(uri).ifPresent(login -> request.header("Proxy-Authorization", "Basic " + login));
    settings.headers().forEach(request::setHeader);
    settings.sensitiveHeaders().reveal().forEach(request::setHeader);
    return request.build();
  }

  /**
   * Returns the login that HTTPS_PROXY gives. Java's client would ask for it only if it had an
   * authenticator, and would then drop the Authorization header.
   */
  private static Optional<String> proxyLogin(URI uri) {
    if (!(ProxySelector.getDefault().select(uri).get(0).address()
        instanceof InetSocketAddress proxy)) {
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
        .map(login -> login.getUserName() + ":" + new String(login.getPassword()))
        .map(login -> Base64.getEncoder().encodeToString(login.getBytes(StandardCharsets.UTF_8)));
  }
}
