package dev.loam.agent.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Failure;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/**
 * A {@code postgresql://} URL, with what libpq's environment variables add to it.
 *
 * @param text the URL as it was typed
 * @param properties the driver's, which may have a password
 */
record PostgresUrl(String text, String jdbc, String schema, Map<String, String> properties) {
  static final String SCHEMA = "[\\w-]{1,63}";
  private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?";
  private static final Pattern FORM =
      Pattern.compile(
          "postgres(?:ql)?://(?:(?<user>[^:/?]+)@)?(?<hosts>"
              + HOST
              + "(?:,"
              + HOST
              + ")*)/(?<database>[^/?#@]+)/?(?:\\?(?<query>[^#]*))?");
  private static final Pattern PASSWORD = Pattern.compile("(?is).*(//[^/]*:.*@|password=).*");
  private static final String LOOPBACK = "(localhost|127(\\.\\d+){3}|\\[::1])(:\\d+)?";
  private static final List<String> TLS = List.of("sslmode", "sslrootcert", "sslcert", "sslkey");
  private static final List<String> MODES =
      List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");

  /** No message repeats the URL, since one that is wrong may have a password anywhere in it. */
  static PostgresUrl parse(String text, Map<String, String> environment) {
    Matcher url = FORM.matcher(text);
    if (PASSWORD.matcher(text).matches()) {
      throw invalid(
          "The URL has a password, which other users of this machine could see. Put it in"
              + " ~/.pgpass, PGPASSFILE or PGPASSWORD.");
    }
    if (!url.matches()) {
      throw invalid("Give a file, or a URL such as postgresql://USER@HOST:PORT/DATABASE.");
    }
    Map<String, String> given = new HashMap<>();
    Stream.concat(TLS.stream(), Stream.of("user", "password"))
        .forEach(
            name ->
                Optional.ofNullable(environment.get("PG" + name.toUpperCase(Locale.ROOT)))
                    .filter(value -> !value.isEmpty())
                    .ifPresent(value -> given.put(name, value)));
    given.putAll(parameters(Objects.toString(url.group("query"), "")));
    Optional.ofNullable(url.group("user")).ifPresent(user -> given.put("user", decode(user)));
    given.putIfAbsent("user", System.getProperty("user.name"));
    String schema = Objects.toString(given.remove("schema"), "loam");
    if (!schema.matches(SCHEMA)) {
      throw invalid("A schema's name has up to 63 letters, digits, hyphens and underscores.");
    }
    List<String> hosts = List.of(url.group("hosts").split(",", -1));
    secure(given, hosts.stream().allMatch(host -> host.matches(LOOPBACK)));
    String port =
        environment.getOrDefault("PGPORT", "").matches("\\d{1,5}")
            ? environment.get("PGPORT")
            : "5432";
    return new PostgresUrl(
        text,
        "jdbc:postgresql://"
            + hosts.stream()
                .map(host -> host.matches(".*:\\d+") ? host : host + ":" + port)
                .collect(joining(","))
            + "/"
            + URLEncoder.encode(decode(url.group("database")), UTF_8),
        schema,
        given);
  }

  private static Map<String, String> parameters(String query) {
    List<String> known = Stream.concat(Stream.of("schema", "user"), TLS.stream()).toList();
    Map<String, String> found = new HashMap<>();
    for (String parameter : query.isEmpty() ? new String[0] : query.split("&", -1)) {
      String[] parts = parameter.split("=", 2);
      if (parts.length < 2
          || !known.contains(parts[0])
          || found.put(parts[0], decode(parts[1])) != null) {
        throw invalid(
            "After the ? it takes each of "
                + String.join(", ", known)
                + " once, as in ?schema=prod&sslmode=require.");
      }
    }
    return found;
  }

  private static void secure(Map<String, String> given, boolean loopback) {
    String mode = given.computeIfAbsent("sslmode", any -> loopback ? "prefer" : "verify-full");
    if (!MODES.contains(mode)) {
      throw invalid("sslmode is one of " + String.join(", ", MODES) + ".");
    }
    // The driver's own factory trusts only a file, which by default is this one.
    boolean hasOwn =
        Files.exists(Path.of(System.getProperty("user.home"), ".postgresql", "root.crt"));
    if (given.remove("sslrootcert", "system")
        || (mode.startsWith("verify") && !given.containsKey("sslrootcert") && !hasOwn)) {
      given.put("sslfactory", DefaultJavaSSLFactory.class.getName());
    }
  }

  private static String decode(String part) {
    try {
      return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw invalid("In a URL, write a % as %25.");
    }
  }

  private static Failure invalid(String problem) {
    return Failure.of("Invalid --state", problem);
  }

  /** Returns the URL of another state in the same database. */
  PostgresUrl inSchema(String other) {
    String rest = text.replaceFirst("(?<=[?&])schema=[^&]*&?", "").replaceFirst("[?&]$", "");
    return new PostgresUrl(
        rest + (rest.contains("?") ? "&" : "?") + "schema=" + other, jdbc, other, properties);
  }

  @Override
  public String toString() {
    return text;
  }
}
