package dev.loam.engine.value;

import dev.loam.schema.Attribute;
import dev.loam.schema.Equivalence;
import dev.loam.schema.Schema;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which spellings of a URI mean the same, by sections 6.2.2 and 6.2.3 of RFC 3986. */
public final class Uris {
  /** The equivalence of an attribute that holds URIs. */
  public static final Equivalence EQUIVALENCE = Uris::normalize;

  private static final Pattern PARTS =
      Pattern.compile(
          "(?:(?<scheme>[^:/?#]+):)?"
              + "(?://(?:(?<user>[^/?#]*)@)?(?<host>[^/?#]*?)(?::(?<port>\\d*))?(?![^/?#]))?"
              + "(?<path>[^?#]*)(?:\\?(?<query>[^#]*))?(?:#(?<fragment>.*))?");
  private static final Pattern NORMALIZED =
      Pattern.compile(
          "\"([a-z][a-z0-9+.-]*) (\\S+) (\\S*) (-1|\\d+) (/\\S*|) (\\S*) ([^\\s\"]*)\"");
  private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");
  private static final Pattern UNRESERVED = Pattern.compile("[A-Za-z0-9._~-]");
  private static final Map<String, String> DEFAULT_PORTS =
      Map.of("http", "80", "https", "443", "ws", "80", "wss", "443", "ftp", "21");

  private Uris() {}

  /** The parts stay apart as in {@link #normalizeAsInFormat1}, so that most stored digests hold. */
  private static String normalize(String text) {
    String unescaped = ESCAPE.matcher(text).replaceAll(Uris::normalizeEscape);
    Matcher uri = PARTS.matcher(unescaped);
    if (!uri.matches() || uri.group("scheme") == null) {
      return URI.create(unescaped).normalize().toString();
    }
    String scheme = uri.group("scheme").toLowerCase(Locale.ROOT);
    String path = withoutDotSegments(uri.group("path"));
    if (uri.group("host") == null) {
      return scheme + ":" + path + unescaped.substring(uri.end("path"));
    }
    String port = Objects.toString(uri.group("port"), "").replaceFirst("^0+(?=\\d)", "");
    return String.join(
        " ",
        scheme,
        uri.group("user"),
        uri.group("host").toLowerCase(Locale.ROOT),
        port.isEmpty() || port.equals(DEFAULT_PORTS.get(scheme)) ? "-1" : port,
        path.equals("/") ? "" : path,
        uri.group("query"),
        uri.group("fragment"));
  }

  /** Returns a message with each quoted, normalized URI in it written as a URI again. */
  public static String readable(String message) {
    return NORMALIZED
        .matcher(message)
        .replaceAll(
            uri ->
                Matcher.quoteReplacement(
                    '"'
                        + uri.group(1)
                        + "://"
                        + part("", uri.group(2), "@")
                        + uri.group(3)
                        + (uri.group(4).equals("-1") ? "" : ":" + uri.group(4))
                        + uri.group(5)
                        + part("?", uri.group(6), "")
                        + part("#", uri.group(7), "")
                        + '"'));
  }

  private static String part(String before, String text, String after) {
    return text.equals("null") ? "" : before + text + after;
  }

  private static String normalizeEscape(MatchResult escape) {
    String character = Character.toString(Integer.parseInt(escape.group(1), 16));
    return UNRESERVED.matcher(character).matches()
        ? character
        : escape.group().toUpperCase(Locale.ROOT);
  }

  /** {@link URI#normalize} also drops empty segments, which the RFC keeps. */
  private static String withoutDotSegments(String path) {
    if (!path.startsWith("/")) {
      return path;
    }
    Deque<String> kept = new ArrayDeque<>();
    for (String segment : path.substring(1).split("/", -1)) {
      if (segment.equals("..")) {
        kept.pollLast();
      } else if (!segment.equals(".")) {
        kept.addLast(segment);
      }
    }
    if (path.endsWith("/.") || path.endsWith("/..")) {
      kept.addLast("");
    }
    return "/" + String.join("/", kept);
  }

  /** Returns an attribute that compares its URIs as the targets in records of format 1 do. */
  public static Attribute asInFormat1(Attribute attribute) {
    if (attribute.isNested()) {
      Schema.Builder members = Schema.builder();
      attribute
          .nested()
          .attributes()
          .forEach(member -> members.add(asInFormat1(member).toBuilder()));
      return attribute.toBuilder().nested(members.build()).build();
    }
    return attribute.equivalence().equals(Optional.of(EQUIVALENCE))
        ? attribute.toBuilder().equivalence(Uris::normalizeAsInFormat1).build()
        : attribute;
  }

  private static String normalizeAsInFormat1(String text) {
    URI uri = URI.create(text).normalize();
    if (uri.getHost() == null || uri.getScheme() == null) {
      return uri.toString();
    }
    return String.join(
        " ",
        uri.getScheme().toLowerCase(Locale.ROOT),
        uri.getRawUserInfo(),
        uri.getHost().toLowerCase(Locale.ROOT),
        String.valueOf(uri.getPort()),
        uri.getRawPath(),
        uri.getRawQuery(),
        uri.getRawFragment());
  }
}
