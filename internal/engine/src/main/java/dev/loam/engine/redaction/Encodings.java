package dev.loam.engine.redaction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.loam.engine.value.Json;
import dev.loam.schema.Value;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The forms in which libraries and programs commonly write a secret. */
final class Encodings {
  /** A shorter fragment would be found in ordinary text. */
  private static final int SHORTEST_FRAGMENT = 8;

  private static final Pattern PERCENT_ESCAPE = Pattern.compile("%\\p{XDigit}{2}");

  private Encodings() {}

  static Stream<String> of(String secret) {
    String quoted = Json.print(Value.of(secret));
    String json = quoted.substring(1, quoted.length() - 1);
    String xml =
        secret
            .replace("&", "&amp;")
            .replace("<", "&lt;")
            .replace(">", "&gt;")
            .replace("\"", "&quot;");
    byte[] bytes = secret.getBytes(UTF_8);
    Stream<String> whole =
        Stream.of(
            secret,
            secret.strip(),
            json,
            json.replace("/", "\\/"),
            asAscii(json),
            xml,
            xml.replace("'", "&#39;"),
            xml.replace("'", "&apos;"),
            secret.replace("'", "''"),
            secret.replace("'", "'\\''"),
            secret.replace("'", "'\"'\"'"),
            secret.replaceAll("[\"$`\\\\]", "\\\\$0"),
            Base64.getEncoder().encodeToString(bytes));
    // Output is logged a line at a time, so a key of many lines must be known by each of them.
    Stream<String> fragments =
        Stream.of(
                secret.lines().map(String::strip),
                Stream.of(
                    HexFormat.of().formatHex(bytes),
                    HexFormat.of().withUpperCase().formatHex(bytes)),
                base64(bytes)
                    .flatMap(text -> Stream.of(text, text.replace('+', '-').replace('/', '_'))))
            .flatMap(forms -> forms)
            .filter(form -> form.length() >= SHORTEST_FRAGMENT);
    return Stream.of(whole, inUrls(secret), fragments).flatMap(forms -> forms).distinct();
  }

  private static String asAscii(String json) {
    return json.chars()
        .mapToObj(
            c -> c < 0x80 ? Character.toString(c) : "\\u" + HexFormat.of().toHexDigits((char) c))
        .collect(joining());
  }

  private static Stream<String> inUrls(String secret) {
    String form = URLEncoder.encode(secret, UTF_8);
    String path = form.replace("+", "%20").replace("*", "%2A").replace("%7E", "~");
    return Stream.of(form, form.replace("+", "%20"), path, path.replace("%2F", "/"))
        .flatMap(
            url ->
                Stream.of(
                    url,
                    PERCENT_ESCAPE
                        .matcher(url)
                        .replaceAll(escape -> escape.group().toLowerCase(Locale.ROOT))));
  }

  /**
   * Inside a longer text, such as {@code user:secret}, a secret can start at any of three places in
   * a group of bytes. For each, this gives the characters that depend on the secret alone.
   */
  private static Stream<String> base64(byte[] secret) {
    return IntStream.range(0, 3)
        .mapToObj(
            offset -> {
              byte[] shifted = new byte[offset + secret.length];
              System.arraycopy(secret, 0, shifted, offset, secret.length);
              int end = shifted.length * 4 / 3;
              return Base64.getEncoder()
                  .encodeToString(shifted)
                  .substring(Math.min(end, (offset * 4 + 2) / 3), end);
            });
  }
}
