package dev.loam.it.agent;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.bridge.PluginFinder;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.lifecycle.StoredState;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Json;
import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import dev.loam.it.world.Built;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import dev.loam.schema.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Unchanged provider binaries under the agent. */
class BridgeIT extends AgentFixture {
  private static final String HCL =
      """
      resource "random_integer" "seeded" {
        min  = 1
        max  = 1000000
        seed = "loam"
      }
      resource "random_password" "secret" { length = 16 }
      resource "time_offset" "later" {
        base_rfc3339 = "2030-01-31T12:00:00Z"
        offset_days  = 1
      }
      resource "tls_private_key" "key" { algorithm = "ED25519" }
      resource "tls_self_signed_cert" "cert" {
        private_key_pem       = tls_private_key.key.private_key_pem
        validity_period_hours = 24
        allowed_uses          = ["server_auth"]
        subject { common_name = "example.com" }
      }
      resource "null_resource" "hook" {
        count    = 2
        triggers = { on = random_integer.seeded.result }
      }
      resource "local_file" "note" {
        filename = "DIR/note.txt"
        content  = "${random_integer.seeded.result} ${time_offset.later.rfc3339}"
      }
      """;

  private static final String YAML =
      """
      resource:
        random_integer:
          seeded: {min: 1, max: 1000000, seed: loam}
        random_password:
          secret: {length: 16}
        time_offset:
          later: {base_rfc3339: 2030-01-31T12:00:00Z, offset_days: 1}
        tls_private_key:
          key: {algorithm: ED25519}
        tls_self_signed_cert:
          cert:
            private_key_pem: "${{ tls_private_key.key.private_key_pem }}"
            validity_period_hours: 24
            allowed_uses: [server_auth]
            subject: {common_name: example.com}
        null_resource:
          hook_0: {triggers: {on: "${{ random_integer.seeded.result }}"}}
          hook_1: {triggers: {on: "${{ random_integer.seeded.result }}"}}
        local_file:
          note: {filename: DIR/note.txt, content: "${{ random_integer.seeded.result }} ${{ time_offset.later.rfc3339 }}"}
      output:
        note: {value: "${{ local_file.note }}"}
        later: {value: "${{ time_offset.later }}"}
        password: {value: "${{ random_password.secret.result }}"}
      """;

  private Path where;

  @BeforeEach
  void useTheMirror() {
    where = Built.goMirror();
  }

  @Override
  protected InJvm agent(String command, Object... more) {
    return super.agent(command, "--providers", where, List.of(more));
  }

  private Value output(String name) {
    return Json.parse(onState("output", name, "--json").expect(0));
  }

  private static List<ProcessHandle> plugins(ProcessHandle parent) {
    return parent
        .children()
        .filter(child -> child.info().command().orElse("").contains("terraform-provider-"))
        .toList();
  }

  @Test
  void fiveProvidersGiveTerraformsResultsThroughTheirWholeLife() {
    providers = List.of();
    Terraform terraform =
        Terraform.withGoProviders(
            directory.resolve("terraform"), HCL.replace("DIR", directory.toString()));
    terraform.apply().expect(0);
    write(YAML);
    assertThat(agent("plan").expect(2))
        .contains("Plan: 8 to create.", "private_key_pem = (sensitive)");
    apply();
    assertThat(output("note")).isEqualTo(terraform.attributes("note"));
    assertThat(output("later")).isEqualTo(terraform.attributes("later"));
    agent("plan").expect(0);

    write(
        YAML.replace("seed: loam", "seed: other")
            .replace("offset_days: 1", "offset_days: 2")
            .replace("ED25519", "ECDSA")
            .replace("length: 16", "length: 20"));
    assertThat(agent("apply", "--auto-approve").expect(0))
        .contains(
            "time_offset.later: updated",
            "random_integer.seeded: replaced",
            "tls_self_signed_cert.cert: replaced",
            "null_resource.hook_0: replaced")
        .doesNotContain("PRIVATE KEY");
    assertThat(output("password").asString()).hasSize(20);
    Io.write(directory.resolve("note.txt"), "tampered");
    assertThat(apply()).contains("Applied: 1 recreate.");
    assertThat(Io.read(directory.resolve("note.txt"))).endsWith(" 2030-02-02T12:00:00Z");

    assertThat(agent("destroy").expect(0)).contains("8 deletes");
    assertThat(directory.resolve("note.txt")).doesNotExist();
    Waits.until(() -> assertThat(plugins(ProcessHandle.current())).isEmpty());
  }

  @Test
  void aWholeTerraformStateIsTakenOverWithNothingToChange() {
    providers = List.of();
    Terraform terraform =
        Terraform.withGoProviders(
            directory.resolve("terraform"), HCL.replace("DIR", directory.toString()));
    terraform.apply().expect(0);
    Path tfstate = directory.resolve("terraform/terraform.tfstate");
    write(YAML.replace("hook_1", "hook_one"));
    assertThat(agent("import", "--tfstate", tfstate).expect(1))
        .contains("The configuration lacks null_resource.hook[1]");

    write(YAML);
    agent("import", "--tfstate", tfstate).expect(0);
    assertThat(apply()).isEqualTo("No changes.\n");
    assertThat(output("password")).isEqualTo(terraform.attributes("secret").get("result"));
  }

  @Test
  void javaAndBridgedResourcesReferToEachOtherAndOldStateIsUpgraded() {
    write(
        """
        terraform: {required_providers: {random: {source: hashicorp/random, version: "~> 3.6"}}}
        resource:
          random_string: {old: {length: 4}}
          random_integer: {found: {min: 1, max: 9}}
          random_pet: {host: {keepers: {on: "${{ lab_thing.first.id }}"}}}
          lab_thing:
            first: {name: first, size: "${{ random_integer.found.result }}"}
            second: {name: second, note: "${{ random_pet.host.id }} ${{ random_string.old.result }}"}
        import: [{to: random_integer.found, id: "7,1,9"}]
        """);
    agent(
            "import",
            "--tfstate",
            Io.write(
                directory.resolve("old.tfstate"),
                """
                {"version": 4, "resources": [{"mode": "managed", "type": "random_string", "name": "old", "instances": [{"schema_version": 1, "attributes":
                  {"id": "abcd", "result": "abcd", "length": 4, "lower": true, "upper": true, "number": true, "special": true, "min_lower": 0, "min_upper": 0, "min_numeric": 0, "min_special": 0}}]}]}
                """))
        .expect(0);
    apply();
    assertThat(lab.only("first")).containsEntry("size", "7");
    assertThat(lab.only("second").get("note")).matches("\\w+-\\w+ abcd");

    write("terraform: {required_providers: {random: {version: '< 3'}}}\nresource: {}");
    assertThat(agent("plan").expect(1))
        .contains("agent.yaml:1: Nothing fits < 3.", "hashicorp/random 3.");
    write("resource:\n  tls_private_key:\n    k:\n      algorithm: ROT13");
    assertThat(agent("plan").expect(1))
        .contains("agent.yaml:4: tls_private_key.k: Invalid Attribute Value Match");
  }

  @Test
  void aProviderIsFoundAsABinaryInAPackedMirrorAndInAWorkingDirectory() throws IOException {
    Path binary = Built.goProvider("null");
    Path zip =
        directory.resolve(
            "packed/example.com/acme/null/terraform-provider-null_1.0.0_"
                + binary.getParent().getFileName()
                + ".zip");
    Io.directory(zip.getParent());
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
      out.setLevel(0);
      out.putNextEntry(new ZipEntry("terraform-provider-null_v1.0.0"));
      Files.copy(binary, out);
    }
    Terraform.withGoProviders(directory.resolve("work"), "resource \"null_resource\" \"a\" {}");
    write("resource: {null_resource: {a: {}}}");
    for (Path place :
        List.of(
            binary, directory.resolve("packed"), directory.resolve("work/.terraform/providers"))) {
      where = place;
      assertThat(agent("plan").expect(2)).contains("1 to create");
    }
    where =
        Io.write(
            directory.resolve("terraform-provider-null"),
            "#!/bin/sh\necho cannot find my library >&2\n");
    assertThat(where.toFile().setExecutable(true)).isTrue();
    assertThat(agent("plan").expect(1))
        .contains("ended before its handshake: cannot find my library");
  }

  @Test
  void aLegacySdkProviderManagesAServerOnLoopbackWithWriteOnlyValuesAndDataSources() {
    Kubernetes cluster = Kubernetes.shared();
    String namespace = cluster.newNamespace();
    String template =
        """
        provider: {kubernetes: {config_path: "%s"}}
        resource:
          kubernetes_config_map_v1:
            a: {metadata: {name: a, namespace: %s}, data: {uid: "${{ data.kubernetes_namespace_v1.it.metadata[0].uid }}", size: %s}}
          kubernetes_secret_v1:
            b: {metadata: [{name: b, namespace: %2$s}], data_wo: {pin: MARKER-pin}, data_wo_revision: 1}
        data: {kubernetes_namespace_v1: {it: {metadata: {name: %2$s}}}}
        """;
    var configMap = cluster.client().configMaps().inNamespace(namespace).withName("a");
    write(template.formatted(cluster.admin(), namespace, "1.10"));
    apply();
    assertThat(configMap.get().getData())
        .containsEntry("size", "1.10")
        .containsEntry(
            "uid", cluster.client().namespaces().withName(namespace).get().getMetadata().getUid());
    assertThat(cluster.client().secrets().inNamespace(namespace).withName("b").get().getData())
        .containsKey("pin");
    assertThat(Io.read(state)).contains("\"identity\":\"{").doesNotContain("MARKER");
    agent("plan").expect(0);

    configMap.edit(edited -> edited.edit().addToData("size", "9").build());
    assertThat(agent("plan").expect(2)).contains("~ \"size\" = \"9\" -> \"1.10\"");
    onState("forget", "kubernetes_config_map_v1.a").expect(0);
    agent("import", "kubernetes_config_map_v1.a", namespace + "/a").expect(0);
    assertThat(agent("apply").expect(1)).contains("It was imported");
    onState("approve", "kubernetes_config_map_v1.a").expect(0);
    assertThat(apply()).contains("Applied: 1 update.");
    agent("destroy").expect(0);
    assertThat(configMap.get()).isNull();
  }

  @Test
  void anOldIdentityIsUpgradedByItsPluginWhoseRefusalShowsNoSecret() {
    ProviderSource source = new PluginFinder().find(Built.goProvider("kubernetes")).get(0);
    Value settings = Value.fromJava(Map.of("config_path", Kubernetes.shared().admin()));
    String type = "kubernetes_config_map_v1";
    try (Lifecycle plugin = source.start(environment)) {
      plugin.configure(Configs.conform(source.schema().settings(), settings), new Call());
      Value identity =
          plugin.upgradeIdentity(new StoredState(type, 0, "{\"name\": \"a\"}"), new Call());
      assertThat(identity.get("name")).isEqualTo(Value.of("a"));
      assertThat(identity.entries()).containsKeys("kind", "namespace");
      assertThatThrownBy(
              () ->
                  plugin.upgradeIdentity(
                      new StoredState(type, 0, "{\"name\": []}"),
                      new Call().hiding(List.of("is required"))))
          .hasMessageContaining("string (sensitive)");
    }
  }

  @Test
  void ourOwnPluginSpeaksProtocolSixOverTcpAndATimeoutStillSavesItsState() {
    providers = List.of();
    where = Built.labMirror();
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    lab.set("after-checkpoint", Lab.Hook.BLOCK);
    things("a: {name: a, note: two steps, password: MARKER-one, lifecycle: {timeout: 5s}}");
    assertThat(agent("apply").expect(1)).contains("It was cancelled");
    lab.clear("after-checkpoint");
    things("a: {name: a, password: MARKER-two}");
    assertThat(apply()).contains("1 replace");
    assertThat(lab.only("a")).containsEntry("password", "MARKER-two");
  }

  @Test
  void aPluginIsRestartedWhenItDiesReplacedWhenItGrowsAndNeverLeftBehind() {
    write(
        "resource: {local_file: {a: {filename: DIR/f, content: right, lifecycle: {poll: 100ms}}}}");
    startStateFor("run");
    List<ProcessHandle> last;
    try (Run run =
        new Run(
                directory,
                Map.of("LOAM_PLUGIN_MEMORY_MIB", "1"),
                Built.LOAM,
                "agent",
                "run",
                config,
                "--providers",
                where,
                "--state",
                state)
            .awaitOutput("created")) {
      run.awaitOutput("has grown past 1 MiB");
      Waits.until(
          () -> {
            plugins(run.handle()).forEach(ProcessHandle::destroyForcibly);
            assertThat(run.all()).contains("has died");
          });
      Io.write(directory.resolve("f"), "wrong");
      Waits.until(() -> assertThat(directory.resolve("f")).hasContent("right"));
      // The plugin is replaced after each call, so the agent is frozen at a moment when it has one.
      Waits.until(
          () -> {
            run.signal("CONT");
            assertThat(plugins(run.handle())).isNotEmpty();
            run.signal("STOP");
            assertThat(plugins(run.handle())).isNotEmpty();
          });
      last = run.handle().descendants().toList();
    }
    Waits.until(
        () ->
            assertThat(last).isNotEmpty().allMatch(process -> process.info().command().isEmpty()));
  }

  @Test
  void aCreateThatFailsWithNoObjectIsRepeatedOnlyByApplyAndOnlyTwice() throws IOException {
    Path inTheWay = Io.write(directory.resolve("folder"), "a file");
    write(
        "resource: {local_file: {a: {filename: DIR/folder/a.txt, content: a, lifecycle: {retry: -1,"
            + " retry_delay: 1ms}}}}");
    providers = List.of();
    try (InJvm run = agent("run", "--poll=50ms")) {
      run.awaitOutput("its provider cannot say how far it got");
      assertThat(run.output()).containsOnlyOnce("creating...");
    }
    assertThat(agent("apply").expect(1)).containsOnlyOnce("creating...");
    assertThat(agent("apply").expect(1)).containsOnlyOnce("creating...");
    Files.delete(inTheWay);
    assertThat(agent("apply").expect(1))
        .contains("cannot say how far it got")
        .doesNotContain("creating...");
    onState("resolve", "local_file.a", "--not-created").expect(0);
    assertThat(apply()).contains("1 create");
  }

  @Test
  void passwordsAreToldApartAlthoughEachHasTheSameId() {
    String password =
        "resource: {random_password: {p: {length: %d, lifecycle: {create_before_destroy: true}}}}";
    write(password.formatted(10));
    apply();
    write(password.formatted(12));
    assertThat(apply()).contains("1 replace");
  }

  @Test
  void rotationsThatAllExpireAreMadeAgainOnceTheirProviderIsExempt() {
    String expired =
        "resource: {time_rotating: {"
            + IntStream.range(0, 7)
                .mapToObj(i -> "r" + i + ": {rfc3339: '2020-01-01T00:00:00Z', rotation_days: 1}")
                .collect(joining(", "))
            + "}}\n";
    write(expired + "provider: {time: {lifecycle: {replace_on_drift: true}}}");
    apply();
    assertThat(apply()).contains("7 recreates");
  }
}
