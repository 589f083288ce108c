package dev.loam.it.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.it.fetch.FetchProvider;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import dev.loam.it.world.StaticSite;
import dev.loam.it.world.Terraform;
import dev.loam.it.world.TunnelProxy;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What the variables for proxies, authorities and the log do to a provider in a real process. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EnvironmentIT {
  private final Path directory =
      Io.directory(Built.SCRATCH.resolve("environment-" + UUID.randomUUID()));
  private final Path mirror = Built.mirrorOf("fetch", FetchProvider.class.getName());
  private final StaticSite site =
      Io.io(() -> new StaticSite(directory.resolve("site"), directory.resolve("keys")));
  private final TunnelProxy proxy = Io.io(() -> new TunnelProxy(site.port(), "me:p@ss"));
  private final String url = "https://site.test:" + site.port();
  private final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void reset() {
    Io.write(directory.resolve("site/page"), "{\"id\": \"served\"}");
    proxy.tunnels.clear();
    Stream.of("https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_DIR", "LOAM_LOG")
        .forEach(name -> environment.put(name, ""));
    environment.put("HTTPS_PROXY", "http://me:p%40ss@127.0.0.1:" + proxy.port());
    environment.put("SSL_CERT_FILE", site.certificate.toString());
    // Loopback addresses never go through a proxy, so the site needs a name, which only this file
    // has.
    environment.put(
        "LOAM_JAVA_OPTS",
        "-Djdk.net.hosts.file="
            + Io.write(directory.resolve("hosts"), "127.0.0.1 site.test localhost\n"));
  }

  @AfterAll
  void stop() throws Exception {
    proxy.close();
    site.close();
  }

  private Run agent(Path providers, String config) {
    Path work = directory.resolve(UUID.randomUUID().toString());
    Io.write(work.resolve("agent.yaml"), config);
    return new Run(
        work,
        environment,
        Built.LOAM,
        "agent",
        "apply",
        "agent.yaml",
        "--state=state.db",
        "--providers",
        providers);
  }

  private Run fetch() {
    return agent(
        Built.launcher(mirror).resolveSibling("lib/provider"),
        "data: {fetch_page: {a: {url: '" + url + "/page'}}}");
  }

  @Test
  void aPluginGoesThroughTheProxyAndTrustsTheFileWhileTerraformStillReachesIt() {
    Path log = directory.resolve("terraform.log");
    Terraform terraform =
        Terraform.installed(
                "terraform", directory.resolve("terraform"), "example.com/loam/fetch", mirror)
            .configure("data \"fetch_page\" \"a\" { url = \"" + url + "/page\" }");
    environment.forEach(terraform::with);
    terraform
        .with("TF_LOG_PROVIDER", "debug")
        .with("TF_LOG_PATH", log.toString())
        .with("LOAM_LOG", "org.library=warn")
        .apply()
        .expect(0);
    assertThat(terraform.attributes("a").get("body").asString()).contains("served");
    assertThat(proxy.tunnels).contains("CONNECT site.test:" + site.port() + " HTTP/1.1");
    assertThat(Io.read(log))
        .contains("fetching", "slow")
        .doesNotContain("chatter", "p@ss", "p%40ss");
  }

  @Test
  void theRestSampleLogsInToTheProxy() {
    agent(
            Built.ROOT.resolve("samples/rest/target/provider"),
            "provider: {rest: {base_url: '"
                + url
                + "'}}\nresource: {rest_object: {a: {path: /page}}}")
        .expect(0);
    assertThat(proxy.tunnels).isNotEmpty();
  }

  @Test
  void noProxyGoesDirectAndALibraryIsHeardOnlyWhenItWarns() {
    environment.put("NO_PROXY", ".test");
    assertThat(fetch().expect(0).all())
        .contains(
            "INFO dev.loam.it.fetch.FetchProvider$Page: fetching", "WARN org.library.Client: slow")
        .doesNotContain("chatter", "detail");
    assertThat(proxy.tunnels).isEmpty();
  }

  @Test
  void aFileWithNoCertificateIsNamedAndLevelsGoByLogger() {
    environment.put("SSL_CERT_FILE", directory.resolve("site/page").toString());
    environment.put("LOAM_LOG", "warn,org.library=info,org.other=debug,loud");
    assertThat(fetch().expect(1).all())
        .contains("SSL_CERT_FILE names", "unable to find valid certification path")
        .contains("Client: chatter", "DEBUG org.other.Driver: detail", "\"loud\" is ignored")
        .doesNotContain("fetching");
  }
}
