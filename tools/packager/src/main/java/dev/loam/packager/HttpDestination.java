package dev.loam.packager;

import dev.loam.engine.diagnostic.Failure;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A server that stores a file on PUT, as Artifactory, Nexus and WebDAV servers do. */
final class HttpDestination implements Destination {
  private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d+){3}|\\[::1]");
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(30))
          .build();
  private final Set<String> directories = new HashSet<>();
  private final Set<String> absent = new HashSet<>();
  private final URI root;
  private final Login login;

  HttpDestination(String url, Login login) {
    this.login = login;
    root = parse(url.endsWith("/") ? url : url + "/");
    if (root.getScheme().equalsIgnoreCase("http")
        && login.authorization().isPresent()
        && !LOOPBACK.matcher(root.getHost()).matches()) {
      throw Failure.of(
          "Cannot publish to " + root, "It would send the password unencrypted. Use https.");
    }
  }

  private URI parse(String url) {
    try {
      URI parsed = new URI(url);
      if (parsed.getHost() != null
          && parsed.getUserInfo() == null
          && parsed.getQuery() == null
          && parsed.getFragment() == null) {
        return parsed;
      }
    } catch (URISyntaxException e) {
      // Its message quotes the URL, which may have a password in it.
    }
    throw Failure.of(
        "Cannot publish to that URL",
        "It must be like https://repo.example.com/terraform/, with no password and no query. "
            + login.advice());
  }

  @Override
  public Optional<byte[]> read(String path) throws IOException {
    // A cached index would lack the versions that were published since.
    HttpResponse<byte[]> answer = send(request(path).header("Cache-Control", "no-cache"));
    if (answer.statusCode() == 404) {
      absent.add(path);
      return Optional.empty();
    }
    Optional<String> elsewhere = answer.headers().firstValue("Location");
    if (REDIRECTS.contains(answer.statusCode()) && elsewhere.isPresent()) {
      // A repository may hand a download to a storage service, which must not get the password.
      answer = send(HttpRequest.newBuilder(answer.uri().resolve(elsewhere.get())));
    }
    expect(answer, path, answer.statusCode() == 200);
    return Optional.of(answer.body());
  }

  @Override
  public void write(String path, byte[] content) throws IOException {
    // WebDAV needs each parent to be made first. Other servers refuse MKCOL, and make them on PUT.
    for (int end = 0; end >= 0; end = path.indexOf('/', end + 1)) {
      String directory = path.substring(0, end == 0 ? 0 : end + 1);
      if (directories.add(directory)) {
        HttpResponse<byte[]> made =
            send(request(directory).method("MKCOL", HttpRequest.BodyPublishers.noBody()));
        expect(made, directory, made.statusCode() != 401);
      }
    }
    String type =
        path.endsWith(".zip")
            ? "application/zip"
            : path.contains("_SHA256SUMS") ? "application/octet-stream" : "application/json";
    HttpRequest.Builder put =
        request(path)
            .header("Content-Type", type)
            .PUT(HttpRequest.BodyPublishers.ofByteArray(content));
    if (absent.remove(path)) {
      put.header("If-None-Match", "*");
    }
    HttpResponse<byte[]> answer = send(put);
    expect(answer, path, Set.of(200, 201, 204).contains(answer.statusCode()));
  }

  @Override
  public String name(String path) {
    return root + path;
  }

  private HttpRequest.Builder request(String path) {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(name(path)));
    login.authorization().ifPresent(value -> request.header("Authorization", value));
    return request;
  }

  private HttpResponse<byte[]> send(HttpRequest.Builder request) throws IOException {
    try {
      return client.send(
          request.timeout(Duration.ofMinutes(30)).build(), HttpResponse.BodyHandlers.ofByteArray());
    } catch (IOException e) {
      throw Failure.of("Cannot publish to " + root, e + ". It is safe to publish again.");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted", e);
    }
  }

  private void expect(HttpResponse<byte[]> answer, String path, boolean fine) {
    int status = answer.statusCode();
    if (!fine) {
      throw Failure.of(
          "Cannot publish to " + root,
          answer.request().method()
              + " "
              + name(path)
              + " answered "
              + status
              + ". "
              + advice(status));
    }
  }

  private String advice(int status) {
    return switch (status) {
      case 401, 403 -> login.advice();
      case 412 -> "The file is there, though a GET did not find it.";
      case 413 -> "Raise the server's limit on the size of an upload.";
      default ->
          status >= 500
              ? "It is safe to publish again."
              : "The URL must be one that takes uploads by PUT.";
    };
  }
}
