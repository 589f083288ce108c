package dev.loam.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.value.Json;
import dev.loam.launcher.Invocation;
import dev.loam.schema.Value;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** Exports plans with no provider at hand. In their JSON, ' stands for ". */
class ExportCommandTest {
  @TempDir Path directory;
  private final StringWriter warnings = new StringWriter();

  private static Value json(String text) {
    return Json.parse(text.replace('\'', '"'));
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text.replace('\'', '"'));
  }

  private Value export(String plan, String... options) throws IOException {
    StringWriter out = new StringWriter();
    ExportCommand command =
        new ExportCommand(
            new Invocation(
                "loam",
                List::of,
                Map.of(),
                new PrintWriter(out),
                new PrintWriter(warnings),
                new Cancellation()));
    CommandLine.populateCommand(
        command,
        Stream.concat(
                Stream.of(
                    file("plan.json", plan).toString(),
                    "--ancestor=projects/web",
                    "--ancestor=folders/7"),
                Stream.of(options))
            .toArray(String[]::new));
    command.call();
    return Json.parse(out.toString());
  }

  private static String plan(String type, String change, String expressions) {
    String resource = "'mode': 'managed', 'type': '" + type + "', 'name': 'it'";
    return """
    {'format_version': '1.2', 'resource_changes': [{'address': '%s.it', %s, 'change': {'actions': ['create'], %s}}],
     'configuration': {'provider_config': {'google': {'expressions': {'zone': {'constant_value': 'us-east1-b'}}}},
       'root_module': {'resources': [{%2$s, 'provider_config_key': 'google', 'expressions': {%s}}]}}}
    """
        .formatted(type, resource, change, expressions);
  }

  @Test
  void aProvidersProjectComesFromItsVariableAndOneThatCannotBeKnownIsWarnedOf() throws IOException {
    String plan =
        plan("google_compute_network", "'after': {'name': 'n'}", "")
            .replace(
                "'zone': {'constant_value': 'us-east1-b'}",
                "'project': {'references': ['var.project']}")
            .replace(
                "'configuration'", "'variables': {'project': {'value': 'shop'}}, 'configuration'");

    assertThat(export(plan).toString()).contains("projects/shop/").doesNotContain("projects/web");
    assertThat(warnings.toString()).isEmpty();
    assertThat(export(plan.replace("var.project", "local.project")).toString())
        .contains("projects/web/");
    assertThat(warnings.toString()).contains("project of provider google is not known");
  }

  private Value asset(String type, String after, String... options) throws IOException {
    return export(plan(type, "'after': " + after, ""), options).elements().get(0);
  }

  private Value data(String type, String after, String... options) throws IOException {
    return asset(type, after, options).get("resource").get("data");
  }

  @Test
  void aNodePoolIsAnInventoryAsset() throws IOException {
    assertThat(
            asset(
                "google_container_node_pool",
                """
                {'name': 'work', 'cluster': 'main', 'max_pods_per_node': 32, 'name_prefix': 'w', 'autoscaling': [], 'version': '',
                 'node_config': [{'oauth_scopes': ['storage-ro'], 'taint': [{'key': 'a', 'effect': 'NO_SCHEDULE'}], 'labels': {'my_key': 'x'},
                   'guest_accelerator': [{'count': 1, 'type': 'l4'}], 'resource_manager_tags': {'tags': 't'},
                   'kubelet_config': [{'insecure_kubelet_readonly_port_enabled': 'FALSE'}]}]}
                """))
        .isEqualTo(
            json(
                """
                {'name': '//container.googleapis.com/projects/web/locations/us-east1-b/clusters/main/nodePools/work',
                 'asset_type': 'container.googleapis.com/NodePool', 'ancestors': ['projects/web', 'folders/7'],
                 'resource': {'version': 'v1', 'discovery_name': 'NodePool',
                   'discovery_document_uri': 'https://www.googleapis.com/discovery/v1/apis/container/v1/rest',
                   'parent': '//cloudresourcemanager.googleapis.com/projects/web',
                   'data': {'name': 'work', 'cluster': 'projects/web/global/clusters/main', 'location': 'us-east1-b',
                     'maxPodsConstraint': {'maxPodsPerNode': 32},
                     'config': {'oauthScopes': ['https://www.googleapis.com/auth/devstorage.read_only'],
                       'taints': [{'key': 'a', 'effect': 'NO_SCHEDULE'}], 'labels': {'my_key': 'x'},
                       'accelerators': [{'acceleratorCount': 1, 'acceleratorType': 'l4'}], 'resourceManagerTags': {'tags': {'tags': 't'}},
                       'kubeletConfig': {'insecureKubeletReadonlyPortEnabled': false}}}},
                 'loam': {'address': 'google_container_node_pool.it', 'type': 'google_container_node_pool', 'shape': 'api',
                   'unknown': [], 'sensitive': [], 'unplaced': ['name_prefix']}}
                """));
    assertThat(warnings.toString()).isEmpty();
  }

  @Test
  void aClusterGathersItsArgumentsWhereTheApiHasThem() throws IOException {
    assertThat(
            data(
                "google_container_cluster",
                """
                {'name': 'main', 'project': 'own', 'subnetwork': 'nodes', 'datapath_provider': 'ADVANCED_DATAPATH', 'networking_mode': 'VPC_NATIVE',
                 'master_authorized_networks_config': [null], 'ip_allocation_policy': [{'stack_type': 'IPV4'}],
                 'maintenance_policy': [{'maintenance_exclusion': [{'exclusion_name': 'sale', 'start_time': 's'}]}],
                 'node_pool': [{'name': 'a', 'management': [{'auto_repair': false}], 'node_config': [{'spot': true}]}]}
                """))
        .isEqualTo(
            json(
                """
                {'name': 'main', 'location': 'us-east1-b', 'network': 'projects/own/global/networks/default',
                 'subnetwork': 'projects/own/regions/us-east1/subnetworks/nodes', 'networkConfig': {'datapathProvider': 'ADVANCED_DATAPATH'},
                 'legacyAbac': {'enabled': false}, 'shieldedNodes': {'enabled': true}, 'masterAuthorizedNetworksConfig': {'enabled': true},
                 'ipAllocationPolicy': {'stackType': 'IPV4', 'useIpAliases': true},
                 'maintenancePolicy': {'window': {'maintenanceExclusions': {'sale': {'startTime': 's'}}}},
                 'nodePools': [{'name': 'a', 'management': {'autoRepair': false, 'autoUpgrade': true}, 'config': {'spot': true}}]}
                """));
  }

  @Test
  void anInstancesDisksAreOneListWithTheBootDiskFirst() throws IOException {
    assertThat(
            data(
                "google_compute_instance",
                """
                {'name': 'vm', 'machine_type': 'e2-small', 'tags': ['web'], 'metadata': {'a': 'b'}, 'metadata_startup_script': 'true',
                 'attached_disk': [{'source': 'https://www.googleapis.com/compute/v1/projects/p/regions/r/disks/d'}],
                 'boot_disk': [{'initialize_params': [{'size': 20, 'image': 'cos'}]}],
                 'network_interface': [{'network': 'global/networks/n', 'subnetwork': 's', 'subnetwork_project': 'host', 'access_config': [{}]}]}
                """))
        .isEqualTo(
            json(
                """
                {'name': 'vm', 'zone': 'us-east1-b', 'machineType': 'projects/web/zones/us-east1-b/machineTypes/e2-small', 'tags': {'items': ['web']},
                 'metadata': {'items': [{'key': 'a', 'value': 'b'}, {'key': 'startup-script', 'value': 'true'}]},
                 'canIpForward': false, 'deletionProtection': false, 'scheduling': {'automaticRestart': true},
                 'disks': [{'boot': true, 'autoDelete': true, 'mode': 'READ_WRITE', 'initializeParams': {'diskSizeGb': '20', 'sourceImage': 'cos'}},
                   {'mode': 'READ_WRITE', 'source': 'projects/p/regions/r/disks/d'}],
                 'networkInterfaces': [{'network': 'projects/web/global/networks/n', 'subnetwork': 'projects/host/regions/us-east1/subnetworks/s',
                   'accessConfigs': [{'type': 'ONE_TO_ONE_NAT'}]}]}
                """));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          storage_bucket | 'lifecycle_rule': [{'condition': [{'age': 0, 'with_state': 'LIVE'}]}] | //storage.googleapis.com/a | lifecycle | {'rule': [{'condition': {'age': 0, 'isLive': true}}]}
          compute_network | 'routing_mode': 'GLOBAL' | //compute.googleapis.com/projects/web/global/networks/a | routingConfig | {'routingMode': 'GLOBAL'}
          compute_firewall | 'allow': [{'protocol': 'tcp', 'ports': ['22']}] | //compute.googleapis.com/projects/web/global/firewalls/a | allowed | [{'IPProtocol': 'tcp', 'ports': ['22']}]
          compute_firewall | 'log_config': [{'metadata': 'ALL'}] | //compute.googleapis.com/projects/web/global/firewalls/a | logConfig | {'enable': true, 'metadata': 'ALL'}
          sql_database_instance | 'region': null | //cloudsql.googleapis.com/projects/web/instances/a | region | 'us-east1'
          """)
  void otherTypesGoByTheSameRules(
      String type, String argument, String name, String field, String value) throws IOException {
    Value asset = asset("google_" + type, "{'name': 'a', " + argument + "}");
    assertThat(asset.get("name").asString()).isEqualTo(name);
    assertThat(asset.get("resource").get("data").get(field)).isEqualTo(json(value));
  }

  @Test
  void whatIsUnknownOrSecretIsLeftOutAndGetsNoDefault() throws IOException {
    Value asset =
        export(
                plan(
                    "google_container_cluster",
                    """
                    'after': {'name': 'hush', 'network': 'hush', 'node_pool': [{'name': 'a'}], 'enable_shielded_nodes': false},
                    'after_unknown': {'project': true, 'enable_legacy_abac': true, 'location': true, 'node_pool': [{'version': true}]},
                    'after_sensitive': {'name': true, 'network': true}
                    """,
                    "'enable_legacy_abac': {'references': ['a.b']}, 'project': {'references':"
                        + " ['a.b']}"))
            .elements()
            .get(0);
    assertThat(asset.get("resource").get("data"))
        .isEqualTo(
            json(
                "{'location': 'us-east1-b', 'nodePools': [{'name': 'a'}], 'shieldedNodes':"
                    + " {'enabled': false}}"));
    assertThat(asset.get("loam").get("unknown"))
        .isEqualTo(json("['legacyAbac.enabled', 'nodePools[0].version']"));
    assertThat(asset.toString()).doesNotContain("hush", "projects/web");
    assertThat(asset.get("name").asString())
        .matches(".*/projects/(placeholder-\\w{8})/locations/us-east1-b/clusters/\\1");
  }

  @Test
  void aNewArgumentIsReportedUntilANewerDescriptionHasItToo() throws IOException {
    String network = "{'name': 'a', 'warp_drive': [{'top_speed': 9}]}";
    assertThat(asset("google_compute_network", network).get("loam").get("unplaced"))
        .isEqualTo(json("['warp_drive']"));
    assertThat(warnings.toString())
        .contains("warp_drive of google_compute_network has no place in compute.v1");
    file(
        "compute.v1.json",
        """
        {'name': 'compute', 'version': 'v1', 'schemas': {'Instance': {}, 'Firewall': {},
          'Network': {'type': 'object', 'properties': {'warpDrive': {'$ref': 'Drive'}}},
          'Drive': {'type': 'object', 'properties': {'topSpeed': {'type': 'string', 'format': 'int64'}}}}}
        """);
    assertThat(data("google_compute_network", network, "--discovery=" + directory))
        .isEqualTo(json("{'warpDrive': {'topSpeed': '9'}}"));
  }

  @Test
  void threeLinesGiveAnotherTypeItsShape() throws IOException {
    String topic = "{'name': 'a', 'kms_key_name': 'k'}";
    assertThat(asset("google_pubsub_topic", topic).get("loam").get("shape"))
        .isEqualTo(Value.of("schema"));
    assertThat(warnings.toString()).contains("google_pubsub_topic has no shape");
    String shape =
        """
        google_pubsub_topic:
          asset_type: pubsub.googleapis.com/Topic
          name: //pubsub.googleapis.com/projects/{project}/topics/{name}
          api: pubsub.v1
        """;
    String shapes = "--shapes=" + file("shapes.yaml", shape);
    String discovery =
        "--discovery="
            + file(
                "api.json",
                "{'name': 'pubsub', 'version': 'v1', 'schemas': {'Topic': {'type': 'object',"
                    + " 'properties': {'kmsKeyName': {'type': 'string'}}}}}");
    assertThat(data("google_pubsub_topic", topic, shapes, discovery))
        .isEqualTo(json("{'kmsKeyName': 'k'}"));
    assertThatThrownBy(() -> data("google_pubsub_topic", topic, shapes))
        .hasMessageContainingAll("shapes.yaml", "pubsub.v1 with --discovery");
    file("shapes.yaml", shape + "  move: {}");
    assertThatThrownBy(() -> data("google_pubsub_topic", topic, shapes, discovery))
        .hasMessageContaining("Did you mean moves?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                                                          | it is empty
          {}                                                          | it is empty
          {'format_version': '1.2', 'resource_changes': [             | not valid JSON at line 1
          hello                                                       | it has no plan
          {'a': 1}                                                    | it is not a plan
          {'format_version': '1.2'}                                   | not a whole plan
          {'resource_changes': 'none'}                                | malformed
          {'resource_changes': [{'address': 'a.b'}]}                  | resource_changes[0] needs
          {'planned_values': {'root_module': {'resources': [{}]}}}    | no list of resource_changes
          {'@level': 'info', '@message': 'Terraform 1.15.5'}          | the log of a plan
          {'resource_changes': [{'address': 'a.b', 'mode': 'managed', 'type': 'a', 'change': {'actions': ['create']}}]} | no object in change.after
          """)
  void whatIsNoWholePlanIsRefused(String plan, String error) {
    assertThatThrownBy(() -> export(plan)).hasMessageContainingAll("plan.json", error);
  }
}
