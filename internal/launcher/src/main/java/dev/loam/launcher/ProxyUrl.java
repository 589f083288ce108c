package dev.loam.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.URLDecoder;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A proxy as an environment variable gives it. */
record ProxyUrl(Proxy.Type type, String host, int port, Optional<PasswordAuthentication> login) {
  private static final String ESCAPED = "(?:[^%:/]|%\\p{XDigit}{2})";
  private static final Pattern FORM =
      Pattern.compile(
          "(?i)(?:(?<scheme>http|socks5h?)://)?"
              + ("(?:(?<user>" + ESCAPED + "*)(?::(?<password>(?::|" + ESCAPED + ")*))?@)?")
              + "(?<host>\\[[\\p{XDigit}:.]+]|[\\w.-]+)(?::(?<port>\\d{1,5}))?/?");

  /** Returns the proxy, or empty if the text names none that Java can use. */
  static Optional<ProxyUrl> parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches()) {
      return Optional.empty();
    }
    boolean http = Objects.toString(parts.group("scheme"), "http").equalsIgnoreCase("http");
    int port = Integer.parseInt(Objects.toString(parts.group("port"), http ? "80" : "1080"));
    Optional<PasswordAuthentication> login =
        Optional.ofNullable(parts.group("user"))
            .map(
                user ->
                    new PasswordAuthentication(
                        unescape(user),
                        unescape(Objects.toString(parts.group("password"), "")).toCharArray()));
    return Optional.of(
            new ProxyUrl(
                http ? Proxy.Type.HTTP : Proxy.Type.SOCKS, parts.group("host"), port, login))
        .filter(any -> port <= 65535);
  }

  Proxy proxy() {
    return new Proxy(type, InetSocketAddress.createUnresolved(host, port));
  }

  private static String unescape(String text) {
    return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }
}
