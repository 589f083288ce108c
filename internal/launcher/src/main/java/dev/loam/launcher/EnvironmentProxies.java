package dev.loam.launcher;

import java.io.IOException;
import java.net.Authenticator;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses proxies by {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}, as Go does. */
final class EnvironmentProxies extends ProxySelector {
  private static final Map<String, Integer> DEFAULT_PORTS = Map.of("http", 80, "https", 443);

  private final Map<String, String> environment;
  private final ProxySelector usual;
  private final NoProxy direct;

  EnvironmentProxies(Map<String, String> environment, ProxySelector usual) {
    this.environment = environment;
    this.usual = usual;
    direct = new NoProxy(variable("no"));
  }

  static void install(Map<String, String> environment) {
    EnvironmentProxies proxies = new EnvironmentProxies(environment, ProxySelector.getDefault());
    ProxySelector.setDefault(proxies);
    List<ProxyUrl> withLogin =
        Stream.of("https", "http")
            .flatMap(scheme -> ProxyUrl.parse(proxies.variable(scheme)).stream())
            .filter(proxy -> proxy.login().isPresent())
            .toList();
    if (!withLogin.isEmpty()) {
      // Java otherwise refuses to send a password when it opens a tunnel.
      System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
      Authenticator.setDefault(new Logins(withLogin));
    }
  }

  @Override
  public List<Proxy> select(URI uri) {
    String scheme = Objects.toString(uri.getScheme(), "").toLowerCase(Locale.ROOT);
    Integer defaultPort = DEFAULT_PORTS.get(scheme);
    if (defaultPort == null
        || variable(scheme).isEmpty()
        || System.getProperty(scheme + ".proxyHost") != null) {
      return usual.select(uri);
    }
    if (direct.covers(
        Objects.toString(uri.getHost(), ""), uri.getPort() < 0 ? defaultPort : uri.getPort())) {
      return List.of(Proxy.NO_PROXY);
    }
    // The errors leave out the value, which may hold a password.
    String name = scheme.toUpperCase(Locale.ROOT) + "_PROXY";
    Proxy proxy =
        ProxyUrl.parse(variable(scheme))
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        name
                            + " must be a URL such as http://proxy.example.com:3128. Java cannot"
                            + " reach a proxy over https."))
            .proxy();
    if (proxy.type() == Proxy.Type.SOCKS && isAskedByHttpClient()) {
      throw new IllegalArgumentException(
          name
              + " is a SOCKS proxy, which Java's HTTP client cannot use. Set an http:// proxy, or"
              + " add the host to NO_PROXY.");
    }
    return List.of(proxy);
  }

  /** That client would connect directly, and a selector has no other way to learn who is asking. */
  private static boolean isAskedByHttpClient() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(
                    frame -> frame.getClassName().startsWith("jdk.internal.net.http.")));
  }

  @Override
  public void connectFailed(URI uri, SocketAddress address, IOException cause) {}

  private String variable(String prefix) {
    String upper = environment.getOrDefault(prefix.toUpperCase(Locale.ROOT) + "_PROXY", "");
    return upper.isEmpty() ? environment.getOrDefault(prefix + "_proxy", "") : upper;
  }

  /** Gives each proxy its own password, and a server none. */
  private static final class Logins extends Authenticator {
    private final List<ProxyUrl> proxies;

    Logins(List<ProxyUrl> proxies) {
      this.proxies = proxies;
    }

    @Override
    protected @Nullable PasswordAuthentication getPasswordAuthentication() {
      // Java's SOCKS client asks as if the proxy were a server.
      boolean ofProxy =
          getRequestorType() == RequestorType.PROXY || "SOCKS5".equals(getRequestingProtocol());
      return proxies.stream()
          .filter(
              proxy ->
                  ofProxy
                      && proxy.host().equalsIgnoreCase(getRequestingHost())
                      && proxy.port() == getRequestingPort())
          .flatMap(proxy -> proxy.login().stream())
          // A client may wipe the password that it is given.
          .map(login -> new PasswordAuthentication(login.getUserName(), login.getPassword()))
          .findFirst()
          .orElse(null);
    }
  }
}
