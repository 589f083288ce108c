package dev.loam.it.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Context;
import dev.loam.fixtures.Io;
import dev.loam.http.HttpApi;
import dev.loam.http.Request;
import dev.loam.it.docs.GiteaProvider;
import dev.loam.it.world.Gitea;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Terraform;
import dev.loam.samples.rest.RestProvider;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestContext;
import dev.loam.testing.TestHost;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rest sample on APIs that were not written for it. */
class RestOnRealApisIT {
  @TempDir static Path home;
  private static Gitea gitea;
  private static HttpApi byHand;

  @TempDir Path directory;

  @BeforeAll
  static void start() throws InterruptedException {
    gitea = new Gitea(home);
    byHand = HttpApi.at(gitea.api()).basic(Gitea.USER, Gitea.PASSWORD).build();
    byHand.post("/orgs").json(Map.of("username", "acme")).send(new TestContext());
  }

  @AfterAll
  static void stop() {
    if (gitea != null) {
      gitea.close();
    }
  }

  private static String onGitea(URI api) {
    return "provider \"rest\" {\n base_url = \"%s\"\n username = \"%s\"\n password = \"%s\"\n}\n"
        .formatted(api, Gitea.USER, Gitea.PASSWORD);
  }

  /** An API as someone sees it who does not use the provider. */
  private record Elsewhere(HttpApi api, Function<String, Map<String, ?>> patch) {}

  /** Takes an object, whose arguments have VALUE in them, through its whole life. */
  private void live(String provider, String arguments, Elsewhere elsewhere)
      throws InterruptedException {
    UnaryOperator<String> config =
        value ->
            provider
                + "resource \"rest_object\" \"it\" {\n"
                + arguments.replace("VALUE", value)
                + "}\n";
    Context context = new TestContext();
    try (Terraform terraform = Terraform.attached("terraform", directory, new RestProvider())) {
      terraform.configure(config.apply("first")).apply().expect(0);
      terraform.plan().expect(0);
      String location = terraform.attributes("it").get("location").asString();
      Request read = elsewhere.api().get(location);

      assertThat(terraform.configure(config.apply("second")).apply().expect(0).out())
          .contains("0 added, 1 changed");
      assertThat(read.send(context).text()).contains("\"second\"");

      elsewhere.api().patch(location).json(elsewhere.patch().apply("by-hand")).send(context);
      assertThat(terraform.apply().expect(0).out())
          .contains("\"by-hand\" -> \"second\"", "0 added, 1 changed");
      assertThat(read.send(context).text()).contains("\"second\"");

      terraform.run("state", "rm", "rest_object.it").expect(0);
      assertThat(terraform.run("import", "rest_object.it", location + "0").expect(1).all())
          .contains("There is no object");
      terraform.run("import", "rest_object.it", location).expect(0);
      assertThat(terraform.apply().expect(0).out()).contains("0 added, 1 changed, 0 destroyed");
      terraform.plan().expect(0);

      elsewhere.api().delete(location).send(context);
      assertThat(terraform.apply().expect(0).out()).contains("1 added");
      Request remade = elsewhere.api().get(terraform.attributes("it").get("location").asString());
      assertThat(remade.find(context)).isPresent();
      terraform.run("destroy", "-auto-approve").expect(0);
      assertThat(remade.find(context)).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        path        = "/orgs/acme/repos"
        object_path = "/repos/acme/{id}"
        id_key      = "name"
        data        = { name = "web", description = "VALUE", private = true, auto_init = false }
        """,
        """
        path = "/orgs/acme/labels"
        data = { name = "bug", color = "ff0000", description = "VALUE" }
        """,
        """
        path        = "/orgs/acme/teams"
        object_path = "/teams/{id}"
        data        = { name = "ops", description = "VALUE", units_map = { "repo.code" = "read" } }
        """
      })
  void giteasObjectsLiveAndDie(String arguments) throws InterruptedException {
    live(
        onGitea(gitea.api()),
        arguments,
        new Elsewhere(byHand, value -> Map.of("description", value)));
  }

  @Test
  void aConfigMapLivesAndDies() throws InterruptedException {
    Kubernetes cluster = Kubernetes.shared();
    io.fabric8.kubernetes.client.Config admin = cluster.client().getConfiguration();
    live(
        """
        provider "rest" {
          base_url       = "%s"
          token          = "%s"
          ca_certificate = file("%s")
        }
        """
            .formatted(admin.getMasterUrl(), admin.getAutoOAuthToken(), admin.getCaCertFile()),
        """
        path   = "/api/v1/namespaces/%s/configmaps"
        id_key = "metadata.name"
        data   = { metadata = { name = "web" }, data = { colour = "VALUE" } }
        """
            .formatted(cluster.newNamespace()),
        new Elsewhere(
            HttpApi.at(URI.create(admin.getMasterUrl()))
                .bearer(admin.getAutoOAuthToken())
                .caCertificate(Io.read(Path.of(admin.getCaCertFile())))
                .build(),
            value -> Map.of("data", Map.of("colour", value))));
  }

  @Test
  void aMistypedAddressForgetsNothing() {
    String label =
        "resource \"rest_object\" \"it\" {\n"
            + " path = \"/orgs/acme/labels\"\n"
            + " data = { name = \"kept\", color = \"00ff00\" }\n"
            + "}";
    try (Terraform terraform = Terraform.attached("tofu", directory, new RestProvider())) {
      terraform.configure(onGitea(gitea.api()) + label).apply().expect(0);
      for (String wrong : List.of("/api/v2", "/api", "/")) {
        assertThat(
                terraform
                    .configure(onGitea(gitea.api().resolve(wrong)) + label)
                    .apply()
                    .expect(1)
                    .all())
            .containsIgnoringWhitespaces("the object may still be there");
      }
      terraform.configure(onGitea(gitea.api()) + label).plan().expect(0);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"IN_PROCESS", "AGENT"})
  void theTypedResourceInTheDocsKeepsTheContract(TestHost host) throws InterruptedException {
    String token =
        byHand
            .post("/users/{}/tokens", Gitea.USER)
            .json(Map.of("name", host.name(), "scopes", List.of("all")))
            .send(new TestContext())
            .as(Map.class)
            .get("sha1")
            .toString();
    try (Scenario scenario =
        Scenario.on(host, new GiteaProvider(), Map.of("url", gitea.api(), "token", token))) {
      for (String type : List.of("gitea_label", "gitea_label_by_hand")) {
        scenario
            .resource(type)
            .checkContract(
                Map.of("org", "acme", "name", "a/b ?", "color", "0000ff"),
                Map.of("org", "acme", "name", "renamed", "color", "0000ff", "description", "More"));
      }
    }
  }
}
