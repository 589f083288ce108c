package dev.loam.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** These only ask which proxy would be chosen, and connect to nothing. */
class EnvironmentProxiesTest {
  private static String route(Map<String, String> environment, String url) {
    Proxy proxy =
        new EnvironmentProxies(environment, ProxySelector.of(null)).select(URI.create(url)).get(0);
    return proxy.address() instanceof InetSocketAddress at
        ? proxy.type() + " " + at.getHostString() + ":" + at.getPort()
        : "direct";
  }

  @ParameterizedTest
  @CsvSource({
    "http://proxy.test:3128/, HTTP proxy.test:3128",
    "proxy_1:3128, HTTP proxy_1:3128",
    "proxy.test, HTTP proxy.test:80",
    "http://me:p@ss@[::1]:8, HTTP [::1]:8",
    "socks5://proxy.test, SOCKS proxy.test:1080"
  })
  void aProxyIsAUrlOrAHostAndPort(String value, String route) {
    assertThat(route(Map.of("https_proxy", value), "https://api.test")).isEqualTo(route);
  }

  @Test
  void eachSchemeHasItsOwnVariableAndUpperCaseWins() {
    Map<String, String> environment = Map.of("HTTPS_PROXY", "upper:1", "https_proxy", "lower:1");
    assertThat(route(environment, "https://api.test")).isEqualTo("HTTP upper:1");
    assertThat(route(environment, "http://api.test")).isEqualTo("direct");
    assertThat(route(environment, "socket://api.test:443")).isEqualTo("direct");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                 | localhost          | true
          ''                 | 127.0.0.2:8        | true
          ''                 | [::1]              | true
          ''                 | api.test           | false
          *                  | api.test           | true
          a.test , API.test  | api.test           | true
          api.test           | eu.api.test        | true
          api.test           | myapi.test         | false
          .api.test          | api.test           | false
          *.api.test         | eu.api.test        | true
          api.test:443       | api.test           | true
          api.test:443       | api.test:8443      | false
          192.0.2.0/25       | 192.0.2.127        | true
          192.0.2.0/25       | 192.0.2.128        | false
          192.0.2.1:443      | 192.0.2.1          | true
          2.1                | 192.0.2.1          | false
          2001:db8::/32      | [2001:db8::5]      | true
          2001:db8:0::5      | [2001:db8::5]      | true
          [2001:db8::5]:1    | [2001:db8::5]      | false
          ,:443,/9,x:y:z,::/0 | 192.0.2.1         | false
          """)
  void noProxyIsReadAsGoReadsIt(String list, String host, boolean direct) {
    assertThat(route(Map.of("HTTPS_PROXY", "proxy:1", "NO_PROXY", list), "https://" + host))
        .isEqualTo(direct ? "direct" : "HTTP proxy:1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"https://me:hush@proxy.test", "me:hush@proxy.test:70000", "me:hush%@proxy"})
  void aProxyThatCannotBeUsedFailsTheRequestWithoutShowingItsPassword(String value) {
    assertThatThrownBy(() -> route(Map.of("HTTPS_PROXY", value), "https://api.test"))
        .hasMessageContaining("HTTPS_PROXY must be")
        .hasMessageNotContaining("hush");
  }

  @Test
  void aLoginIsUnescaped() {
    PasswordAuthentication login =
        ProxyUrl.parse("http://a%5Cb:c+%40:d@proxy").orElseThrow().login().orElseThrow();
    assertThat(login.getUserName() + " " + new String(login.getPassword())).isEqualTo("a\\b c+@:d");
  }

  @Test
  void javasHttpClientFailsRatherThanBypassASocksProxy() {
    HttpClient client =
        HttpClient.newBuilder()
            .proxy(
                new EnvironmentProxies(
                    Map.of("HTTPS_PROXY", "socks5://127.0.0.1:1"), ProxySelector.of(null)))
            .build();
    assertThatThrownBy(
            () ->
                client.send(
                    HttpRequest.newBuilder(URI.create("https://api.invalid")).build(),
                    HttpResponse.BodyHandlers.discarding()))
        .hasMessageContaining("is a SOCKS proxy");
  }
}
