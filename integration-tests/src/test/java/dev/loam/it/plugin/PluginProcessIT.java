package dev.loam.it.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged plugin as a process under real terraform. */
class PluginProcessIT {
  @TempDir Path directory;
  private Lab lab;
  private Terraform terraform;

  @BeforeEach
  void install() {
    lab = new Lab(directory.resolve("lab"));
    terraform =
        Terraform.installed("terraform", directory, "example.com/loam/lab", Built.labMirror())
            .with("LAB_DIRECTORY", lab.directory().toString());
  }

  private Terraform thing(String arguments) {
    return terraform.configure(
        "resource \"lab_thing\" \"a\" {\n name = \"a\"\n" + arguments + "\n}");
  }

  @Test
  void ctrlCCancelsAndStillSavesTheHalfMadeObject() {
    lab.set("after-checkpoint", Lab.Hook.BLOCK);
    try (Run apply = thing("note = \"two steps\"").runInOwnGroup("apply", "-auto-approve")) {
      lab.awaitCall("after-checkpoint");
      Run.signal("INT", -apply.handle().pid());
      assertThat(apply.expect(1).all()).contains("It was cancelled");
    }
    assertThat(terraform.attributes("a").get("id").asString()).isEqualTo(lab.only("a").get("id"));
    assertThat(terraform.instance("a").get("status").asString()).isEqualTo("tainted");
  }

  @Test
  void exitsWhenTerraformIsKilled() {
    lab.set("before-create", Lab.Hook.BLOCK);
    List<ProcessHandle> plugins;
    try (Run apply = thing("").apply()) {
      lab.awaitCall("before-create");
      plugins = apply.handle().children().toList();
    }
    assertThat(plugins).isNotEmpty();
    // An orphan that nothing has reaped counts as alive, but has no command any more.
    Waits.until(() -> assertThat(plugins).allMatch(plugin -> plugin.info().command().isEmpty()));
  }

  @Test
  void p14p17SurvivesNoiseOnStdoutAndKeepsSecretsOutOfErrorsAndLogs() {
    lab.set("before-create", Lab.Hook.FAIL);
    Path log = directory.resolve("terraform.log");
    terraform
        .with("JAVA_TOOL_OPTIONS", "-XX:+PrintCommandLineFlags -Xlog:gc -XX:+UseParallelGC")
        .with("LOAM_JAVA_OPTS", "")
        .with("TF_LOG", "debug")
        .with("TF_LOG_PATH", log.toString());
    String shown =
        thing("secret = upper(\"marker-one\")\n password = upper(\"marker-two\")")
            .apply()
            .expect(1)
            .all();

    assertThat(shown.replaceAll("\\s+", " "))
        .contains("the lab broke at before-create, given (sensitive) (sensitive)")
        .doesNotContain("MARKER", "Lab.reach");
    assertThat(Io.read(log))
        .contains(
            "A library greets you", "about to fail with (sensitive)", "Lab.reach", "Using Parallel")
        .doesNotContain("MARKER", "plugin failed to exit gracefully")
        .containsPattern("\\[INFO] +provider.terraform-provider-lab: A library greets");
  }
}
