package dev.loam.http;

import com.fasterxml.jackson.annotation.JsonAlias;
import dev.loam.api.Context;
import dev.loam.api.ProviderException;
import dev.loam.api.model.Stable;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** What an API has answered. */
public final class Answer {
  private static final int LONGEST_ERROR = 4000;

  /** A parsed token takes up to 100 bytes, however few it took in the text. */
  private static final int MOST_TOKENS = 2_000_000;

  final Request request;
  private final int status;
  private final HttpHeaders headers;
  private final String body;

  /** The keys of its envelope. */
  private final String inside;

  private @Nullable JsonNode parsed;

  Answer(Request request, int status, HttpHeaders headers, String body) {
    this(request, status, headers, body, "");
  }

  private Answer(Request request, int status, HttpHeaders headers, String body, String inside) {
    this.request = request;
    this.status = status;
    this.headers = headers;
    this.body = body;
    this.inside = inside;
  }

  /** Returns its status code. */
  public int status() {
    return status;
  }

  /** Returns the first value of a header. */
  public Optional<String> header(String name) {
    return headers.firstValue(name);
  }

  /** Returns its body, which may hold secrets. */
  public String text() {
    return body;
  }

  /**
   * Returns this answer without its envelope, so that {@link #as} and {@link #json} read what some
   * keys with dots between them lead to, such as {@code result} or {@code made.0}.
   */
  public Answer at(String keys) {
    Answer part =
        new Answer(request, status, headers, body, inside.isEmpty() ? keys : inside + "." + keys);
    part.parsed = Keys.at(json(), keys);
    return part;
  }

  /** Returns its JSON, which is a missing node if it has none. */
  public JsonNode json() {
    if (parsed == null) {
      try {
        checkSize();
        parsed = request.api.json.readTree(body);
      } catch (JacksonException notJson) {
        parsed = MissingNode.getInstance();
      }
    }
    return parsed;
  }

  private void checkSize() {
    if (body.length() > MOST_TOKENS) {
      try (JsonParser tokens = request.api.json.createParser(body)) {
        for (int count = 0; tokens.nextToken() != null; count++) {
          if (count == MOST_TOKENS) {
            throw new ProviderException(
                "The answer to "
                    + request
                    + " is over the limit of "
                    + MOST_TOKENS
                    + " JSON tokens. Ask for it in pages.");
          }
        }
      }
    }
  }

  /**
   * Returns its JSON as a model, or as any other class that Jackson reads. Keys that the class
   * lacks are passed over.
   *
   * @throws ProviderException naming the field that does not fit
   */
  public <T> T as(Class<T> type) {
    if (!Keys.isPresent(json())) {
      throw new ProviderException(
          "The answer to "
              + request
              + (inside.isEmpty() ? " is not JSON" : " has nothing at " + inside));
    }
    // Jackson takes a missing number for zero, which as an id would name another object.
    for (Member member : Member.of(type, request.api.json.serializationConfig())) {
      if (member.type().isPrimitive()
          && member.annotation(Stable.class).isPresent()
          && member.annotation(JsonAlias.class).isEmpty()
          && !json().has(member.key())) {
        throw new ProviderException(
            "The answer to "
                + request
                + " is not JSON of the expected form: "
                + member.key()
                + " is missing");
      }
    }
    return ModelJson.read(request.api.json, json(), type, "The answer to " + request);
  }

  /**
   * Returns the path that its {@code Location} or {@code Operation-Location} header names, if that
   * is one of this API's. The host is passed over, since a server behind a proxy gives its own, and
   * no login may go to another.
   */
  public Optional<String> location() {
    return header("Location").or(() -> header("Operation-Location")).flatMap(this::pathOf);
  }

  /** Returns the path of the next page, if its {@code Link} header (RFC 8288) names one. */
  public Optional<String> nextPage() {
    return nextLink()
        .map(
            link ->
                pathOf(link)
                    .orElseThrow(
                        () ->
                            new ProviderException(
                                "The next page of " + request + " is not in this API")));
  }

  Optional<String> nextLink() {
    return LinkHeader.target(headers.allValues("Link"), "next");
  }

  Optional<String> pathOf(String reference) {
    return resolve(reference).flatMap(request.api::underBase);
  }

  /**
   * Returns a GET of a link or a location. Under the API's base path its host is passed over, as in
   * {@link #location}. Elsewhere it must be the API's own.
   */
  Request follow(String reference) {
    return resolve(reference)
        .filter(
            target -> request.api.underBase(target).isPresent() || request.api.isOwnOrigin(target))
        .map(target -> Request.at(request.api, "GET", target))
        .orElseThrow(
            () ->
                new ProviderException(
                    "The answer to "
                        + request
                        + " leads to another server, to which no login is sent"));
  }

  private Optional<URI> resolve(String reference) {
    try {
      // URI.resolve follows RFC 2396, which drops the last segment before a bare query.
      return Optional.of(
              reference.startsWith("?")
                  ? new URI(request.url().split("\\?", 2)[0] + reference)
                  : new URI(request.url()).resolve(new URI(reference)).normalize())
          .filter(target -> target.getRawPath() != null);
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }

  /** Waits for the {@linkplain Job#standard standard kinds of job}. */
  public Answer await(Context context) throws Exception {
    return await(Job.standard(), context);
  }

  /**
   * Waits for the job that this answer has begun, and returns the answer that says that it is done.
   * An answer that names no job is returned as it is, even a 202.
   *
   * @throws Job.FailedException if the job fails
   * @throws InterruptedException if the operation is cancelled or runs out of time first
   */
  public Answer await(Job job, Context context) throws Exception {
    return new JobWait(job, this, context).run();
  }

  /** Returns the path that was asked for, which after {@link #await} is where the result is. */
  public String path() {
    return request.path();
  }

  boolean isSuccess() {
    return status / 100 == 2 || (status == 303 && !request.reads);
  }

  boolean isMissing() {
    return status == 404 || status == 410;
  }

  /** Returns whether it is a web page, as a gateway or a login form gives for any path. */
  boolean isPage() {
    return body.stripLeading().startsWith("<");
  }

  /** A date is measured on the server's own clock. */
  Duration retryAfter() {
    return header("Retry-After")
        .map(String::strip)
        .flatMap(
            text ->
                text.matches("\\d{1,9}")
                    ? Optional.of(Duration.ofSeconds(Long.parseLong(text)))
                    : date(text)
                        .map(
                            until ->
                                Duration.between(
                                    header("Date").flatMap(Answer::date).orElseGet(Instant::now),
                                    until)))
        .filter(delay -> !delay.isNegative())
        .orElse(Duration.ZERO);
  }

  /** RFC 9110 has recipients take two obsolete forms as well. */
  private static Optional<Instant> date(String text) {
    try {
      return Optional.of(
          DateTimeFormatter.ofPattern(
                  "[d MMM uuuu HH:mm:ss 'GMT'][dd-MMM-uu HH:mm:ss 'GMT'][MMM d HH:mm:ss uuuu]",
                  Locale.US)
              .withZone(ZoneOffset.UTC)
              .parse(text.replaceFirst("^\\w+,? ", "").replace("  ", " "), Instant::from));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  /** Cutting a long body short could leave half of a secret, which would not be recognised. */
  String describe() {
    return (request
            + " got HTTP "
            + status
            + (body.length() > LONGEST_ERROR || isPage() ? "" : " " + body))
        .strip();
  }
}
