package dev.loam.it.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.value.Json;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import dev.loam.samples.rest.RestProvider;
import dev.loam.schema.Value;
import dev.loam.testing.Planned;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestIT {
  private static final String HOST =
      "{'hostname': 'foo', 'amazonec2Config': {'instanceType': 't2.xlarge', 'zone': 'b',"
          + " 'securityGroup': ['b', 'a']}, 'labels': {}}";
  private static final String SECRETS =
      "{'amazonec2Config': {'secretKey': 'hush-key'}, 'password': 'hush-word'}";

  private final HostApi api = new HostApi();
  @TempDir Path directory;

  @AfterEach
  void stop() {
    api.close();
  }

  private static Value json(String text) {
    return Json.parse(text.replace('\'', '"'));
  }

  private static Map<String, Object> host(Object data, Object... more) {
    Map<String, Object> arguments =
        new HashMap<>(
            Map.of(
                "path",
                "/hosts",
                "data",
                data instanceof String text ? json(text) : data,
                "sensitive_data",
                json(SECRETS).toString(),
                "replace_on",
                List.of("amazonec2Config.zone"),
                "secret_keys",
                List.of("amazonec2Config.secretKey")));
    for (int i = 0; i < more.length; i += 2) {
      arguments.put((String) more[i], more[i + 1]);
    }
    return arguments;
  }

  @Test
  void anIdKeyNeedNotBeAPlainWord() {
    try (Scenario scenario = Scenario.on(TestHost.IN_PROCESS, new RestProvider(), api.settings())) {
      TestResource it = scenario.resource("rest_object");
      it.apply(Map.of("path", "/hosts", "id_key", "$id", "data", Map.of("$id", "h 1")));
      it.expectPlan(
          Map.of("path", "/hosts", "id_key", "$id", "data", Map.of("$id", "h 2")), Planned.REPLACE);
    }
    assertThat(api.hosts).isEmpty();
  }

  @OnEveryHost
  void aHostDocumentHasALifecycle(TestHost host) {
    try (Scenario scenario = Scenarios.on(host, new RestProvider(), api.settings())) {
      TestResource it = scenario.resource("rest_object");
      assertThat(it.apply(host(HOST)).get("location")).isEqualTo(Value.of("/hosts/h%201"));
      assertThat(api.only().get("amazonec2Config").get("secretKey"))
          .isEqualTo(Value.of("hush-key"));

      api.edit("{\"state\": \"busy\", \"labels\": {\"theirs\": \"x\"}}");
      it.expectPlan(Planned.NOTHING);

      api.edit("{\"hostname\": null, \"amazonec2Config\": {\"instanceType\": \"t2.nano\"}}");
      it.expectPlan(Planned.UPDATE);
      it.apply();
      assertThat(api.lastWrite())
          .isEqualTo(
              "PATCH {\"amazonec2Config\":{\"instanceType\":\"t2.xlarge\"},\"hostname\":\"foo\"}");

      it.apply(host(HOST.replace("'instanceType': 't2.xlarge', ", "")));
      assertThat(api.lastWrite()).isEqualTo("PATCH {\"amazonec2Config\":{\"instanceType\":null}}");

      it.expectPlan(host(HOST.replace("'zone': 'b'", "'zone': 'c'")), Planned.REPLACE);
      assertThat(
              it.expectError(
                  host(
                      HOST.replace("'zone'", "'secretKey': 'oops', 'zone'"),
                      "sensitive_data",
                      "{}"),
                  "amazonec2Config.secretKey is secret"))
          .doesNotContain("hush");
    }
    assertThat(api.hosts).isEmpty();
  }

  @Test
  void textAndObjectsAreOneDocumentAndUpdatesCanGoWhole() {
    try (Scenario scenario = Scenario.on(TestHost.IN_PROCESS, new RestProvider(), api.settings())) {
      TestResource it = scenario.resource("rest_object");
      it.apply(
          host(
              Value.of("\uFEFF" + HOST.replace('\'', '"')),
              "sensitive_data",
              SECRETS.replace('\'', '"')));
      it.apply(host(HOST));
      it.apply(
          host(
              HOST.replace("'zone': 'b', ", ""),
              "sensitive_data",
              json(SECRETS.replace("'secretKey'", "'zone': 'b', 'secretKey'"))));
      assertThat(api.writes).hasSize(1);

      it.apply(host("{'public': true, 'amazonec2Config': {'zone': 'b'}}", "update_method", "put"));
      assertThat(api.lastWrite())
          .isEqualTo(
              "PUT {\"amazonec2Config\":{\"secretKey\":\"hush-key\",\"zone\":\"b\"},\"password\":\"hush-word\",\"public\":true}");
      it.apply(host("{'public': false, 'amazonec2Config': {'zone': 'b'}}"));

      it.expectError(
          host("{'password': 'x'}"), "data: password is secret; set it only in sensitive_data");
      it.expectError(host(Value.of("[1]")), "data: must be an object, or the JSON text of one");
      it.expectError(host(HOST, "path", "/hosts/.."), "path: must be a path");
      assertThat(
              it.expectError(
                  host(HOST.replace("foo", "forbidden"), "update_method", "put"),
                  "got HTTP 400 refused"))
          .doesNotContain("hush");
    }
  }

  @Test
  void plansShowTheChangedKeysAndAnImportIsNotReplaced() {
    String config =
        "provider \"rest\" { base_url = \"%s\" }\n".formatted(api.settings().get("base_url"))
            + """
            resource "rest_object" "a" {
              path           = "/hosts"
              data           = { hostname = "foo", amazonec2Config = { instanceType = "t2.xlarge", zone = "b", spot = null } }
              sensitive_data = jsonencode({ amazonec2Config = { secretKey = "hush-key" } })
              replace_on     = ["amazonec2Config.zone"]
            }
            """;
    try (Terraform terraform = Terraform.attached("tofu", directory, new RestProvider())) {
      terraform.configure(config).apply().expect(0);
      api.edit("{\"amazonec2Config\": {\"instanceType\": \"t2.nano\"}}");
      assertThat(terraform.plan().expect(2).all())
          .contains("~ instanceType = \"t2.nano\" -> \"t2.xlarge\"")
          .doesNotContain("hush", "rootSize", "\"foo\"");

      terraform.run("state", "rm", "rest_object.a").expect(0);
      terraform
          .configure(config + "import {\n to = rest_object.a\n id = \"/hosts/h%201\"\n}")
          .apply()
          .expect(0);
      assertThat(api.writes).hasSize(2).last().asString().startsWith("PATCH");
      terraform.plan().expect(0);
    }
    Path yaml = directory.resolve("agent.yaml");
    BiFunction<String, String, InJvm> agent =
        (command, type) ->
            new InJvm(
                InJvm.of(new RestProvider()),
                Map.of("REST_BASE_URL", api.settings().get("base_url").toString()),
                "agent",
                command,
                Io.write(
                    yaml,
                    "resource: {rest_object: {b: {path: /hosts, data: {hostname: bar, config: {type: %s}}}}}"
                        .formatted(type)),
                "--state",
                directory.resolve("state.db"));
    agent.apply("apply", "small").expect(0);
    assertThat(agent.apply("plan", "large").expect(2))
        .contains("~ \"type\" = \"small\" -> \"large\"")
        .doesNotContain("bar");
  }

  @Test
  void whatKubernetesLeavesOutOrAddsIsNoDrift() {
    Kubernetes cluster = Kubernetes.shared();
    String namespace = cluster.newNamespace();
    io.fabric8.kubernetes.client.Config admin = cluster.client().getConfiguration();
    Map<String, Object> settings =
        Map.of(
            "base_url",
            admin.getMasterUrl(),
            "token",
            admin.getAutoOAuthToken(),
            "ca_certificate",
            Io.read(Path.of(admin.getCaCertFile())));
    Function<String, Map<String, Object>> service =
        spec ->
            Map.of(
                "path",
                "/api/v1/namespaces/" + namespace + "/services",
                "id_key",
                "metadata.name",
                "data",
                json("{'metadata': {'name': 'web'}, 'spec': {'clusterIP': 'None', " + spec + "}}"));
    Supplier<Run> selector =
        () ->
            cluster.kubectl(
                "get",
                "service",
                "web",
                "-n",
                namespace,
                "-o=jsonpath={.spec.selector} {.spec.ports[*].protocol}");
    try (Scenario scenario = Scenario.on(TestHost.IN_PROCESS, new RestProvider(), settings)) {
      TestResource it = scenario.resource("rest_object");
      it.apply(
          service.apply(
              "'ports': [{'port': 80}], 'publishNotReadyAddresses': false, 'selector': {'app': 'a',"
                  + " 'tier': 'b'}"));
      cluster
          .kubectl(
              "patch",
              "service",
              "web",
              "-n",
              namespace,
              "--type=merge",
              "-p={\"spec\":{\"selector\":{\"app\":\"other\"}}}")
          .expect(0);
      it.expectPlan(Planned.UPDATE);
      it.apply(service.apply("'ports': [{'port': 80}], 'selector': {'app': 'a'}"));
      Map<String, Object> renamed = new HashMap<>(service.apply("'ports': [{'port': 80}]"));
      renamed.put("data", json("{'metadata': {'name': 'other'}}"));
      it.expectPlan(renamed, Planned.REPLACE);
      assertThat(selector.get().expect(0).out()).isEqualTo("{\"app\":\"a\"} TCP");
    }
    assertThat(selector.get().expect(1).all()).contains("NotFound");
  }

  @Test
  void theExportOfEachInputIsWhatTheServerReceivedWithoutItsSecrets() {
    String data = json(HOST).toString();
    try (Terraform terraform = Terraform.attached("terraform", directory, new RestProvider())) {
      terraform
          .configure(
              """
              provider "rest" { base_url = "%s" }
              resource "rest_object" "a" {
                path           = "/hosts"
                data           = jsonencode(%s)
                sensitive_data = jsonencode({ amazonec2Config = { secretKey = "hush-key" } })
              }
              """
                  .formatted(api.settings().get("base_url"), data))
          .run("plan", "-out=saved")
          .expect(0);
      Io.write(
          directory.resolve("plan.json"), terraform.run("show", "-json", "saved").expect(0).out());
      terraform.run("apply", "saved").expect(0);
    }
    Io.write(
        directory.resolve("agent.yaml"),
        "resource: {rest_object: {a: {path: /hosts, data: %s, sensitive_data: {amazonec2Config: {secretKey: hush-key}}}}}"
            .formatted(data));
    Io.write(
        directory.resolve("object.yaml"),
        """
        apiVersion: rest.loam.dev/v1alpha1
        kind: Object
        metadata: {name: a}
        spec: {forProvider: {path: /hosts, data: %s, sensitiveDataSecretRef: {name: a, key: a}}}
        """
            .formatted(data));
    Value received =
        Json.parse(
            api.lastWrite().substring("POST ".length()).replace("\"secretKey\":\"hush-key\",", ""));
    assertThat(api.lastWrite()).contains("hush-key");
    for (String input : List.of("plan.json", "agent.yaml", "object.yaml")) {
      Value asset =
          Json.parse(
                  new InJvm(
                          InJvm.of(new RestProvider()),
                          Map.of(),
                          "export",
                          directory.resolve(input))
                      .expect(0))
              .elements()
              .get(0);
      assertThat(asset.get("resource").get("data")).as(input).isEqualTo(received);
      assertThat(asset.get("asset_type")).isEqualTo(Value.of("rest/hosts"));
      assertThat(asset.get("loam").get("sensitive").toJava())
          .isEqualTo(List.of("response", "sensitive_data"));
    }
  }
}
