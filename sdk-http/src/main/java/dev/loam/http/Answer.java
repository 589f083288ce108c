package dev.loam.http;

import static java.util.Objects.requireNonNull;

import dev.loam.api.Context;
import dev.loam.api.ProviderException;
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
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** What an API has answered. */
public final class Answer {
  private static final int LONGEST_ERROR = 4000;
  private static final Pattern NEXT = Pattern.compile("<([^>]*)>[^<]*;\\s*rel=\"?next\\b");

  private final Request request;
  private final int status;
  private final HttpHeaders headers;
  private final String body;

  Answer(Request request, int status, HttpHeaders headers, String body) {
    this.request = request;
    this.status = status;
    this.headers = headers;
    this.body = body;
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
   * Returns its JSON as a record or any other class that Jackson reads. Keys that the class lacks
   * are passed over.
   */
  public <T> T as(Class<T> type) {
    try {
      T value = request.api.json.readValue(body, type);
      if (value != null) {
        return value;
      }
    } catch (JacksonException ignored) {
      // Jackson's message quotes the text, which may hold a secret.
    }
    throw new ProviderException("The answer to " + request + " is not JSON of the expected form");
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
    return headers.allValues("Link").stream()
        .flatMap(links -> NEXT.matcher(links).results())
        .findFirst()
        .map(
            link ->
                pathOf(link.group(1))
                    .orElseThrow(
                        () ->
                            new ProviderException(
                                "The next page of " + request + " is not in this API")));
  }

  private Optional<String> pathOf(String reference) {
    try {
      String asked = request.api.base + request.path;
      URI target =
          reference.startsWith("?")
              ? new URI(asked.split("\\?", 2)[0] + reference)
              : URI.create(asked).resolve(new URI(reference)).normalize();
      String base = request.api.base.getRawPath();
      return Optional.ofNullable(target.getRawPath())
          .filter(path -> path.startsWith(base + "/"))
          .map(
              path ->
                  path.substring(base.length())
                      + (target.getRawQuery() == null ? "" : "?" + target.getRawQuery()));
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }

  /**
   * Waits for work that a 202 has only accepted, by asking its {@link #location} until that gives
   * something else, and follows a 303. Any other answer is returned as it is, as is a 202 with no
   * location.
   *
   * @throws InterruptedException if the operation is cancelled or runs out of time first
   */
  public Answer await(Context context) throws Exception {
    if ((status != 202 && status != 303) || location().isEmpty()) {
      return this;
    }
    AtomicReference<Answer> last = new AtomicReference<>(this);
    AtomicReference<String> monitor = new AtomicReference<>(location().get());
    return context.await(
        "the server to finish " + request,
        () -> {
          Thread.sleep(
              Math.min(
                  requireNonNull(last.get()).retryAfter().toMillis(),
                  Duration.ofMinutes(1).toMillis()));
          Answer answer =
              new Request(request.api, "GET", requireNonNull(monitor.get())).exchange(context);
          last.set(answer);
          if (answer.status == 202 || answer.status == 303) {
            answer.location().ifPresent(monitor::set);
          } else if (answer.isSuccess()) {
            return Optional.of(answer);
          } else if (answer.status / 100 != 5 && answer.status != 429 && !answer.isMissing()) {
            throw new ProviderException(answer.describe());
          }
          return Optional.empty();
        });
  }

  /** Returns the path that was asked for, which after {@link #await} is where the result is. */
  public String path() {
    return request.path;
  }

  boolean isSuccess() {
    return status / 100 == 2 || status == 303;
  }

  boolean isMissing() {
    return status == 404 || status == 410;
  }

  /** Returns the keys of its body, if that is a JSON object. */
  Optional<Set<String>> keys() {
    try {
      return Optional.of(request.api.json.readTree(body))
          .filter(JsonNode::isObject)
          .map(object -> Set.copyOf(object.propertyNames()));
    } catch (JacksonException e) {
      return Optional.empty();
    }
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
            + (body.length() > LONGEST_ERROR || body.stripLeading().startsWith("<")
                ? ""
                : " " + body))
        .strip();
  }
}
