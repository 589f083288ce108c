package dev.loam.it.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Asset;
import dev.loam.api.Provider;
import dev.loam.engine.value.Json;
import dev.loam.fixtures.AdHoc;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.NoOpResource;
import dev.loam.fixtures.lab.LabProvider;
import dev.loam.it.world.Built;
import dev.loam.it.world.Terraform;
import dev.loam.samples.rest.RestProvider;
import dev.loam.schema.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportIT {
  @TempDir Path directory;

  private InJvm export(String name, String text, Object... more) {
    return new InJvm(
        InJvm.of(new RestProvider(), new LabProvider()),
        Map.of(),
        "export",
        Io.write(directory.resolve(name), text),
        List.of(more));
  }

  private static Value asset(InJvm export, String address) {
    String printed = export.expect(0);
    return Json.parse(printed.substring(printed.indexOf("[\n"))).elements().stream()
        .filter(asset -> asset.get("loam").get("address").equals(Value.of(address)))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void unknownsAreMarkedAndSecretsRemovedWhereverTheyCameFrom() {
    String config =
        """
        variable: {token: {sensitive: true, default: hush-variable}}
        resource:
          lab_thing:
            a: {name: a, secret: hush-secret, password: hush-password, note: "a ${{ var.token }}"}
          rest_object:
            known: {path: /hosts, data: {name: "${{ lab_thing.a.name }}", token: "${{ var.token }}"}}
            later: {path: /hosts, data: {size: 2, owner: "${{ lab_thing.a.id }}"}}
        """;
    String printed = export("agent.yaml", config, "--ancestor=projects/web").expect(0);
    assertThat(printed)
        .doesNotContain("hush")
        .isEqualTo(export("again.yaml", config, "--ancestor=projects/web").expect(0));
    assertThat(asset(export("agent.yaml", config, "--ancestor=projects/web"), "rest_object.known"))
        .isEqualTo(
            Json.parse(
                """
                {"name": "//rest/rest_object.known", "asset_type": "rest/hosts", "ancestors": ["projects/web"],
                 "resource": {"parent": "projects/web", "data": {"name": "a"}},
                 "loam": {"address": "rest_object.known", "type": "rest_object", "shape": "api", "unknown": [], "sensitive": ["data.token", "response"]}}\
                """));
    Value later = asset(export("agent.yaml", config), "rest_object.later");
    assertThat(later.get("loam").get("shape")).isEqualTo(Value.of("schema"));
    assertThat(later.get("loam").get("unknown").toJava())
        .isEqualTo(List.of("data.owner", "id", "location"));
    assertThat(later.get("resource").get("data").get("data"))
        .isEqualTo(Json.parse("{\"size\": 2, \"owner\": \"(known after apply)\"}"));
  }

  record Bucket(String name) {}

  static final class Buckets extends NoOpResource<Bucket> {}

  @Test
  void anAuthorsNameAndAncestorsComeFirst() {
    Provider cloud =
        new AdHoc(
            "cloud",
            registry ->
                registry
                    .resource("bucket", Buckets.class, Buckets::new)
                    .export(
                        spec ->
                            Asset.of(Map.of())
                                .withName("//storage/" + spec.name())
                                .withAncestors(List.of("projects/web"))));
    Value asset =
        asset(
            new InJvm(
                InJvm.of(cloud),
                Map.of(),
                "export",
                Io.write(
                    directory.resolve("agent.yaml"), "resource: {cloud_bucket: {a: {name: logs}}}"),
                "--ancestor=folders/7"),
            "cloud_bucket.a");
    assertThat(asset.get("name")).isEqualTo(Value.of("//storage/logs"));
    assertThat(asset.get("ancestors").toJava()).isEqualTo(List.of("projects/web", "folders/7"));
  }

  @Test
  void aRealPlanIsReadWithModulesInstancesAndTerraformsOwnMarks() {
    Io.write(
        directory.resolve("child/main.tf"),
        "resource \"terraform_data\" \"b\" {\n"
            + " input = { open = 1, closed = sensitive(\"hush\"), later = timestamp() }\n"
            + "}");
    Terraform terraform =
        Terraform.withGoProviders(
            directory, "module \"m\" {\n source = \"./child\"\n for_each = toset([\"x.y\"])\n}");
    terraform.run("plan", "-out=saved").expect(0);
    InJvm export = export("plan.json", terraform.run("show", "-json", "saved").expect(0).out());
    assertThat(
            asset(export, "module.m[\"x.y\"].terraform_data.b")
                .get("resource")
                .get("data")
                .get("input"))
        .isEqualTo(Json.parse("{\"open\": 1, \"later\": \"(known after apply)\"}"));
    assertThat(export.output())
        .contains("No provider that was given has terraform_data")
        .doesNotContain("hush");
    assertThat(new InJvm(List.of(), Map.of(), "export", directory.resolve("saved")).expect(1))
        .contains("it is a saved plan");
  }

  @Test
  void aGoogleTypeWithNoShapeIsReportedAndFollowsItsSchema() {
    Object google = "--providers=" + Built.goProvider("google");
    InJvm export =
        export(
            "topic.yaml",
            """
            apiVersion: v1
            kind: Secret
            metadata: {name: other}
            stringData: {key: hush}
            ---
            apiVersion: google.loam.dev/v1alpha1
            kind: PubsubTopic
            metadata: {name: web, namespace: team}
            spec:
              forProvider: {name: web, labels: {costCentre: a}, schemaSettings: [{schema: s}]}
              references: [{to: kmsKeyName, from: {kind: KmsCryptoKey, name: main, field: id}}]
            """,
            google);
    Value topic = asset(export, "team/google_pubsub_topic.web");
    Value data = topic.get("resource").get("data");
    assertThat(export.output()).contains("Warning: google_pubsub_topic has no shape");
    assertThat(topic.get("ancestors").toJava()).isEqualTo(List.of("namespaces/team"));
    assertThat(topic.get("asset_type")).isEqualTo(Value.of("google/google_pubsub_topic"));
    assertThat(data.get("schema_settings").elements().get(0).get("schema"))
        .isEqualTo(Value.of("s"));
    assertThat(data.get("labels").toJava()).isEqualTo(Map.of("costCentre", "a"));
    assertThat(topic.get("loam").get("unknown").elements())
        .contains(Value.of("kms_key_name"), Value.of("id"));
  }

  @Test
  void aMistakeFailsTheWholeExportAndNamesItsPlace() {
    String object =
        "apiVersion: rest.loam.dev/v1alpha1\n"
            + "kind: Object\n"
            + "metadata: {name: a}\n"
            + "spec: {forProvider: {path: /a}}\n";
    assertThat(export("objects.yaml", object + "---\n" + object.replace("path", "paht")).expect(1))
        .contains("objects.yaml:6", "Did you mean path?")
        .doesNotContain("asset_type");
    assertThat(export("objects.yaml", object.replace("rest.", "other.")).expect(1))
        .contains("Unknown provider other");
    assertThat(
            export(
                    "objects.yaml",
                    object.replace("path: /a", "path: /a, secretKeys: [pin], data: {pin: hush}"))
                .expect(1))
        .contains("pin is secret")
        .doesNotContain("hush");
    assertThat(
            new InJvm(
                    List.of(),
                    Map.of(),
                    "export",
                    Io.write(directory.resolve("agent.yaml"), "resource: {a_b: {c: {}}}"))
                .expect(1))
        .contains("--providers PATH");
    assertThat(export("state.json", "{\"format_version\": \"1.0\", \"values\": {}}").expect(1))
        .contains("it is a state, not a plan");
  }
}
