package dev.loam.it.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Context;
import dev.loam.api.Importable;
import dev.loam.api.Listable;
import dev.loam.api.None;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import dev.loam.api.Resource;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.IdentifiesTarget;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.Stable;
import dev.loam.fixtures.FakeApi;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.http.CrudResource;
import dev.loam.http.Endpoints;
import dev.loam.http.HttpApi;
import dev.loam.http.HttpResource;
import dev.loam.http.Paging;
import dev.loam.http.ReadAs;
import dev.loam.it.docs.GiteaProvider;
import dev.loam.it.world.Gitea;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Terraform;
import dev.loam.it.world.Vault;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestContext;
import dev.loam.testing.TestHost;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The HTTP library's paging, envelopes and waits, on servers that were not written for it. */
class HttpOnRealApisIT {
  @TempDir Path home;

  record One<T extends Resource<S, R>, S, R>(Class<T> type, Supplier<T> factory)
      implements Provider {
    @Override
    public String name() {
      return "x";
    }

    @Override
    public void define(Registry registry) {
      registry.resource("it", type, factory);
    }
  }

  @Test
  void giteaIsPagedByLinksAndByNumbers() throws InterruptedException {
    try (Gitea gitea = new Gitea(home)) {
      HttpApi api = HttpApi.at(gitea.api()).basic(Gitea.USER, Gitea.PASSWORD).build();
      for (int i = 0; i < 5; i++) {
        api.post("/orgs").json(Map.of("username", "org" + i)).send(new TestContext());
      }
      record Org(String name) {}
      for (Paging paging : List.of(Paging.byLink(), Paging.byPage("page"))) {
        assertThat(api.get("/orgs?limit=2").list(paging, Org.class, new TestContext()))
            .map(Org::name)
            .containsExactly("org0", "org1", "org2", "org3", "org4");
        assertThat(
                api.get("/orgs?limit=2")
                    .findIn(
                        paging,
                        org -> org.path("name").asString().equals("other"),
                        new TestContext()))
            .isEmpty();
      }
    }
  }

  record Policy(@Replaces String name, String policy) {}

  record Name(String name) {}

  static final class Policies extends CrudResource<Name, None, Policy, None> {
    Policies(HttpApi api) {
      super(
          api,
          Endpoints.at("/sys/policies/acl/{name}")
              .create("POST")
              .update("POST")
              .envelope("data")
              .list("/sys/policies/acl?list=true"));
    }
  }

  @Test
  void vaultWrapsItsAnswersAndListsOnlyNames() {
    try (Vault vault = new Vault(home);
        Scenario scenario =
            Scenario.on(
                TestHost.TERRAFORM,
                new One<>(
                    Policies.class,
                    () -> new Policies(HttpApi.at(vault.api()).bearer(Vault.TOKEN).build())))) {
      scenario
          .resource(Policies.class)
          .checkContract(new Policy("a", "# one"), new Policy("a", "# two"));
      scenario.resource(Policies.class).apply(new Policy("b", "# three"));
      assertThat(scenario.list(Policies.class, None.NONE))
          .map(State::spec)
          .contains(new Policy("b", "# three"));
    }
  }

  record Metadata(String name, List<String> finalizers) {}

  record Config(
      @Replaces String namespace, @Replaces Metadata metadata, Map<String, String> data) {}

  record Named(@Stable @ReadAs("metadata.name") String name) {}

  record Namespace(String namespace) {}

  record ConfigId(String namespace, String name) {}

  static final class Configs extends HttpResource<Config, Named>
      implements Updatable<Config, Named>,
          Importable<ConfigId, Config, Named>,
          Listable<Namespace, Config, Named> {
    Configs(HttpApi api) {
      super(
          api,
          Endpoints.at("/api/v1/namespaces/{namespace}/configmaps/{name}")
              .update("PUT")
              .list("/api/v1/namespaces/{namespace}/configmaps?limit=1")
              .paging(Paging.byCursor("continue", "metadata.continue")));
    }

    @Override
    public Optional<State<Config, Named>> load(ConfigId id, Context context)
        throws InterruptedException {
      return loadBy(id, context);
    }

    @Override
    public Stream<State<Config, Named>> list(Namespace query, Context context)
        throws InterruptedException {
      return listBy(query, context);
    }
  }

  @Test
  void kubernetesIsPagedByACursorAndItsSlowDeleteIsWaitedFor() throws Exception {
    Kubernetes cluster = Kubernetes.shared();
    io.fabric8.kubernetes.client.Config admin = cluster.client().getConfiguration();
    HttpApi api =
        HttpApi.at(URI.create(admin.getMasterUrl()))
            .bearer(admin.getAutoOAuthToken())
            .caCertificate(Io.read(Path.of(admin.getCaCertFile())))
            .build();
    String namespace = cluster.newNamespace();
    try (Scenario scenario =
        Scenario.on(TestHost.IN_PROCESS, new One<>(Configs.class, () -> new Configs(api)))) {
      Metadata a = new Metadata("a", List.of());
      scenario
          .resource(Configs.class)
          .checkContract(
              new Config(namespace, a, Map.of("k", "1", "l", "2")),
              new Config(namespace, a, Map.of("k", "3")));
      scenario.resource(Configs.class).apply(new Config(namespace, a, Map.of()));
      var slow = scenario.resource(Configs.class);
      slow.apply(new Config(namespace, new Metadata("b", List.of("example.com/slow")), Map.of()));
      assertThat(scenario.list(Configs.class, new Namespace(namespace)))
          .map(found -> found.status().name())
          .contains("a", "b");

      CompletableFuture<Void> deleting = CompletableFuture.runAsync(slow::destroy);
      String path = "/api/v1/namespaces/{}/configmaps/b";
      Waits.until(
          () ->
              assertThat(Io.io(() -> api.get(path, namespace).send(new TestContext())).text())
                  .contains("deletionTimestamp"));
      assertThat(deleting).isNotDone();
      api.patch(path, namespace)
          .json(Map.of("metadata", Map.of("finalizers", List.of())))
          .send(new TestContext());
      deleting.get();
    }
  }

  @Test
  void aQueryShowsEachObjectByItsName() throws InterruptedException {
    try (Gitea gitea = new Gitea(Io.directory(home.resolve("gitea")));
        Terraform terraform =
            Terraform.attached(
                "terraform", Io.directory(home.resolve("work")), new GiteaProvider())) {
      HttpApi api = HttpApi.at(gitea.api()).basic(Gitea.USER, Gitea.PASSWORD).build();
      api.post("/orgs").json(Map.of("username", "acme")).send(new TestContext());
      api.post("/orgs/acme/labels")
          .json(Map.of("name", "urgent", "color", "ff0000"))
          .send(new TestContext());
      String token =
          api.post("/users/{}/tokens", Gitea.USER)
              .json(Map.of("name", "t", "scopes", List.of("all")))
              .send(new TestContext())
              .at("sha1")
              .as(String.class);
      Io.write(
          home.resolve("work/all.tfquery.hcl"),
          "list \"gitea_label\" \"all\" {\n provider = gitea\n config { org = \"acme\" }\n}\n");
      assertThat(
              terraform
                  .configure(
                      "provider \"gitea\" {\n url = \"%s\"\n token = \"%s\"\n}"
                          .formatted(gitea.api(), token))
                  .run("query")
                  .expect(0)
                  .out())
          .contains("urgent");
    }
  }

  record Settings(@IdentifiesTarget URI url) {}

  @Test
  void aTokenInATargetsUrlIsNeitherStoredNorShown() {
    try (FakeApi server = new FakeApi()) {
      server
          .on("GET /sys/policies/acl", "200 []")
          .on("POST /sys/policies/acl/a", "204")
          .then(
              "POST /sys/policies/acl/a",
              () -> server.on("GET /sys/policies/acl/a", "200 {'data': {}}"));
      Provider provider =
          new Provider() {
            @Override
            public String name() {
              return "x";
            }

            @Override
            public void define(Registry registry) {
              registry
                  .connect(Settings.class, any -> HttpApi.at(server.base()).build())
                  .resource("it", Policies.class, Policies::new);
            }
          };
      Function<String, InJvm> apply =
          token ->
              new InJvm(
                  InJvm.of(provider),
                  Map.of(),
                  "agent",
                  "apply",
                  Io.write(
                      home.resolve("agent.yaml"),
                      "provider: {x: {url: 'https://h.invalid/p?token="
                          + token
                          + "'}}\nresource: {x_it: {a: {name: a, policy: p}}}"),
                  "--state",
                  home.resolve("state.db"));
      apply.apply("hush-one").expect(0);
      apply.apply("hush-one").expect(0);
      assertThat(apply.apply("hush-two").awaitEnd())
          .contains("https://h.invalid/p?(sensitive)")
          .doesNotContain("hush");
      assertThat(new String(Io.io(() -> Files.readAllBytes(home.resolve("state.db"))), UTF_8))
          .contains("h.invalid")
          .doesNotContain("hush");
    }
  }
}
