package dev.loam.it.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.RejectedException;
import dev.loam.api.Subprocess;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Terraform;
import dev.loam.samples.shell.ShellProvider;
import dev.loam.schema.Value;
import dev.loam.testing.Planned;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestContext;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ShellIT {
  private static final String CREATE =
      "echo create >>log; echo \"$SIZE\" >thing; echo 'noise {'; printf '{\"size\": %s, \"note\":"
          + " \"a \\\\\"}\\\\\" b\"}' \"$SIZE\" | tee json";
  private static final String UPDATE =
      "echo \"update $OLD_SIZE $SIZE $(cat)\" >>log; [ ! -e broken ] || exit 3; printf '{\"size\":"
          + " %s}' \"$SIZE\" >json";
  private static final String READ =
      "[ ! -e unreadable ] || { echo 'no route' >&2; exit 1; }; cat json 2>/dev/null || true";
  private static final String DELETE = "echo delete >>log; rm -f json thing";

  private static final Map<String, String> STUBBORN =
      Map.of(
          "create",
          "trap '' TERM; (sleep 600 & echo $! >>pids); sleep 600 & echo $! >>pids; echo $$ >>pids;"
              + " wait",
          "delete",
          "true");

  @TempDir Path directory;

  private Map<String, Object> script(Map<String, String> commands, String size, Object... more) {
    Map<String, Object> arguments =
        new HashMap<>(
            Map.of(
                "lifecycle_commands",
                List.of(commands),
                "environment",
                Map.of("SIZE", size),
                "working_directory",
                directory));
    for (int i = 0; i < more.length; i += 2) {
      arguments.put((String) more[i], more[i + 1]);
    }
    return arguments;
  }

  private static Map<String, String> commands(String read, String update) {
    Map<String, String> commands =
        new HashMap<>(Map.of("create", CREATE, "read", read, "update", update, "delete", DELETE));
    commands.values().removeIf(String::isEmpty);
    return commands;
  }

  /** Returns the scripts, other than read, that have run since it was last asked. */
  private List<String> ran() {
    Path log = directory.resolve("log");
    List<String> lines = Files.exists(log) ? Io.read(log).lines().toList() : List.of();
    Io.write(log, "");
    return lines;
  }

  @OnEveryHost
  void updatesRepairsAndDoesNotRecordAFailure(TestHost host) throws IOException {
    try (Scenario scenario = Scenarios.on(host, new ShellProvider(), Map.of())) {
      TestResource it = scenario.resource("shell_script");
      Value made = it.apply(script(commands(READ, UPDATE), "1"));
      assertThat(made.get("output").toJava()).isEqualTo(Map.of("size", "1", "note", "a \"}\" b"));
      assertThat(ran()).containsExactly("create");

      Value updated = it.apply(script(commands(READ + " # edited", UPDATE), "2"));
      assertThat(ran()).containsExactly("update 1 2 {\"note\":\"a \\\"}\\\" b\",\"size\":\"1\"}");
      assertThat(updated.get("id")).isEqualTo(made.get("id"));

      Io.write(directory.resolve("json"), "{\"size\": 9}");
      it.expectPlan(Planned.UPDATE);
      assertThat(ran()).isEmpty();
      it.apply();
      assertThat(ran()).containsExactly("update 2 2 {\"size\":\"2\"}");

      Io.write(directory.resolve("broken"), "");
      it.expectError(script(commands(READ, UPDATE), "3"), "The update script exited with status 3");
      it.expectPlan(script(commands(READ, UPDATE), "3"), Planned.UPDATE);
      ran();
    }
    assertThat(ran()).containsExactly("delete");
  }

  @Test
  void withoutAnUpdateScriptAnInputOrPlainTextDriftReplacesButAScriptDoesNot() throws IOException {
    try (Scenario scenario = Scenario.on(TestHost.IN_PROCESS, new ShellProvider())) {
      TestResource it = scenario.resource("shell_script");
      Map<String, String> plain =
          Map.of(
              "create",
              "echo create >>log; echo \"$SIZE\" >thing",
              "read",
              "cat thing || true",
              "delete",
              DELETE);
      assertThat(it.apply(script(plain, "1")).get("output").toJava())
          .isEqualTo(Map.of("stdout", "1"));
      it.apply(script(plain, "2"));
      assertThat(ran()).containsExactly("create", "delete", "create");

      Io.write(directory.resolve("thing"), "tampered");
      it.expectPlan(Planned.REPLACE);
      it.apply();
      assertThat(ran()).containsExactly("delete", "create");

      Files.delete(directory.resolve("thing"));
      it.expectPlan(Planned.CREATE);
      it.apply();
      Map<String, String> edited = new HashMap<>(plain);
      edited.put("create", "exit 1");
      it.apply(script(edited, "2"));
      assertThat(ran()).containsExactly("create");
      it.expectPlan(
          script(commands(READ, UPDATE), "2", "triggers", Map.of("when", "now")), Planned.REPLACE);
    }
  }

  @Test
  void aReadThatPrintsOnlyItsUsualChatterMeansGoneAndItsFirstSuccessIsNoDrift() throws IOException {
    try (Scenario scenario = Scenario.on(TestHost.IN_PROCESS, new ShellProvider())) {
      TestResource it = scenario.resource("shell_script");
      Io.write(directory.resolve("flaky"), "");
      it.apply(
          script(
              commands(
                  "! rm flaky 2>/dev/null || exit 1; echo reading; [ ! -e thing ] || echo"
                      + " '{\"more\": 1}'",
                  ""),
              "1"));
      it.apply();
      Files.delete(directory.resolve("thing"));
      it.apply();
      assertThat(ran()).containsExactly("create", "create");
    }
  }

  @Test
  void aFailedReadIsAnErrorThatASettingGetsPast() {
    Path config = directory.resolve("agent.json");
    BiFunction<Boolean, String, InJvm> apply =
        (skip, read) ->
            new InJvm(
                InJvm.of(new ShellProvider()),
                Map.of(),
                "agent",
                "apply",
                "--state",
                directory.resolve("state.db"),
                Io.write(
                    config,
                    Value.fromJava(
                            Map.of(
                                "provider",
                                Map.of("shell", Map.of("skip_read", skip)),
                                "resource",
                                Map.of(
                                    "shell_script", Map.of("a", script(commands(read, ""), "1")))))
                        .toString()));
    apply.apply(false, READ).expect(0);
    Io.write(directory.resolve("unreadable"), "");
    assertThat(apply.apply(false, "cat json").expect(1))
        .contains("The read script exited with status 1", "no route");
    apply.apply(true, "cat json").expect(0);
    apply.apply(false, "cat json").expect(0);
    assertThat(ran()).containsExactly("create");
  }

  @Test
  void aConfigurationOfTheOriginalProviderShowsItsDriftAndKeepsItsSecrets() {
    try (Terraform terraform = Terraform.attached("terraform", directory, new ShellProvider())) {
      terraform
          .configure(
              """
              provider "shell" {
                environment           = { GREETING = "hello", UNSET = null }
                sensitive_environment = { TOKEN = "to=ken-1234" }
                interpreter           = ["/bin/bash", "-c"]
                enable_parallelism    = true
              }
              data "shell_script" "user" {
                lifecycle_commands {
                  read = "echo \\"{\\\\\\"stdin\\\\\\": $(cat), \\\\\\"word\\\\\\": \\\\\\"$GREETING\\\\\\"}\\""
                }
              }
              resource "shell_script" "plain" {
                lifecycle_commands {
                  create = "echo \\"{\\\\\\"word\\\\\\": \\\\\\"$WORD\\\\\\"}\\" >plain.json"
                  read   = "cat plain.json"
                  delete = "rm plain.json"
                }
                environment       = { WORD = data.shell_script.user.output["word"] }
                working_directory = abspath(path.module)
                triggers          = { count = 1 }
              }
              resource "shell_script" "secret" {
                sensitive = true
                lifecycle_commands {
                  create = "echo $((6 * 7))-hush >secret.txt"
                  read   = "cat secret.txt"
                  delete = "rm secret.txt"
                }
                working_directory = abspath(path.module)
              }
              output "word" { value = shell_script.plain.output["word"] }
              output "read" { value = shell_script.plain.lifecycle_commands[0].read }
              """)
          .apply()
          .expect(0);
      assertThat(terraform.output("word")).isEqualTo(Value.of("hello"));
      assertThat(terraform.attributes("user").get("output").get("stdin")).isEqualTo(Value.of("{}"));
      assertThat(terraform.attributes("secret").get("sensitive_output").get("stdout"))
          .isEqualTo(Value.of("42-hush"));

      Io.write(directory.resolve("plain.json"), "{\"word\": \"bye\", \"leak\": \"to=ken-1234\"}");
      Io.write(directory.resolve("secret.txt"), "43-hush");
      assertThat(terraform.plan().expect(2).all().replace("\\", ""))
          .contains("\"word\" was \"hello\" and is \"bye\"", "the sensitive output has changed")
          .doesNotContain("ken-1234", "42-hush", "43-hush");
    }
  }

  @Test
  void stateThatTheOriginalProviderWrotePlansNothing() {
    Io.write(
        directory.resolve("terraform.tfstate"),
        """
        {"version": 4, "serial": 1, "lineage": "a", "resources": [{"mode": "managed", "type": "shell_script", "name": "a",
          "provider": "provider[\\"example.com/loam/shell\\"]", "instances": [{"schema_version": 0, "private": "bnVsbA==", "attributes": {
            "id": "c0ffee", "dirty": false, "environment": null, "interpreter": null, "output": {"a": "{\\"size\\": 2, \\"colour\\": \\"red\\"}"}, "read_error": null,
            "sensitive_environment": null, "triggers": null, "working_directory": "%s",
            "lifecycle_commands": [{"create": "exit 1", "delete": "exit 1", "read": "cat printed", "update": ""}]}}]}]}
        """
            .formatted(directory));
    Io.write(directory.resolve("printed"), "{\"a\": {\"size\": 2, \"colour\": \"red\"}}");
    try (Terraform terraform = Terraform.attached("terraform", directory, new ShellProvider())) {
      terraform
          .configure(
              "resource \"shell_script\" \"a\" {\n"
                  + " working_directory = \"%s\"\n".formatted(directory)
                  + " lifecycle_commands {\n"
                  + " create = \"exit 1\"\n"
                  + " read = \"cat printed\"\n"
                  + " delete = \"exit 1\"\n"
                  + " }\n"
                  + "}")
          .plan()
          .expect(0);
    }
  }

  @Test
  void aCancellationEndsTheWholeTreeToo() {
    Path config =
        Io.write(
            directory.resolve("agent.json"),
            Value.fromJava(
                    Map.of("resource", Map.of("shell_script", Map.of("a", script(STUBBORN, "1")))))
                .toString());
    new InJvm(List.of(), Map.of(), "agent", "init", "--state", directory.resolve("state.db"))
        .expect(0);
    try (InJvm unused =
        new InJvm(
            InJvm.of(new ShellProvider()),
            Map.of(),
            "agent",
            "run",
            config,
            "--drain=0s",
            "--state",
            directory.resolve("state.db"))) {
      Waits.until(() -> assertThat(directory.resolve("pids")).content().hasLineCount(3));
    }
    awaitTheEndOfTheTree();
  }

  @Test
  void aTimeoutEndsChildrenThatIgnoreSignalsOrHaveLostTheirParent() {
    try (Scenario scenario = Scenario.on(TestHost.IN_PROCESS, new ShellProvider())) {
      scenario
          .resource("shell_script")
          .expectError(
              script(STUBBORN, "1", "timeouts", Map.of("create", "1500ms")),
              "did not finish within its timeout");
    }
    awaitTheEndOfTheTree();
  }

  private void awaitTheEndOfTheTree() {
    assertThat(Io.read(directory.resolve("pids")).lines())
        .hasSize(3)
        .allSatisfy(
            pid ->
                Waits.until(
                    () -> {
                      // A machine with no init leaves an orphan's remains unreaped.
                      Path status = Path.of("/proc", pid, "status");
                      assertThat(Files.exists(status) ? Io.read(status) : "zombie")
                          .contains("zombie");
                    }));
  }

  @Test
  void aMissingInterpreterIsKnownToHaveMadeNothing() {
    assertThatThrownBy(
            () -> Subprocess.of(new ProcessBuilder("no-such-shell")).run(new TestContext()))
        .isInstanceOf(RejectedException.class)
        .hasMessageContaining("Cannot start no-such-shell");
  }

  @ParameterizedTest
  @EnumSource(names = {"TERRAFORM", "AGENT"})
  void correctingAFaultyReadRunsNothingElse(TestHost host) {
    try (Scenario scenario = Scenario.on(host, new ShellProvider())) {
      TestResource it = scenario.resource("shell_script");
      it.apply(script(commands("cat wrong 2>/dev/null || cat json", UPDATE), "1"));
      Io.write(directory.resolve("wrong"), "{\"size\": 7}");
      it.apply(script(commands(READ, UPDATE), "1"));
      assertThat(ran()).containsExactly("create");
    }
  }

  @Test
  void outputThatHasASecretVariableInItIsSensitive() {
    try (Scenario scenario = Scenario.on(TestHost.AGENT, new ShellProvider())) {
      Value made =
          scenario
              .resource("shell_script")
              .apply(
                  script(
                      Map.of(
                          "create",
                          "printf '{\"url\": \"a:%s@b\", \"size\": 1}' \"$TOKEN\"",
                          "delete",
                          "true"),
                      "1",
                      "sensitive_environment",
                      Map.of("TOKEN", "hush-token")));
      assertThat(made.get("output").toJava()).isEqualTo(Map.of("size", "1"));
      assertThat(made.get("sensitive_output").toJava()).isEqualTo(Map.of("url", "a:hush-token@b"));
    }
  }
}
