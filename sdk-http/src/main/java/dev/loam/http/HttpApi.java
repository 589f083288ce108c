package dev.loam.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.loam.api.Context;
import dev.loam.api.RejectedException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * One JSON API. It is safe to share between threads, so make it the provider's client.
 *
 * <pre>{@code
 * Optional<Team> team = api.get("/teams/{}", name).find(context).map(answer -> answer.as(Team.class));
 * }</pre>
 *
 * <p>Each {@code {}} in a path takes one of the values that follow, escaped so that it stays one
 * segment or one query value.
 */
public final class HttpApi {
  final URI base;
  final HttpClient client;
  final JsonMapper json;
  final Map<String, String> headers;
  final Optional<ClientCredentials> oauth;
  final Optional<String> healthPath;
  final Optional<Duration> timeout;
  final Map<String, String> query;

  /**
   * Once one of these operations has changed something, no later failure may say that it has not.
   */
  final Set<Context> haveChanged =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private @Nullable JsonMapper lenient;

  private HttpApi(Builder builder) {
    base = builder.base;
    client = builder.client.build();
    json = ModelJson.knowingModels(builder.json);
    timeout = builder.timeout;
    query = Map.copyOf(builder.query);
    headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    headers.putAll(builder.headers);
    healthPath = builder.healthPath;
    oauth = builder.oauth;
  }

  /**
   * Starts a client for the API whose paths all follow {@code base}, such as {@code
   * https://api.example.com/v1}.
   */
  public static Builder at(URI base) {
    return new Builder(base);
  }

  /** Returns a mapper that leaves out what is unset, and takes a missing number for zero. */
  synchronized JsonMapper forResources() {
    if (lenient == null) {
      lenient =
          json.rebuild()
              .changeDefaultPropertyInclusion(
                  usual -> usual.withValueInclusion(JsonInclude.Include.NON_ABSENT))
              .disable(
                  DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                  DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
              .build();
    }
    return lenient;
  }

  /** Starts a GET. */
  public Request get(String path, Object... values) {
    return request("GET", path, values);
  }

  /** Starts a POST. */
  public Request post(String path, Object... values) {
    return request("POST", path, values);
  }

  /** Starts a PUT. */
  public Request put(String path, Object... values) {
    return request("PUT", path, values);
  }

  /** Starts a PATCH, whose body is a JSON merge patch (RFC 7386). */
  public Request patch(String path, Object... values) {
    return request("PATCH", path, values);
  }

  /** Starts a DELETE. */
  public Request delete(String path, Object... values) {
    return request("DELETE", path, values);
  }

  /** Starts a request with any method. */
  public Request request(String method, String path, Object... values) {
    return new Request(this, method, base.getRawPath() + path(path, values));
  }

  /** Returns a URL's path and query after the base path, if it starts with that. */
  Optional<String> underBase(URI url) {
    return Optional.of(url)
        .filter(any -> url.getRawPath().startsWith(base.getRawPath() + "/"))
        .map(any -> Request.at(this, "GET", url).path());
  }

  boolean isOwnOrigin(URI url) {
    return base.getScheme().equalsIgnoreCase(url.getScheme())
        && base.getRawAuthority().equalsIgnoreCase(url.getRawAuthority());
  }

  /**
   * Returns a path with its values filled in.
   *
   * @throws RejectedException for a value that would name the collection or its parent: an empty
   *     one, {@code .} or {@code ..}
   */
  public static String path(String path, Object... values) {
    String[] parts = path.split("\\{}", -1);
    if (parts.length != values.length + 1 || !path.startsWith("/")) {
      throw new IllegalArgumentException(
          "a path starts with / and has one {} for each value, and "
              + path
              + " was given "
              + values.length);
    }
    StringBuilder filled = new StringBuilder(parts[0]);
    for (int i = 0; i < values.length; i++) {
      String text = requireNonNull(values[i], () -> "a value for " + path + " is null").toString();
      if (text.matches("\\.{0,2}") && filled.indexOf("?") < 0) {
        throw new RejectedException("\"" + text + "\" cannot be part of the path " + path);
      }
      filled.append(escape(text)).append(parts[i + 1]);
    }
    return filled.toString();
  }

  static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  static String basic(String user, String password) {
    return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  /** The settings of an {@link HttpApi}. */
  public static final class Builder {
    private final URI base;
    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final HttpClient.Builder client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(30));
    private JsonMapper json =
        JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();
    private Optional<ClientCredentials> oauth = Optional.empty();
    private Optional<String> healthPath = Optional.empty();
    private Optional<Duration> timeout = Optional.empty();
    private final Map<String, String> query = new HashMap<>();

    private Builder(URI base) {
      if (!base.toString().matches("(?i)https?://[^/?#@]+(/[^?#]*)?")) {
        throw new RejectedException(
            "An API's address starts with http:// or https://, and has no login, query or"
                + " fragment");
      }
      this.base = URI.create(base.toString().replaceFirst("/+$", ""));
    }

    /** Adds a header to each request, in place of any other of that name. */
    public Builder header(String name, String value) {
      headers.put(name, value);
      return this;
    }

    /**
     * Adds a parameter to each request's query, such as an API's key or version. No error shows it.
     */
    public Builder query(String name, String value) {
      query.put(name, value);
      return this;
    }

    /**
     * Limits each try of a request, in place of 30 seconds for a read and 3 minutes for a change.
     */
    public Builder timeout(Duration limit) {
      timeout = Optional.of(limit);
      return this;
    }

    /** Logs in with a bearer token. */
    public Builder bearer(String token) {
      return header("Authorization", "Bearer " + token.strip());
    }

    /** Logs in with a user's name and password. */
    public Builder basic(String user, String password) {
      return header("Authorization", HttpApi.basic(user, password));
    }

    /**
     * Logs in with OAuth client credentials (RFC 6749). A token is renewed before it expires, and
     * when it is refused.
     */
    public Builder clientCredentials(
        URI tokenUrl, String clientId, String clientSecret, Collection<String> scopes) {
      oauth =
          Optional.of(
              new ClientCredentials(tokenUrl, clientId, clientSecret, scopes, Clock.systemUTC()));
      return this;
    }

    /** Trusts only the authorities in some PEM text. */
    public Builder caCertificate(String pem) {
      try {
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
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        client.sslContext(tls);
        return this;
      } catch (GeneralSecurityException | IOException e) {
        throw new RejectedException("The CA certificate is not in PEM", e);
      }
    }

    /**
     * Names a path that succeeds whenever the API is there, which is then all that {@link
     * Request#find} goes by.
     */
    public Builder healthPath(String path) {
      healthPath = Optional.of(path(path));
      return this;
    }

    /**
     * Writes and reads bodies with another mapper, as for names in snake case. Loam's own types are
     * added to it.
     */
    public Builder mapper(JsonMapper mapper) {
      json = mapper;
      return this;
    }

    /** Returns the client. It has not connected yet. */
    public HttpApi build() {
      return new HttpApi(this);
    }
  }
}
