package dev.loam.it.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.bridge.PluginFinder;
import dev.loam.engine.value.Json;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Built;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Postgres;
import dev.loam.it.world.Terraform;
import dev.loam.k8s.kind.Fields;
import dev.loam.schema.Schema;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real provider does under the controller what it does under Terraform. */
class ControllerDifferentialIT {
  private static final String GROUP = "postgresql.differential.test";

  @TempDir Path directory;

  private final Kubernetes cluster = Kubernetes.shared();
  private final String namespace = cluster.newNamespace();
  private final List<Object> kinds =
      List.of(
          "--providers",
          Built.goProvider("postgresql"),
          "--group-suffix=differential.test",
          "--kinds=Role,Database,DefaultPrivileges");

  private void apply(String kind, String spec) {
    cluster
        .apply(
            "{apiVersion: %s/v1alpha1, kind: %s, metadata: {name: it}, spec: %s}"
                .formatted(GROUP, kind, spec),
            "-n",
            namespace)
        .expect(0);
  }

  private void expectSameRole(Terraform terraform, String hcl, String fields) {
    terraform.configure(hcl).apply().expect(0);
    apply(
        "Role",
        "{providerConfigRef: {kind: ProviderConfig, name: it}, forProvider: {name: sideag, "
            + fields
            + "}, initProvider: {statementTimeout: 1000}}");
    Schema schema =
        new PluginFinder()
            .find(Built.goProvider("postgresql"))
            .get(0)
            .schema()
            .resource("postgresql_role")
            .schema();
    String expected =
        Json.print(Fields.toFields(schema, terraform.attributes("r"))).replace("sidetf", "sideag");
    Waits.until(
        () ->
            assertThat(
                    Json.print(
                        Json.parse(
                                cluster
                                    .kubectl(
                                        "get", "roles." + GROUP, "it", "-n", namespace, "-o=json")
                                    .expect(0)
                                    .out())
                            .get("status")
                            .get("atProvider")))
                .isEqualTo(expected));
  }

  @Test
  void aRoleIsTheSameAfterEachStepBesideARefusedCrdAndOneWithAnotherPlural() throws Exception {
    String crds =
        new InJvm(
                List.of(),
                Map.of(),
                "k8s",
                "crds",
                kinds,
                "--plural=DefaultPrivileges=defaultprivilegeses")
            .expect(0);
    cluster.apply(crds).expect(0);
    cluster
        .kubectl(
            "annotate", "crd", "databases." + GROUP, "--overwrite", "loam.dev/source=someone-else")
        .expect(0);

    try (Postgres server = new Postgres();
        InJvm controller =
            new InJvm(
                List.of(), Map.of(), cluster.controllerFor(namespace), kinds, "--poll=500ms")) {
      cluster
          .kubectl(
              "create",
              "secret",
              "generic",
              "admin",
              "--from-literal=password=" + Postgres.PASSWORD,
              "-n",
              namespace)
          .expect(0);
      apply(
          "ProviderConfig",
          "{settings: {host: 127.0.0.1, port: %d, username: admin, sslmode: disable, passwordSecretRef: {name: admin, key: password}}}"
              .formatted(server.port));
      String hcl =
          """
          provider "postgresql" {
            host     = "127.0.0.1"
            port     = %d
            username = "admin"
            password = "%s"
            sslmode  = "disable"
          }
          resource "postgresql_role" "r" {
            name              = "sidetf"
            login             = true
            connection_limit  = LIMIT
            statement_timeout = 1000
            lifecycle { ignore_changes = [statement_timeout] }
          }
          """
              .formatted(server.port, Postgres.PASSWORD);
      Terraform terraform = Terraform.withGoProviders(directory, hcl.replace("LIMIT", "5"));
      expectSameRole(terraform, hcl.replace("LIMIT", "5"), "login: true, connectionLimit: 5");
      for (String role : List.of("sidetf", "sideag")) {
        server.sql(
            "ALTER ROLE "
                + role
                + " NOLOGIN; ALTER ROLE "
                + role
                + " SET statement_timeout = 7000");
      }
      expectSameRole(terraform, hcl.replace("LIMIT", "6"), "login: true, connectionLimit: 6");

      terraform.run("destroy", "-auto-approve").expect(0);
      cluster.kubectl("delete", "roles." + GROUP, "it", "-n", namespace).expect(0);
      assertThat(server.sql("SELECT rolname FROM pg_roles WHERE rolname LIKE 'side%'"))
          .as(controller::output)
          .isEmpty();
      assertThat(cluster.kubectl("get", "crds", "-o=name").expect(0).out())
          .contains("defaultprivilegeses." + GROUP)
          .doesNotContain("defaultprivileges." + GROUP);
    }
  }
}
