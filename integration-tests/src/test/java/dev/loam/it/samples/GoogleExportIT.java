package dev.loam.it.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Context;
import dev.loam.api.Provider;
import dev.loam.api.Resource;
import dev.loam.api.State;
import dev.loam.bridge.PluginFinder;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.value.Json;
import dev.loam.fixtures.AdHoc;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import dev.loam.schema.Value;
import dev.loam.testing.Programs;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Google's provider gives only its schema here. It is never configured. */
class GoogleExportIT {
  private static final String CLUSTER =
      "//container.googleapis.com/projects/web/locations/us-east1/clusters/main";

  @TempDir Path directory;

  private static InJvm export(Object... arguments) {
    return new InJvm(
        List.of(),
        Map.of(),
        "export",
        "--providers",
        Built.goProvider("google"),
        List.of(arguments));
  }

  private Object denials(Path input) {
    Path assets =
        Io.write(
            directory.resolve("assets.json"),
            export(input, "--ancestor", "projects/web").expect(0));
    assertThat(Json.parse(Io.read(assets)).elements()).hasSize(2);
    return Json.parse(
            new Run(
                    directory,
                    Map.of(),
                    Programs.require("opa"),
                    "eval",
                    "--format=raw",
                    "--input",
                    assets,
                    "--data",
                    Path.of("src/test/resources/gke.rego").toAbsolutePath(),
                    "data.gke.deny")
                .expect(0)
                .out())
        .toJava();
  }

  /**
   * Writes an input with legacy ABAC as its first value, and private nodes and upgrades as its
   * second.
   */
  private void judge(BiFunction<Boolean, Boolean, Path> input) {
    Path file = input.apply(true, false);
    assertThat(denials(file))
        .isEqualTo(
            List.of(
                CLUSTER + " has public nodes",
                CLUSTER + " uses legacy ABAC",
                CLUSTER + "/nodePools/work is not upgraded"));
    assertThat(check(file).expect(2))
        .contains(
            "no-legacy-abac denies its create",
            "private-nodes denies",
            "upgraded denies",
            "3 failures");
    assertThat(denials(input.apply(false, true))).isEqualTo(List.of());
    check(file).expect(0);
  }

  /** Judges the same with Loam's own rules. A plan needs no provider for that. */
  private InJvm check(Path input) {
    Path policy =
        Io.write(
            directory.resolve("policy.yaml"),
            """
            rules:
              - name: no-legacy-abac
                types: [google_container_cluster]
                require: "!after.?enable_legacy_abac.orValue(false)"
              - name: private-nodes
                types: [google_container_cluster]
                require: after.private_cluster_config.exists(c, c.enable_private_nodes == true)
              - name: upgraded
                types: [google_container_node_pool]
                require: after.management[0].auto_upgrade
            """);
    List<Object> providers =
        input.endsWith("plan.json")
            ? List.of()
            : List.of("--providers", Built.goProvider("google"));
    if (input.endsWith("agent.yaml")) {
      Path misspelt =
          Io.write(
              directory.resolve("misspelt.yaml"),
              Io.read(policy).replace("c.enable_private_nodes", "c.enable_private_node"));
      assertThat(
              new InJvm(
                      List.of(),
                      Map.of(),
                      "policy",
                      "check",
                      input,
                      "--policy",
                      misspelt,
                      providers)
                  .expect(1))
          .contains("Did you mean enable_private_nodes?");
    }
    return new InJvm(List.of(), Map.of(), "policy", "check", input, "--policy", policy, providers);
  }

  /** Lets Terraform plan under Google's schemas with no client at all. */
  static final class OnlyPlanned implements Resource<Value, Value> {
    @Override
    public Value create(Value spec, Context context) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Optional<State<Value, Value>> read(State<Value, Value> last, Context context) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void delete(State<Value, Value> last, Context context) {
      throw new UnsupportedOperationException();
    }
  }

  @Test
  void aPolicyJudgesATerraformPlan() {
    ProviderSource google = new PluginFinder().find(Built.goProvider("google")).get(0);
    Provider standIn =
        new AdHoc(
            "google",
            registry ->
                List.of("container_cluster", "container_node_pool")
                    .forEach(
                        type ->
                            registry
                                .resource(type, OnlyPlanned.class, OnlyPlanned::new)
                                .schema(google.schema().resource("google_" + type).schema())));
    try (Terraform terraform = Terraform.attached("terraform", directory, standIn)) {
      judge(
          (abac, safe) -> {
            terraform
                .configure(
                    """
                    resource "google_container_cluster" "main" {
                      name               = "main"
                      location           = "us-east1"
                      enable_legacy_abac = %s
                      private_cluster_config { enable_private_nodes = %s }
                    }
                    resource "google_container_node_pool" "work" {
                      name     = "work"
                      cluster  = google_container_cluster.main.name
                      location = google_container_cluster.main.location
                      management { auto_upgrade = %2$s }
                    }
                    """
                        .formatted(abac, safe))
                .run("plan", "-out=saved")
                .expect(0);
            return Io.write(
                directory.resolve("plan.json"),
                terraform.run("show", "-json", "saved").expect(0).out());
          });
    }
  }

  @Test
  void aPolicyJudgesAnAgentsConfiguration() {
    judge(
        (abac, safe) ->
            Io.write(
                directory.resolve("agent.yaml"),
                """
                provider: {google: {region: us-east1}}
                resource:
                  google_container_cluster:
                    main: {name: main, enable_legacy_abac: %s, private_cluster_config: {enable_private_nodes: %s}}
                  google_container_node_pool:
                    work: {name: work, cluster: "${{ google_container_cluster.main.name }}", management: {auto_upgrade: %2$s}}
                """
                    .formatted(abac, safe)));
  }

  @Test
  void aPolicyJudgesManifests() {
    judge(
        (abac, safe) ->
            Io.write(
                directory.resolve("objects.yaml"),
                """
                apiVersion: google.loam.dev/v1alpha1
                kind: ContainerCluster
                metadata: {name: main, namespace: team}
                spec:
                  forProvider: {name: main, location: us-east1, enableLegacyAbac: %s, privateClusterConfig: [{enablePrivateNodes: %s}]}
                ---
                apiVersion: google.loam.dev/v1alpha1
                kind: ContainerNodePool
                metadata: {name: work, namespace: team}
                spec:
                  forProvider: {name: work, cluster: projects/web/locations/us-east1/clusters/main, management: [{autoUpgrade: %2$s}]}
                """
                    .formatted(abac, safe)));
  }

  @Test
  void theBuiltInShapesFitTheProviderAndOneThatDoesNotFailsTheCheck() {
    assertThat(export("--check-shapes").expect(0)).contains("All 7 shapes fit");
    Path shapes =
        Io.write(
            directory.resolve("shapes.yaml"),
            """
            google_compute_firewall:
              asset_type: compute.googleapis.com/Firewall
              name: //compute.googleapis.com/projects/{project}/global/firewalls/{name}
              api: compute.v1
              moves:
                allow: permitted
                block: denied
                log_config: {set: {enabled: true}}
              no_place: [deletion_policy, enable_logging, priority]
            """);
    assertThat(
            export("--check-shapes", "--shapes", shapes)
                .expect(2)
                .replace("google_compute_firewall: ", "")
                .lines())
        .containsExactlyInAnyOrder(
            "the move of allow is stale: the API has no permitted that fits it",
            "the move of block is stale: the provider has no such attribute",
            "the move of log_config is stale: the API has no enabled to set",
            "priority is stale in no_place: the API has it now",
            "deny has no place in the API");
  }
}
