package dev.loam.it.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launch script, as people and odd machines start it. */
class LauncherIT {
  @TempDir Path directory;
  private final Path plugin = Built.launcher(Built.LOCAL_MIRROR);

  @Test
  void startedByHandItSaysWhatItIsAndListsItsCommands() {
    assertThat(new Run(directory, Map.of(), plugin).expect(1).all())
        .contains("This is the provider local", "Commands:", "terraform");
  }

  @Test
  void worksThroughLinksFromAnAwkwardPathInTheCLocale() throws IOException {
    Io.copy(Built.LOAM.getParent().getParent(), directory.resolve("a b: 100% $x *"));
    Io.write(
        directory.resolve("agent.yaml"),
        "resource: {local_file: {a: {filename: caf\u00e9.txt, content: \u00e9t\u00e9}}}");
    Files.createSymbolicLink(
        Io.directory(directory.resolve("links")).resolve("relative"),
        Path.of("../a b: 100% $x */bin/loam"));
    Files.createSymbolicLink(directory.resolve("absolute"), directory.resolve("links/relative"));

    Map<String, String> bare =
        Map.of(
            "LC_ALL", "C", "PATH", "", "JAVA_TOOL_OPTIONS", "-Duser.language=tr -Duser.country=TR");
    new Run(
            directory,
            bare,
            directory.resolve("absolute"),
            "agent",
            "apply",
            "agent.yaml",
            "--providers",
            Built.LOCAL_JARS,
            "--state",
            "state.db")
        .expect(0);

    assertThat(
            new Run(directory, Map.of(), "sh", "-c", "cat \"$(printf 'caf\\303\\251.txt')\"")
                .expect(0)
                .out())
        .isEqualTo("\u00e9t\u00e9");
  }

  @Test
  void saysSoWhenThereIsNoJava() {
    assertThat(
            new Run(directory, Map.of("JAVA_HOME", "", "PATH", directory.toString()), plugin)
                .expect(1)
                .all())
        .contains("needs Java 17 or later", "There is none in JAVA_HOME or on PATH");
  }

  @Test
  void terraformsUserLearnsThatTheirJavaIsTooOld() {
    Path java =
        Io.write(
            directory.resolve("old/bin/java"),
            "#!/bin/sh\necho 'openjdk version \"1.8.0_402\"' >&2\n");
    assertThat(java.toFile().setExecutable(true)).isTrue();
    Terraform terraform =
        Terraform.installed("terraform", directory, "example.com/loam/local", Built.LOCAL_MIRROR)
            .with("JAVA_HOME", "")
            .with("PATH", java.getParent().toString());
    assertThat(terraform.run("validate").expect(1).all().replaceAll("\\s+", " "))
        .contains("needs Java 17 or later", "is Java 8");
  }
}
