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
import dev.loam.it.world.Terraform;
import dev.loam.samples.module.ModuleProvider;
import dev.loam.schema.Value;
import dev.loam.testing.Planned;
import dev.loam.testing.Programs;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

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

      it.expectError(Map.of("module", backed.apply("typo.tfstate")), "would be created again");
      it.expectError(Map.of("module", module), "would be created again");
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

  private InJvm agent(String command, Map<String, ?> workspace) {
    return new InJvm(
        InJvm.of(new ModuleProvider()),
        Map.of(),
        "agent",
        command,
        "--state",
        directory.resolve("state.db"),
        Io.write(
            directory.resolve("agent.json"),
            Value.fromJava(
                    Map.of(
                        "provider",
                        Map.of("module", settings("terraform")),
                        "resource",
                        Map.of("module_workspace", Map.of("a", workspace))))
                .toString()));
  }

  @ParameterizedTest
  @EnumSource(names = {"TERRAFORM", "AGENT"})
  void whatAFailedFirstApplyImportedIsNotDestroyed(TestHost host) {
    Path destroyed = directory.resolve("destroyed");
    UnaryOperator<String> module =
        command ->
            """
            import {
              to = terraform_data.old
              id = "precious"
            }
            resource "terraform_data" "old" {
              provisioner "local-exec" {
                when    = destroy
                command = "touch '%s'"
              }
            }
            resource "terraform_data" "next" {
              depends_on = [terraform_data.old]
              provisioner "local-exec" { command = "%s" }
            }
            """
                .formatted(destroyed, command);
    try (Scenario scenario = Scenario.on(host, new ModuleProvider(), settings("terraform"))) {
      TestResource it = scenario.resource("module_workspace");
      it.expectError(Map.of("module", module.apply("treu")), "apply failed");
      it.apply(Map.of("module", module.apply("true")));
      assertThat(destroyed).doesNotExist();
    }
    assertThat(destroyed).exists();
  }

  @Test
  void aFileThatGoesMissingFromTheDirectoryDestroysNothingUnattended() throws IOException {
    Path source = directory.resolve("source");
    Path note = directory.resolve("note.txt");
    Io.write(
        source.resolve("main.tf"),
        "terraform {\n required_providers {\n local = { source = \"hashicorp/local\" }\n }\n}");
    Path lost =
        Io.write(
            source.resolve("note.tf"),
            "resource \"local_file\" \"note\" {\n filename = \"%s\"\n content = \"a\"\n}"
                .formatted(note));
    agent("apply", Map.of("directory", source)).expect(0);
    Files.delete(lost);
    assertThat(agent("apply", Map.of("directory", source)).awaitEnd())
        .contains("held", "destroys local_file.note");
    assertThat(note).exists();
  }

  @Test
  void aModuleWhoseDataSourceFailsIsStillDestroyed() throws IOException {
    Path subject = Io.write(directory.resolve("subject"), "a");
    String data = "data \"local_file\" \"it\" { filename = \"%s\" }\n".formatted(subject);
    try (Scenario scenario =
        Scenario.on(TestHost.AGENT, new ModuleProvider(), settings("terraform"))) {
      scenario.resource("module_workspace").apply(Map.of("module", data));
      scenario.resource("module_workspace").apply(note(data + NOTE, "a"));
      Files.delete(subject);
    }
    assertThat(directory.resolve("note.txt")).doesNotExist();
    assertThat(directory.resolve("work")).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"terraform", "tofu"})
  void anEphemeralVariableReachesTheApply(String program) {
    Path seen = directory.resolve("seen");
    String module =
        """
        variable "plain" {}
        variable "token" { ephemeral = true }
        resource "terraform_data" "it" {
          provisioner "local-exec" { command = "echo ${var.plain} ${var.token} >'%s'" }
        }
        """
            .formatted(seen);
    try (Scenario scenario = Scenario.on(TestHost.AGENT, new ModuleProvider(), settings(program))) {
      scenario
          .resource("module_workspace")
          .apply(
              Map.of(
                  "module",
                  module,
                  "vars",
                  Map.of("plain", "a"),
                  "sensitive_vars",
                  Map.of("token", "hush")));
    }
    assertThat(seen).hasContent("a hush");
  }

  @Test
  void anEncryptedStateHasItsOutputsAndIsDestroyed() {
    Path destroyed = directory.resolve("destroyed");
    String module =
        """
        terraform {
          encryption {
                key_provider "pbkdf2" "it" {
                  passphrase = "a passphrase that is long enough"
                  iterations = 200000
                }
                method "aes_gcm" "it" { keys = key_provider.pbkdf2.it }
                state { method = method.aes_gcm.it }
              }
            }
            resource "terraform_data" "it" {
          input = "a"
          provisioner "local-exec" {
            when    = destroy
            command = "touch '%s'"
          }
        }
        output "text" { value = terraform_data.it.output }
        """
            .formatted(destroyed);
    try (Scenario scenario = Scenario.on(TestHost.AGENT, new ModuleProvider(), settings("tofu"))) {
      assertThat(
              scenario
                  .resource("module_workspace")
                  .apply(Map.of("module", module))
                  .get("outputs")
                  .get("text"))
          .isEqualTo(Value.of("a"));
      loseTheDisk();
    }
    assertThat(destroyed).exists();
  }

  @Test
  void inlineTextKeepsItsProvidersVersionsOnAnotherMachine() {
    Map<String, Object> settings = settings("terraform");
    Consumer<List<Path>> offer =
        mirrors ->
            Io.write(
                directory.resolve("cli.tfrc"),
                mirrors.stream()
                    .map("filesystem_mirror { path = \"%s\" }\n"::formatted)
                    .collect(Collectors.joining("", "provider_installation {\n", "}\n")));
    try (Scenario scenario = Scenario.on(TestHost.AGENT, new ModuleProvider(), settings)) {
      TestResource it = scenario.resource("module_workspace");
      offer.accept(List.of(Built.legacyMirror()));
      it.apply(Map.of("module", "resource \"tls_private_key\" \"it\" { algorithm = \"ECDSA\" }"));
      loseTheDisk();
      offer.accept(List.of(Built.legacyMirror(), Built.goMirror()));
      it.expectPlan(Planned.NOTHING);
      assertThat(Io.files(directory.resolve("work")))
          .filteredOn(file -> file.endsWith(".terraform.lock.hcl"))
          .singleElement()
          .satisfies(lock -> assertThat(lock).content().contains("\"3.1.0\""));
    }
  }

  @Test
  void theLastResourceOfAProviderCanBeRemoved() {
    try (Scenario scenario =
        Scenario.on(TestHost.AGENT, new ModuleProvider(), settings("terraform"))) {
      TestResource it = scenario.resource("module_workspace");
      it.apply(note(NOTE, "a"));
      it.apply(Map.of("module", "output \"a\" { value = 1 }"));
      assertThat(directory.resolve("note.txt")).doesNotExist();
    }
  }

  @Test
  void aSavedPlanOnAnotherMachineDestroysWhatAFailedFirstApplyMade() {
    Map<String, Object> settings = settings("terraform");
    UnaryOperator<String> config =
        module ->
            Value.fromJava(
                    Map.of(
                        "provider",
                        Map.of("module", settings),
                        "resource",
                        Map.of("module_workspace", Map.of("a", Map.of("module", module)))))
                .toString();
    Path note = directory.resolve("note.txt");
    String failing =
        """
        resource "local_file" "note" {
          filename = "%s"
          content  = "half"
          provisioner "local-exec" { command = "exit 7" }
        }
        """
            .formatted(note);
    try (Terraform terraform =
        Terraform.attached("terraform", directory.resolve("outer"), new ModuleProvider())) {
      Io.write(directory.resolve("outer/a.tf.json"), config.apply(failing));
      terraform.apply().expect(1);
      assertThat(note).exists();
      Io.write(directory.resolve("outer/a.tf.json"), config.apply("locals {}"));
      terraform.run("plan", "-out=saved").expect(0);
      loseTheDisk();
      terraform.run("apply", "saved").expect(0);
      assertThat(note).doesNotExist();
    }
  }

  @Test
  void theAgentResumesAFailedFirstApply() {
    Path log = directory.resolve("log");
    UnaryOperator<String> module =
        command ->
            """
            resource "terraform_data" "first" {
              provisioner "local-exec" { command = "echo made >>'%s'" }
            }
            resource "terraform_data" "next" {
              depends_on = [terraform_data.first]
              provisioner "local-exec" { command = "%s" }
            }
            """
                .formatted(log, command);
    agent("apply", Map.of("module", module.apply("treu"))).expect(1);
    assertThat(agent("apply", Map.of("module", module.apply("true"))).expect(0))
        .contains("1 update");
    assertThat(log).hasContent("made");
  }
}
