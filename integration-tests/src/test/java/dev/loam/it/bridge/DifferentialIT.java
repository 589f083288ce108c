package dev.loam.it.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Postgres;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real providers do under the agent what they do under Terraform: create, plan again, change,
 * ignore, drift, replace, import and remove.
 */
class DifferentialIT {
  @TempDir Path directory;

  @Test
  void aLegacyProviderThatStoresAHashOfAnIgnoredArgument() {
    Twins twins =
        new Twins(
            directory,
            Built.legacyMirror(),
            "{tls: {}}",
            "id",
            "private_key_pem",
            "public_key_pem",
            "public_key_openssh",
            "public_key_fingerprint_md5",
            "cert_pem",
            "validity_start_time",
            "validity_end_time");
    String config =
        """
        resource:
          tls_private_key:
            k: {algorithm: ECDSA}
          tls_self_signed_cert:
            c:
              key_algorithm: ECDSA
              private_key_pem: "${{ tls_private_key.k.private_key_pem }}"
              validity_period_hours: %d
              allowed_uses: [server_auth]
              subject: {common_name: %s}
              lifecycle: {ignore_changes: %s}
        """;
    assertThat(twins.apply(config.formatted(100, "a", "[private_key_pem]"))).hasSize(2);
    assertThat(twins.apply()).isEmpty();
    assertThat(twins.apply(config.formatted(100, "b", "['subject[0].common_name']"))).isEmpty();
    assertThat(twins.apply(config.formatted(200, "b", "all"))).isEmpty();
    assertThat(twins.apply(config.formatted(200, "b", "[private_key_pem]")))
        .containsExactly("replace tls_self_signed_cert.c");
    assertThat(twins.removeAll()).hasSize(2);
  }

  @Test
  void providersThatNeedNoServer() {
    Twins twins =
        new Twins(
            directory,
            Built.goMirror(),
            "{tls: {}, time: {}, random: {}, archive: {}, external: {}}",
            "tls_private_key.id",
            "private_key_openssh",
            "private_key_pem",
            "private_key_pem_pkcs8",
            "public_key_pem",
            "public_key_openssh",
            "public_key_fingerprint_md5",
            "public_key_fingerprint_sha256",
            "terraform_data.id",
            "random_password.result",
            "bcrypt_hash");
    String config =
        """
        data:
          external:
            echo: {program: [cat], query: {word: %s}}
        resource:
          random_integer:
            n: {min: 1, max: %d, seed: loam}
          random_password:
            p: {length: %d, keepers: {mine: a, theirs: %s}, lifecycle: {ignore_changes: ['keepers["theirs"]']}}
          time_offset:
            t: {base_rfc3339: '2030-01-31T12:00:00Z', offset_days: %3$d, triggers: {}}
          tls_private_key:
            k: {algorithm: ECDSA, ecdsa_curve: P256}
          archive_file:
            z: {type: zip, output_path: DIR/SIDE.zip, source: [{filename: b, content: "${{ data.external.echo.result.word }}"}, {filename: a, content: a}]}
          terraform_data:
            d: {input: {at: "${{ time_offset.t.rfc3339 }}"}, triggers_replace: ["${{ random_integer.n.result }}"]}
        """;
    assertThat(twins.apply(config.formatted("one", 1000, 10, "a"))).hasSize(6);
    assertThat(twins.apply()).isEmpty();
    assertThat(twins.apply(config.formatted("one", 1000, 10, "b"))).isEmpty();
    assertThat(twins.apply(config.formatted("one", 1000, 12, "b")))
        .containsExactly(
            "replace random_password.p", "update terraform_data.d", "update time_offset.t");
    assertThat(twins.apply(config.formatted("two", 9000, 12, "b")))
        .contains("replace archive_file.z", "replace random_integer.n", "replace terraform_data.d");
    twins.drift(side -> assertThat(directory.resolve(side + ".zip").toFile().delete()).isTrue());
    twins.reimport(Map.of("time_offset.t", "id: '2030-01-31T12:00:00Z,0,0,12,0,0,0'"));
    assertThat(twins.removeAll()).hasSize(6);
  }

  @Test
  void postgresql() throws Exception {
    try (Postgres server = new Postgres()) {
      Twins twins =
          new Twins(
              directory,
              Built.goMirror(),
              "{postgresql: {host: 127.0.0.1, port: %d, username: admin, password: %s, sslmode: disable}}"
                  .formatted(server.port, Postgres.PASSWORD));
      String config =
          """
          resource:
            postgresql_role:
              r: {name: SIDE_app, login: true, connection_limit: %d, search_path: [b, a], statement_timeout: %d, lifecycle: {ignore_changes: [statement_timeout]}}
            postgresql_database:
              d: {name: SIDE, owner: "${{ postgresql_role.r.name }}"}
            postgresql_schema:
              s: {name: %s, database: "${{ postgresql_database.d.name }}"}
            postgresql_grant:
              g: {database: "${{ postgresql_database.d.name }}", role: "${{ postgresql_role.r.name }}", schema: "${{ postgresql_schema.s.name }}", object_type: schema, privileges: [USAGE, CREATE]}
          """;
      assertThat(twins.apply(config.formatted(5, 1000, "one"))).hasSize(4);
      assertThat(twins.apply()).isEmpty();
      assertThat(twins.apply(config.formatted(6, 1000, "one")))
          .containsExactly("update postgresql_role.r");
      assertThat(twins.apply(config.formatted(6, 2000, "one"))).isEmpty();
      assertThat(
              twins.drift(side -> Io.io(() -> server.sql("ALTER ROLE " + side + "_app NOLOGIN"))))
          .containsExactly("update postgresql_role.r");
      assertThat(twins.apply(config.formatted(6, 2000, "two")))
          .containsExactly("replace postgresql_grant.g", "update postgresql_schema.s");
      twins.reimport(
          Map.of("postgresql_database.d", "id: SIDE", "postgresql_schema.s", "id: SIDE.two"));
      assertThat(twins.removeAll()).hasSize(4);
      assertThat(server.sql("SELECT rolname FROM pg_roles WHERE rolname LIKE 'side%'")).isEmpty();
    }
  }

  @Test
  void kubernetes() {
    Kubernetes cluster = Kubernetes.shared();
    Twins twins =
        new Twins(
            directory,
            Built.goMirror(),
            "{kubernetes: {config_path: '%s'}}".formatted(cluster.admin()),
            "uid",
            "resource_version",
            "cluster_ip",
            "cluster_ips");
    String namespace = "\"${{ kubernetes_namespace_v1.n.metadata[0].name }}\"";
    String config =
        """
        resource:
          kubernetes_namespace_v1:
            n: {metadata: {name: SIDE, annotations: {mine: a}}, lifecycle: {ignore_changes: ['metadata[0].annotations["theirs"]']}}
          kubernetes_config_map_v1:
            c: {metadata: {name: c, namespace: NS}, data: {size: '%d'}}
          kubernetes_secret_v1:
            s: {metadata: {name: s, namespace: NS}, type: %s, data: {username: u, password: p}}
          kubernetes_service_v1:
            s: {metadata: {name: s, namespace: NS}, spec: {selector: {app: a}, port: [{name: b, port: 80}, {name: a, port: 81}]}}
          kubernetes_deployment_v1:
            d:
              metadata: {name: d, namespace: NS}
              wait_for_rollout: false
              lifecycle: {ignore_changes: ['spec[0].replicas']}
              spec:
                replicas: %d
                selector: {match_labels: {app: a}}
                template:
                  metadata: {labels: {app: a}}
                  spec: {container: [{name: a, image: 'app:%1$d', env: [{name: A, value: b}], resources: {limits: {cpu: '0.5'}}}]}
          kubernetes_manifest:
            m: {manifest: {apiVersion: v1, kind: ConfigMap, metadata: {name: m, namespace: SIDE}, data: {size: '%1$d'}}, depends_on: [kubernetes_namespace_v1.n]}
        """
            .replace("NS", namespace);
    assertThat(twins.apply(config.formatted(1, "Opaque", 0))).hasSize(6);
    assertThat(twins.apply()).isEmpty();
    assertThat(twins.apply(config.formatted(2, "Opaque", 0)))
        .containsExactly(
            "update kubernetes_config_map_v1.c",
            "update kubernetes_deployment_v1.d",
            "update kubernetes_manifest.m");
    assertThat(twins.apply(config.formatted(2, "kubernetes.io/basic-auth", 3)))
        .containsExactly("replace kubernetes_secret_v1.s");
    assertThat(
            twins.drift(
                side -> {
                  cluster.kubectl("annotate", "namespace", side, "theirs=x").expect(0);
                  cluster
                      .kubectl(
                          "patch", "configmap", "c", "-n", side, "-p={\"data\":{\"size\":\"9\"}}")
                      .expect(0);
                  cluster.kubectl("delete", "configmap", "m", "-n", side).expect(0);
                }))
        .containsExactly("create kubernetes_manifest.m", "update kubernetes_config_map_v1.c");
    twins.reimport(
        Map.of(
            "kubernetes_config_map_v1.c",
            "identity: {api_version: v1, kind: ConfigMap, namespace: SIDE, name: c}",
            "kubernetes_service_v1.s",
            "id: SIDE/s"));
    assertThat(twins.removeAll()).hasSize(6);
  }
}
