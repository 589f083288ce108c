package dev.loam.it.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Postgres;
import dev.loam.it.world.Terraform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A state that Terraform wrote comes to the agent, and goes back, and no plan finds a change. */
class MigrationIT {
  @TempDir Path directory;
  private Terraform terraform;

  private Path file(String name) {
    return directory.resolve(name);
  }

  private InJvm agent(Object... arguments) {
    return new InJvm(
        List.of(),
        Map.of(),
        "agent",
        List.of(arguments),
        "--state",
        file("state.db"),
        "--providers",
        Built.goMirror());
  }

  private InJvm converge(String command) {
    return agent(command, file("agent.yaml"), "--var-file", file("secrets.yaml"));
  }

  private void applyWithTerraform(String hcl) {
    applyWith("terraform", hcl);
  }

  private void applyWith(String program, String hcl) {
    terraform = Terraform.uninitialised(program, file("terraform"), Built.goMirror());
    Io.write(file("terraform/main.tf"), hcl);
    terraform.run("init").expect(0);
    terraform.apply().expect(0);
    // Some providers settle what they store only at the first read.
    terraform.apply().expect(0);
    terraform.plan().expect(0);
  }

  /**
   * Generates the configuration, fills in the providers as a user must, and returns the text as it
   * was generated.
   */
  private String moveIn(String providers) throws IOException {
    agent(
            "import",
            "--tfstate",
            file("terraform/terraform.tfstate"),
            "--generate-config",
            file("agent.yaml"),
            "--generate-vars",
            file("secrets.yaml"))
        .expect(0);
    String generated = Io.read(file("agent.yaml"));
    assertThat(generated).doesNotContain("MARKER");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file("secrets.yaml"))))
        .isEqualTo("rw-------");
    Io.write(
        file("agent.yaml"),
        generated.replaceFirst(
            "(?ms)^provider:\n.*?\n\n", Matcher.quoteReplacement("provider: " + providers + "\n")));
    assertThat(converge("plan").awaitEnd()).as(generated).isEqualTo("No changes.\n");
    assertThat(converge("apply").expect(0)).isEqualTo("No changes.\n");
    return generated;
  }

  private void destroy() {
    Io.write(
        file("agent.yaml"),
        Io.read(file("agent.yaml")).replace("prevent_destroy: true", "prevent_destroy: false"));
    converge("destroy").expect(0);
  }

  private void moveOut() throws IOException {
    Files.delete(file("terraform/terraform.tfstate"));
    agent("export", "--tfstate", file("terraform/terraform.tfstate")).expect(0);
  }

  @Test
  void postgresqlWithKeysAnAliasAndModules() throws Exception {
    try (Postgres main = new Postgres();
        Postgres eu = new Postgres()) {
      Io.write(
          file("terraform/team/main.tf"),
          """
          variable "name" {}
          resource "postgresql_role" "owner" { name = "${var.name}_owner" }
          resource "postgresql_schema" "s" {
            count = 2
            name  = "${var.name}_${count.index}"
            owner = postgresql_role.owner.name
          }
          """);
      String settings =
          "host = \"127.0.0.1\"\nusername = \"admin\"\nsslmode = \"disable\"\npassword = \""
              + Postgres.PASSWORD
              + "\"\nport = ";
      applyWithTerraform(
          """
          provider "postgresql" {
            %s
          }
          provider "postgresql" {
            alias = "eu"
            %s
          }
          resource "postgresql_role" "app" {
            for_each         = { a = 1, "b.c" = 2, "no" = 3, "$${{ x }}" = 4 }
            name             = "app_${each.key}"
            login            = true
            password         = "MARKER-${each.value}"
            connection_limit = each.value
            search_path      = ["b", "a"]
          }
          resource "postgresql_role" "eu" {
            provider = postgresql.eu
            name     = "0644"
          }
          resource "postgresql_database" "d" {
            name  = "shop"
            owner = postgresql_role.app["a"].name
          }
          resource "postgresql_grant" "g" {
            database    = postgresql_database.d.name
            role        = postgresql_role.app["no"].name
            object_type = "database"
            privileges  = ["CONNECT"]
          }
          resource "terraform_data" "note" { input = { size = 1, tags = ["x"] } }
          module "team" {
            for_each = toset(["red", "blue"])
            source   = "./team"
            name     = each.key
          }
          """
              .formatted(settings + main.port, settings + eu.port));
      String yaml =
          "host: 127.0.0.1, username: admin, sslmode: disable, password: "
              + Postgres.PASSWORD
              + ", port: ";
      assertThat(
              moveIn(
                  "{postgresql: [{%s}, {alias: eu, %s}]}"
                      .formatted(yaml + main.port, yaml + eu.port)))
          .contains(
              "for_each:",
              "count: 2",
              "provider: postgresql.eu",
              "owner: ${{ postgresql_role.app[\"a\"].name }}",
              "database: ${{ postgresql_database.d.name }}",
              "team_red_owner")
          .doesNotContain(" id:");

      moveOut();
      Io.write(
          file("terraform/moved.tf"),
          Stream.of("red", "blue")
              .flatMap(
                  team ->
                      Stream.of("role.%sowner", "schema.%ss")
                          .map(
                              address ->
                                  "moved {\n from = postgresql_%s\n to = module.team[\"%s\"].postgresql_%s\n}\n"
                                      .formatted(
                                          address.formatted("team_" + team + "_"),
                                          team,
                                          address.formatted(""))))
              .collect(Collectors.joining()));
      assertThat(terraform.apply().expect(0).out()).contains("0 added, 0 changed, 0 destroyed");

      Io.write(
          file("other.yaml"), Io.read(file("agent.yaml")).replace("provider: postgresql.eu", ""));
      assertThat(
              new InJvm(
                      List.of(),
                      Map.of(),
                      "agent",
                      "import",
                      file("other.yaml"),
                      "--var-file",
                      file("secrets.yaml"),
                      "--tfstate",
                      file("terraform/terraform.tfstate"),
                      "--state",
                      file("other.db"),
                      "--providers",
                      Built.goMirror())
                  .expect(1))
          .contains("was made under provider postgresql.eu");

      destroy();
      for (Postgres server : List.of(main, eu)) {
        assertThat(server.sql("SELECT rolname FROM pg_roles WHERE rolname NOT LIKE 'pg_%'"))
            .containsExactly("admin");
      }
    }
  }

  @Test
  void kubernetesWithSecretsDeepInAValue() throws IOException {
    Kubernetes cluster = Kubernetes.shared();
    applyWithTerraform(
        """
        provider "kubernetes" { config_path = "%s" }
        variable "pin" {
          default   = "MARKER-pin"
          sensitive = true
        }
        locals { namespace = kubernetes_namespace_v1.n.metadata[0].name }
        resource "kubernetes_namespace_v1" "n" {
          metadata {
            name   = "migration"
            labels = { "app.kubernetes.io/part-of" = "shop" }
          }
        }
        resource "kubernetes_config_map_v1" "c" {
          count = 2
          metadata {
            generate_name = "c${count.index}-"
            namespace     = local.namespace
          }
          data = { "run.sh" = "echo $${{ kept }}\\n  true\\n", on = "true", mode = "0644", empty = "" }
        }
        resource "kubernetes_secret_v1" "s" {
          metadata {
            name      = "s"
            namespace = local.namespace
          }
          data = { password = var.pin, other = "MARKER-other" }
        }
        resource "kubernetes_service_v1" "s" {
          for_each = toset(["web", "api"])
          metadata {
            name      = each.key
            namespace = local.namespace
          }
          spec {
            selector = { app = each.key }
            port { port = 80 }
          }
        }
        resource "kubernetes_role_v1" "r" {
          metadata {
            name      = "r"
            namespace = local.namespace
          }
          rule {
            api_groups = [""]
            resources  = ["pods"]
            verbs      = ["get", "list"]
          }
        }
        resource "kubernetes_deployment_v1" "d" {
          wait_for_rollout = false
          metadata {
            name      = "d"
            namespace = local.namespace
          }
          spec {
            replicas = 0
            selector { match_labels = { app = "web" } }
            template {
              metadata { labels = { app = "web" } }
              spec {
                container {
                  name  = "web"
                  image = "app:1"
                  port { container_port = 80 }
                  env {
                    name  = "LEVEL"
                    value = "info"
                  }
                  env {
                    name  = "PIN"
                    value = var.pin
                  }
                  liveness_probe {
                    http_get {
                      port = 80
                      path = "/"
                    }
                  }
                  resources { limits = { cpu = "0.5" } }
                }
                volume {
                  name = "scratch"
                  empty_dir {}
                }
              }
            }
          }
        }
        resource "kubernetes_manifest" "m" {
          manifest = {
            apiVersion = "v1"
            kind       = "ConfigMap"
            metadata   = { name = "m", namespace = local.namespace }
            data       = { size = "1" }
          }
        }
        """
            .formatted(cluster.admin()));
    assertThat(moveIn("{kubernetes: {config_path: '%s'}}".formatted(cluster.admin())))
        .contains("info")
        .doesNotContain("uid", "resource_version");
    moveOut();
    terraform.plan().expect(0);

    Io.write(
        file("agent.yaml"),
        Io.read(file("agent.yaml")).replace("app:1", "app:2").replace("info", "debug"));
    assertThat(converge("plan").expect(2))
        .contains("image = \"app:1\" -> \"app:2\"", "\"debug\"", "Plan: 1 to update.")
        .doesNotContain("MARKER");
    destroy();
  }

  @Test
  void aGeneratedSecretIsReferredToAndTheOldBackendTakesTheStateBack() throws IOException {
    applyWithTerraform(
        """
        resource "random_password" "p" {
          length  = 20
          special = false
          lifecycle { create_before_destroy = true }
        }
        resource "random_pet" "p" {}
        resource "local_sensitive_file" "copy" {
          count    = 2
          filename = "%1$s/copy${count.index}"
          content  = random_password.p.result
        }
        resource "local_file" "f" {
          filename   = "%1$s/f"
          content    = random_pet.p.id
          depends_on = [local_sensitive_file.copy]
        }
        """
            .formatted(directory));

    assertThat(moveIn("{}"))
        .contains(
            "special: false",
            "content: ${{ random_password.p.result }}",
            "content: ${{ random_pet.p.id }}",
            "create_before_destroy: true")
        .doesNotContain("${{ var.", "permission: ${{");

    agent("export", "--tfstate", file("back.tfstate")).expect(0);
    terraform.run("state", "push", file("back.tfstate").toString()).expect(0);
    terraform.plan().expect(0);
  }

  @Test
  void eachKeyOfAnOpenTofuProviderKeepsItsOwnObjectsBothWays() throws Exception {
    try (Postgres eu = new Postgres();
        Postgres us = new Postgres()) {
      applyWith(
          "tofu",
          """
          terraform {
            required_providers { postgresql = { source = "registry.terraform.io/hashicorp/postgresql" } }
          }
          locals { ports = { eu = %d, us = %d } }
          provider "postgresql" {
            alias    = "region"
            for_each = local.ports
            host     = "127.0.0.1"
            port     = each.value
            username = "admin"
            password = "%s"
            sslmode  = "disable"
          }
          resource "postgresql_role" "app" {
            for_each         = { eu = 1, us = 2 }
            provider         = postgresql.region[each.key]
            name             = "app"
            connection_limit = each.value
          }
          """
              .formatted(eu.port, us.port, Postgres.PASSWORD));
      String settings =
          "{alias: 'region[\"%s\"]', port: %d, host: 127.0.0.1, username: admin, sslmode: disable,"
              + " password: "
              + Postgres.PASSWORD
              + "}";

      assertThat(
              moveIn(
                  "{postgresql: ["
                      + settings.formatted("eu", eu.port)
                      + ", "
                      + settings.formatted("us", us.port)
                      + "]}"))
          .contains("alias: region[\"eu\"]", "alias: region[\"us\"]");

      moveOut();
      terraform.plan().expect(0);
      assertThat(us.sql("SELECT rolconnlimit FROM pg_roles WHERE rolname = 'app'"))
          .containsExactly("2");
    }
  }

  @Test
  void aModuleThatWasUsedThreeTimesMovesIntoOneForEach() {
    Io.write(
        file("terraform/pet/main.tf"),
        "resource \"random_pet\" \"p\" {}\nresource \"random_id\" \"i\" { byte_length = 4 }");
    applyWithTerraform(
        """
        module "red" { source = "./pet" }
        module "blue" { source = "./pet" }
        module "team" {
          source   = "./pet"
          for_each = toset(["green"])
        }
        """);
    Io.write(file("secrets.yaml"), "{}");
    Io.write(
        file("agent.yaml"),
        """
        moved:
          - {from: module.red, to: '["red"]'}
          - {from: 'module.team["green"]', to: '["green"]'}
          - {from: module.blue.random_pet.p, to: 'random_pet.p["blue"]'}
          - {from: random_id.blue_i, to: 'random_id.i["blue"]'}
        resource:
          random_pet: {p: {for_each: [red, green, blue]}}
          random_id: {i: {for_each: [red, green, blue], byte_length: 4}}
        """);

    assertThat(
            agent("import", file("agent.yaml"), "--tfstate", file("terraform/terraform.tfstate"))
                .expect(0))
        .contains("6 of 6");

    assertThat(converge("plan").expect(0)).isEqualTo("No changes.\n");
  }
}
