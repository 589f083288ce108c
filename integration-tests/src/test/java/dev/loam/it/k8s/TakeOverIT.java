package dev.loam.it.k8s;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.value.Json;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Built;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Postgres;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import dev.loam.testing.Programs;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The controller takes over a state that Terraform has written, and changes nothing. */
class TakeOverIT {
  @TempDir Path directory;

  private final Kubernetes cluster = Kubernetes.shared();
  private final String namespace = cluster.newNamespace();
  private final String suffix = namespace + ".test";

  private Run kubectl(Object... arguments) {
    return cluster.kubectl(List.of(arguments), "-n", namespace);
  }

  private Path applied(Path mirror, String hcl) {
    Terraform terraform = Terraform.uninitialised(directory.resolve("terraform"), mirror);
    Io.write(directory.resolve("terraform/main.tf"), hcl);
    terraform.run("init").expect(0);
    terraform.apply().expect(0);
    terraform.apply().expect(0);
    return directory.resolve("terraform/terraform.tfstate");
  }

  /**
   * Applies what the command prints, with the provider configs, and returns that once all is Ready.
   */
  private String takeOver(Path state, List<Object> providers, String configs, Runnable then) {
    Path secrets = directory.resolve("secrets.yaml");
    List<Object> options = List.of(providers, "--group-suffix=" + suffix);
    String manifests =
        new Run(
                directory,
                Map.of(),
                Built.LOAM,
                "k8s",
                "import",
                "--tfstate",
                state,
                "--generate-secrets",
                secrets,
                "-n",
                namespace,
                options)
            .expect(0)
            .out();
    assertThat(manifests).doesNotContain("MARKER");
    try (InJvm unused = new InJvm(List.of(), Map.of(), cluster.controllerFor(namespace), options)) {
      Waits.until(
          () ->
              cluster
                  .apply(
                      manifests + "\n---\n" + Io.read(secrets) + "\n---\n" + configs,
                      "-n",
                      namespace)
                  .expect(0));
      Path all = Io.write(directory.resolve("manifests.yaml"), manifests);
      assertThat(kubectl("wait", "-f", all, "--for=condition=Ready", "--timeout=60s").status())
          .as(() -> kubectl("get", "-f", all, "-o=wide").expect(0).out() + manifests)
          .isZero();
      assertThat(kubectl("get", "-f", all, "-o=yaml").expect(0).out()).doesNotContain("MARKER");
      assertThat(kubectl("get", "events", "-o=jsonpath={..reason}").expect(0).out())
          .contains("Adopted")
          .doesNotContain("Created", "Updated", "Replaced");
      then.run();
      assertThat(manifests).contains("preventDestroy: true");
      kubectl("patch", "-f", all, "--type=merge", "-p={\"spec\":{\"preventDestroy\":false}}")
          .expect(0);
      kubectl("delete", "-f", all, "--timeout=90s").expect(0);
    }
    return manifests;
  }

  @Test
  void existingProvidersWithWhatCannotBeImportedAndSecretsInPlainArguments() throws Exception {
    try (Postgres server = new Postgres()) {
      Path state =
          applied(
              Built.goMirror(),
              """
              provider "postgresql" {
                alias    = "eu"
                host     = "127.0.0.1"
                port     = %d
                username = "admin"
                password = "%s"
                sslmode  = "disable"
              }
              variable "pin" {
                default   = "MARKER-pin"
                sensitive = true
              }
              resource "random_password" "p" {
                length  = 20
                special = false
                keepers = { "a.b" = var.pin, open = "yes" }
              }
              resource "postgresql_role" "app" {
                provider    = postgresql.eu
                for_each    = toset(["a_b", "A.b"])
                name        = each.key
                login       = true
                password    = "MARKER-${each.key}"
                search_path = ["public", var.pin]
              }

              """
                  .formatted(server.port, Postgres.PASSWORD));
      // OpenTofu stores this for destroy = false.
      Io.write(
          state,
          Io.read(state).replaceFirst("\"index_key\": ?\"a_b\",", "$0 \"skip_destroy\": true,"));
      String generated =
          Json.parse(Io.read(state)).get("resources").elements().stream()
              .filter(resource -> resource.get("type").asString().equals("random_password"))
              .findFirst()
              .orElseThrow()
              .get("instances")
              .elements()
              .get(0)
              .get("attributes")
              .get("result")
              .asString();
      String manifests =
          takeOver(
              state,
              List.of("--providers", Built.goMirror(), "--kinds=postgresql_role,random_password"),
              """
              {apiVersion: v1, kind: Secret, metadata: {name: admin}, stringData: {password: %s}}
              ---
              apiVersion: postgresql.%s/v1alpha1
              kind: ProviderConfig
              metadata: {name: eu}
              spec: {settings: {host: 127.0.0.1, port: %d, username: admin, sslmode: disable, passwordSecretRef: {name: admin, key: password}}}
              """
                  .formatted(Postgres.PASSWORD, suffix, server.port),
              () -> {
                kubectl(
                        "patch",
                        "passwords.random." + suffix + "/p",
                        "--type=merge",
                        "-p={\"spec\":{\"writeConnectionSecretToRef\":{\"name\":\"out\"}}}")
                    .expect(0);
                Waits.until(
                    () ->
                        assertThat(
                                Base64.getDecoder()
                                    .decode(
                                        kubectl("get", "secret/out", "-o=jsonpath={.data.result}")
                                            .expect(0)
                                            .out()))
                            .asString()
                            .isEqualTo(generated));
              });
      assertThat(manifests).contains("app-a-b-2", "passwordSecretRef").doesNotContain(generated);
      assertThat(server.sql("SELECT rolname FROM pg_roles WHERE rolname NOT LIKE 'pg_%'"))
          .containsExactlyInAnyOrder("admin", "a_b");
    }
  }

  @Test
  void aLoamProviderByIdentityAndItsRolesConnectionSecret() throws Exception {
    try (Postgres server = new Postgres()) {
      Path sample = Built.ROOT.resolve("samples/postgres/target");
      Path state =
          applied(
              sample.resolve("mirror"),
              """
              terraform {
                required_providers { postgres = { source = "example.com/loam/postgres" } }
              }
              provider "postgres" {
                host     = "127.0.0.1"
                port     = %d
                username = "admin"
                password = "%s"
              }
              resource "postgres_role" "app" {
                name  = "app"
                login = true
              }
              """
                  .formatted(server.port, Postgres.PASSWORD));
      Function<String, String> key =
          name ->
              new String(
                  Base64.getDecoder()
                      .decode(
                          kubectl("get", "secret/out", "-o=jsonpath={.data." + name + "}")
                              .expect(0)
                              .out()),
                  UTF_8);
      Consumer<String> patch =
          spec ->
              kubectl(
                      "patch",
                      "roles.postgres." + suffix + "/app",
                      "--type=merge",
                      "-p={\"spec\":" + spec.replace('\'', '"') + "}")
                  .expect(0);
      String manifests =
          takeOver(
              state,
              List.of("--providers", sample.resolve("provider")),
              """
              {apiVersion: v1, kind: Secret, metadata: {name: admin}, stringData: {password: %s, app: "p@ss:&"}}
              ---
              apiVersion: postgres.%s/v1alpha1
              kind: ProviderConfig
              metadata: {name: default}
              spec: {settings: {host: 127.0.0.1, port: %d, username: admin, passwordSecretRef: {name: admin, key: password}}}
              """
                  .formatted(Postgres.PASSWORD, suffix, server.port),
              () -> {
                patch.accept(
                    "{'forProvider':{'passwordSecretRef':{'name':'admin','key':'app'}},'writeConnectionSecretToRef':{'name':'out'}}");
                Waits.until(() -> assertThat(key.apply("password")).isEqualTo("p@ss:&"));
                patch.accept(
                    "{'writeConnectionSecretToRef':{'keys':{'URL':'postgresql://${{ atProvider.name"
                        + " }}:${{ forProvider.password }}@${{ settings.host }}:${{ settings.port"
                        + " }}/postgres'}}}");
                Waits.until(() -> assertThat(key.apply("URL")).isNotEmpty());
                assertThat(
                        new Run(
                                directory,
                                Map.of(),
                                Programs.require("psql"),
                                "-XwAtc",
                                "SELECT current_user",
                                key.apply("URL"))
                            .expect(0)
                            .out())
                    .isEqualTo("app\n");
              });
      assertThat(manifests).contains("loam.dev/external-name");
    }
  }
}
