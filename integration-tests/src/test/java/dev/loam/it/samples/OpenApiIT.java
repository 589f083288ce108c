package dev.loam.it.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Provider;
import dev.loam.engine.value.Json;
import dev.loam.fixtures.Io;
import dev.loam.http.HttpApi;
import dev.loam.it.world.Built;
import dev.loam.it.world.Gitea;
import dev.loam.it.world.Gradle;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Maven;
import dev.loam.it.world.PlatformService;
import dev.loam.it.world.Run;
import dev.loam.it.world.Vault;
import dev.loam.openapi.GeneratedProject;
import dev.loam.openapi.OpenApiContract;
import dev.loam.samples.platform.PlatformProvider;
import dev.loam.testing.TestContext;
import dev.loam.testing.TestHost;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Generated providers on real servers. The usual run takes each resource of the sample service to
 * one host, and the long run takes every server's resources to all.
 */
class OpenApiIT {
  private static final List<TestHost> HOSTS =
      List.of(TestHost.TERRAFORM, TestHost.AGENT, TestHost.KUBERNETES);
  private static final boolean LONG = Boolean.getBoolean("loam.long");
  private static final Path SAMPLE = Built.ROOT.resolve("samples/platform");

  @TempDir Path directory;

  private static String get(HttpApi api, String path) {
    return Io.io(() -> api.get(path).send(new TestContext()).text());
  }

  private static Stream<DynamicTest> contract(
      Path config, Provider provider, Map<String, ?> settings, int least, AutoCloseable server) {
    System.setProperty("LOAM_TEST_KUBECONFIG", Kubernetes.shared().admin().toString());
    List<DynamicTest> all =
        new OpenApiContract(config, () -> provider, settings)
            .on(HOSTS.toArray(TestHost[]::new))
            .toList();
    assertThat(all).hasSizeGreaterThanOrEqualTo(least * HOSTS.size());
    return IntStream.range(0, all.size())
        .filter(i -> LONG || i % HOSTS.size() == i / HOSTS.size() % HOSTS.size())
        .mapToObj(all::get)
        .onClose(
            () ->
                Io.io(
                    () -> {
                      server.close();
                      return server;
                    }));
  }

  /** Returns the project for a server's own document, with the exceptions that it needs. */
  private GeneratedProject project(String name, String document) {
    GeneratedProject project =
        new GeneratedProject(directory.resolve(name))
            .init(Io.write(directory.resolve("openapi.json"), document), name);
    Io.write(
        project.config(),
        Io.read(
                Built.ROOT.resolve(
                    "integration-tests/src/test/resources/openapi/" + name + "/loam-openapi.yaml"))
            .replace("openapi.json", "api/openapi.json"));
    return project;
  }

  @TestFactory
  Stream<DynamicTest> aSpringBootService() {
    PlatformService service = new PlatformService(directory);
    return Stream.concat(
        Stream.of(
            DynamicTest.dynamicTest(
                "the sample has its document",
                () ->
                    assertThat(Json.parse(Io.read(SAMPLE.resolve("api/openapi.json"))))
                        .isEqualTo(
                            Json.parse(get(HttpApi.at(service.url()).build(), "/v3/api-docs"))))),
        contract(
            SAMPLE.resolve("loam-openapi.yaml"),
            new PlatformProvider(),
            Map.of("base_url", service.url(), "token", "let-me-in"),
            7,
            service));
  }

  @TestFactory
  @EnabledIfSystemProperty(named = "loam.long", matches = "true")
  Stream<DynamicTest> gitea() {
    Gitea gitea = new Gitea(Io.directory(directory.resolve("server")));
    URI root = gitea.api().resolve("/");
    GeneratedProject project = project("gitea", get(HttpApi.at(root).build(), "/swagger.v1.json"));
    return contract(
        project.config(),
        project.provider(),
        Map.of("base_url", root, "username", Gitea.USER, "password", Gitea.PASSWORD),
        19,
        gitea);
  }

  @TestFactory
  @EnabledIfSystemProperty(named = "loam.long", matches = "true")
  Stream<DynamicTest> vault() throws InterruptedException {
    Vault vault = new Vault(directory);
    HttpApi api = HttpApi.at(vault.api()).bearer(Vault.TOKEN).build();
    for (String mount : List.of("auth/approle", "auth/userpass", "mounts/pki")) {
      api.post("/sys/" + mount)
          .json(Map.of("type", mount.replaceFirst(".*/", "")))
          .send(new TestContext());
    }
    GeneratedProject project = project("vault", get(api, "/sys/internal/specs/openapi"));
    return contract(
        project.config(),
        project.provider(),
        Map.of("base_url", vault.api(), "token", Vault.TOKEN),
        11,
        vault);
  }

  @Test
  @EnabledIfSystemProperty(named = "loam.long", matches = "true")
  void aGradleProjectBuildsWithNoEditAndItsCheckRefusesToUncoverASecret() {
    Path project = directory.resolve("project");
    new Run(
            directory,
            Map.of(),
            Built.LOAM,
            "openapi",
            "init",
            SAMPLE.resolve("api/openapi.json"),
            "--name",
            "platform",
            "--out",
            project,
            "--gradle")
        .expect(0);
    try (Gradle gradle =
        new Gradle(
            Built.SCRATCH.resolve("gradle-openapi"),
            new Maven(directory.resolve("repository")).withThisBuild())) {
      gradle.run(project, "loamRelease").expect(0);
      Path document = project.resolve("api/openapi.json");
      Io.write(
          document,
          Io.read(document)
              .replace("\"banner\" : {", "\"motto\" : {\"type\": \"string\"}, \"banner\" : {"));
      gradle.run(project, "loamDocs", "loamCheck").expect(0);
      assertThat(Io.read(project.resolve("docs/resources/settings.md"))).contains("motto");
      Path config = project.resolve("loam-openapi.yaml");
      Io.write(
          config,
          Io.read(config)
              .replace(
                  "/api/tokens/{id}",
                  "{path: \"/api/tokens/{id}\", fields: {value: {secret: false}}}"));
      assertThat(gradle.run(project, "loamCheck").expect(1).all())
          .contains("value is no longer secret");
    }
  }
}
