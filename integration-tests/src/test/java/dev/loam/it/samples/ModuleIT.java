package dev.loam.it.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Json;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Built;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Run;
import dev.loam.samples.module.ModuleProvider;
import dev.loam.schema.Value;
import dev.loam.testing.Programs;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ModuleIT {
  private static final String NOTE =
      """
      variable "file" {}
      variable "text" {}
      resource "local_file" "note" {
        filename = var.file
        content  = var.text
      }
      resource "terraform_data" "once" {}
      output "once" { value = terraform_data.once.id }
      """;

  @TempDir Path directory;

  private Map<String, Object> settings(String program) {
    Path cli =
        Io.write(
            directory.resolve("cli.tfrc"),
            "provider_installation {\n filesystem_mirror { path = \"%s\" }\n}\n"
                .formatted(Built.goMirror()));
    return Map.of(
        "program",
        Programs.require(program),
        "work_directory",
        directory.resolve("work"),
        "environment",
        Map.of("TF_CLI_CONFIG_FILE", cli));
  }

  private Map<String, Object> note(String module, String text) {
    return Map.of(
        "module", module, "vars", Map.of("file", directory.resolve("note.txt"), "text", text));
  }

  private void loseTheDisk() {
    new Run(directory, Map.of(), "rm", "-rf", "work").expect(0);
  }

  @ParameterizedTest
  @EnumSource(names = {"TERRAFORM", "AGENT"})
  void aModuleIsRepairedUpdatedAndDestroyedFromItsStoredStateAlone(TestHost host) {
    Path file = directory.resolve("note.txt");
    try (Scenario scenario = Scenario.on(host, new ModuleProvider(), settings("terraform"))) {
      TestResource it = scenario.resource("module_workspace");
      Value outputs = it.apply(note(NOTE, "${first}")).get("outputs");
      assertThat(file).hasContent("${first}");

      loseTheDisk();
      Io.write(file, "tampered");
      assertThat(it.apply().get("outputs")).isEqualTo(outputs);
      assertThat(file).hasContent("${first}");

      assertThat(it.apply(note(NOTE, "second")).get("outputs")).isEqualTo(outputs);
      assertThat(file).hasContent("second");
      loseTheDisk();
    }
    assertThat(file).doesNotExist();
    assertThat(directory.resolve("work")).isEmptyDirectory();
  }

  @Test
  void aNewerStateOnDiskWinsAsAfterACrash() {
    try (Scenario scenario =
        Scenario.on(TestHost.IN_PROCESS, new ModuleProvider(), settings("terraform"))) {
      TestResource it = scenario.resource("module_workspace");
      String once = it.apply(note(NOTE, "a")).get("outputs").get("once").asString();
      Path copy =
          Path.of(
              new Run(
                      directory,
                      Map.of(),
                      "find",
                      directory,
                      "-name",
                      "terraform.tfstate",
                      "-maxdepth",
                      3)
                  .expect(0)
                  .out()
                  .strip());
      Io.write(
          copy, Io.read(copy).replace(once, "never-stored").replaceFirst("\"serial\": ", "$0" + 9));
      assertThat(it.apply().get("outputs").get("once").asString()).isEqualTo("never-stored");
    }
  }

  @Test
  void whatAFailedApplyMadeIsNotLost() {
    String failing =
        NOTE
            + "resource \"terraform_data\" \"bad\" {\n"
            + " depends_on = [local_file.note]\n"
            + " provisioner \"local-exec\" { command = \"exit 7\" }\n"
            + "}";
    try (Scenario scenario =
        Scenario.on(TestHost.IN_PROCESS, new ModuleProvider(), settings("terraform"))) {
      TestResource it = scenario.resource("module_workspace");
      it.expectError(Map.of("module", "resource {"), "The module's init failed");
      it.expectError(
          Map.of("module", "variable \"a\" {}", "sensitive_vars", Map.of("a", "hush")),
          "declare that variable with sensitive = true");
      assertThat(directory.resolve("work")).isEmptyDirectory();
      it.expectError(note(failing, "half"), "The module's apply failed");
      assertThat(directory.resolve("note.txt")).exists();
      loseTheDisk();
    }
    assertThat(directory.resolve("note.txt")).doesNotExist();
  }

  @Test
  void whatAnInterruptedFirstApplyMadeUnderABackendIsNotLost() {
    Path begun = directory.resolve("begun");
    String module =
        NOTE
            + """
            terraform {
              backend "local" { path = "%s" }
            }
            resource "terraform_data" "slow" {
              depends_on = [local_file.note]
              provisioner "local-exec" { command = "touch '%s' && exec sleep 120" }
            }
            """
                .formatted(directory.resolve("remote.tfstate"), begun);
    try (Lifecycle modules = InJvm.of(new ModuleProvider()).get(0).start(Map.of())) {
      modules.configure(
          Configs.conform(modules.schema().settings(), Value.fromJava(settings("terraform"))),
          new Call());
      ResourceType type = modules.schema().resource("module_workspace");
      Value config = Configs.conform(type.schema(), Value.fromJava(note(module, "half")));
      Instance planned = modules.plan(type.absent(), config, new Call()).planned();
      Cancellation stop = new Cancellation();
      var applying =
          CompletableFuture.supplyAsync(
              () ->
                  modules.apply(
                      new ApplyRequest(
                          type.absent(),
                          planned,
                          config,
                          UUID.randomUUID().toString(),
                          (made, complete) -> {}),
                      new Call(stop)));
      Waits.until(() -> assertThat(begun).exists());
      stop.cancel();
      Applied applied = applying.join();
      assertThat(applied.failure()).isPresent();
      assertThat(applied.instance().exists()).isTrue();
      assertThat(directory.resolve("note.txt")).exists();

      modules.apply(
          new ApplyRequest(
              applied.instance(),
              type.absent(),
              type.absent().state(),
              "key",
              (made, complete) -> {}),
          new Call());
    }
    assertThat(directory.resolve("note.txt")).doesNotExist();
  }

  @Test
  void stateFollowsTheModuleIntoABackendAndAnotherBackendIsRefused() {
    Path source = directory.resolve("source");
    String module =
        "resource \"terraform_data\" \"once\" {}\n"
            + "output \"once\" { value = terraform_data.once.id }\n";
    UnaryOperator<String> backed =
        name ->
            module
                + "terraform {\n backend \"local\" { path = \"%s\" }\n}"
                    .formatted(directory.resolve(name));
    try (Scenario scenario =
        Scenario.on(TestHost.IN_PROCESS, new ModuleProvider(), settings("tofu"))) {
      TestResource it = scenario.resource("module_workspace");
      Io.write(source.resolve("main.tf"), module);
      Value once = it.apply(Map.of("directory", source)).get("outputs").get("once");
      assertThat(source.toFile().list()).containsExactly("main.tf");

      Io.write(source.resolve("main.tf"), backed.apply("remote.tfstate"));
      assertThat(it.apply().get("outputs").get("once")).isEqualTo(once);
      assertThat(Io.read(directory.resolve("remote.tfstate"))).contains(once.asString());

      it.expectError(Map.of("module", backed.apply("typo.tfstate")), "would make everything again");
      it.expectError(Map.of("module", module), "would make everything again");
      scenario
          .resource("module_workspace")
          .expectError(
              Map.of("module", backed.apply("remote.tfstate").replace("once", "other")),
              "already holds a state");
      assertThat(Io.read(directory.resolve("remote.tfstate"))).contains(once.asString());

      assertThat(
              new InJvm(
                      InJvm.of(new ModuleProvider()),
                      Map.of(),
                      "agent",
                      "apply",
                      "--state",
                      directory.resolve("state.db"),
                      Io.write(
                          directory.resolve("agent.json"),
                          Value.fromJava(
                                  Map.of(
                                      "provider",
                                      Map.of("module", settings("tofu")),
                                      "resource",
                                      Map.of(
                                          "module_workspace",
                                          Map.of(
                                              "a",
                                              Map.of(
                                                  "module",
                                                  backed.apply("remote.tfstate"),
                                                  "adopt_state",
                                                  true)))))
                              .toString()))
                  .expect(0))
          .contains("1 create");
      assertThat(Io.read(directory.resolve("remote.tfstate"))).contains(once.asString());

      // The stored variables no longer fit the edited files.
      Io.write(source.resolve("more.tf"), "variable \"added\" {}");
      assertThat(
              it.apply(Map.of("directory", source, "vars", Map.of("added", 1)))
                  .get("outputs")
                  .get("once"))
          .isEqualTo(once);
    }
    assertThat(Io.read(directory.resolve("remote.tfstate"))).doesNotContain("terraform_data");
  }

  @Test
  void onKubernetesOutputsKeepTheirTypesAndTheSensitiveOneIsOnlyInTheConnectionSecret() {
    Kubernetes cluster = Kubernetes.shared();
    String namespace = cluster.newNamespace();
    Map<String, Object> given = settings("terraform");
    try (InJvm controller =
        new InJvm(
            InJvm.of(new ModuleProvider()),
            Map.of(),
            cluster.controllerFor(namespace),
            "--poll=1s")) {
      Waits.until(
          () ->
              cluster
                  .apply(
                      """
                      apiVersion: module.loam.dev/v1alpha1
                      kind: ProviderConfig
                      metadata: {name: main}
                      spec: {settings: {workDirectory: "%s", environment: %s}}
                      ---
                      apiVersion: module.loam.dev/v1alpha1
                      kind: Workspace
                      metadata: {name: it}
                      spec:
                        providerConfigRef: {kind: ProviderConfig, name: main}
                        writeConnectionSecretToRef: {name: connection}
                        forProvider:
                          vars: {file: "%s", text: here}
                          module: |
                      %s
                      """
                          .formatted(
                              given.get("work_directory"),
                              Value.fromJava(given.get("environment")),
                              directory.resolve("note.txt"),
                              (NOTE
                                      + """
                                      resource "random_integer" "seven" {
                                        min = 7
                                        max = 7
                                      }
                                      output "string" { value = "bar" }
                                      output "number" { value = 1.9 }
                                      output "bool" { value = false }
                                      output "object" { value = random_integer.seven }
                                      output "tuple" { value = ["a", 1, true] }
                                      output "secret" {
                                        value     = upper("hush-output")
                                        sensitive = true
                                      }
                                      """)
                                  .indent(6)),
                      "-n",
                      namespace)
                  .expect(0));
      cluster
          .kubectl(
              "wait", "workspace/it", "-n", namespace, "--for=condition=Ready", "--timeout=90s")
          .expect(0);
      String object =
          cluster.kubectl("get", "workspace/it", "-n", namespace, "-o=json").expect(0).out();
      Map<String, Value> outputs =
          new HashMap<>(
              Json.parse(object).get("status").get("atProvider").get("outputs").entries());
      outputs.remove("once");
      assertThat(Value.object(outputs))
          .isEqualTo(
              Json.parse(
                  """
                  {"string": "bar", "number": 1.9, "bool": false, "object": {"id": "7", "min": 7, "max": 7, "result": 7}, "tuple": ["a", 1, true]}\
                  """));
      assertThat(
              Base64.getDecoder()
                  .decode(
                      cluster
                          .client()
                          .secrets()
                          .inNamespace(namespace)
                          .withName("connection")
                          .get()
                          .getData()
                          .get("sensitiveOutputs.secret")))
          .asString()
          .isEqualTo("HUSH-OUTPUT");

      Io.write(directory.resolve("note.txt"), "tampered");
      Waits.until(() -> assertThat(directory.resolve("note.txt")).hasContent("here"));
      cluster
          .kubectl(
              "delete",
              "workspace/it",
              "providerconfigs.module.loam.dev/main",
              "-n",
              namespace,
              "--timeout=90s")
          .expect(0);
      assertThat(directory.resolve("note.txt")).doesNotExist();
      assertThat(
              object
                  + controller.output()
                  + cluster.kubectl("get", "events", "-n", namespace, "-o=yaml").expect(0).out())
          .doesNotContain("HUSH-OUTPUT");
    }
  }
}
