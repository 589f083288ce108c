package dev.loam.it.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Maven;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A provider in Kotlin, which depends on nothing but Kotlin's library and Loam's API. */
class KotlinIT {
  private static final String SOURCE = "src/main/kotlin/com/acme/NotesProvider.kt";

  private static Path project;

  @TempDir Path directory;

  @BeforeAll
  static void build(@TempDir Path home) {
    project = home.resolve("notes");
    Io.copy(Path.of("src/test/resources/kotlin-provider"), project);
    new Maven(home.resolve("repository"))
        .withThisBuild()
        .run(project, "-Dloam.version=" + Maven.VERSION, "package")
        .expect(0);
  }

  @Test
  void terraformRunsIt() {
    Terraform terraform =
        Terraform.installed(
            "terraform", directory, "example.com/acme/notes", project.resolve("target/mirror"));
    Io.write(directory.resolve("old.txt"), "Hello\nAda\n");
    terraform.configure(
        """
        provider "notes" { directory = "%s" }
        resource "notes_note" "new" {
          name = "new"
          tags = [provider::notes::join("-", "a", "b")]
        }
        import {
          to = notes_note.old
          id = "old"
        }
        resource "notes_note" "old" {
          name   = "old"
          author = "Ada"
        }
        """
            .formatted(directory));
    assertThat(terraform.apply().expect(0).out()).contains("1 imported, 1 added, 0 changed");
    assertThat(Io.read(directory.resolve("new.txt"))).isEqualTo("Hello\n\na-b\n");
    terraform.plan().expect(0);
  }

  @Test
  void theAgentRunsIt() {
    assertThat(agent("apply", "{name: a, author: Ada}").expect(0).out()).contains("notes_note.it");
    assertThat(Io.read(directory.resolve("a.txt"))).isEqualTo("Hello\nAda\n");
    agent("plan", "{name: a, author: Ada}").expect(0);
    assertThat(agent("apply", "{name: A}").expect(1).all()).contains("must match [a-z]+");
    agent("apply", "{name: b}").expect(0);
    assertThat(directory.resolve("a.txt")).doesNotExist();
    assertThat(directory.resolve("b.txt")).exists();
  }

  private Run agent(String command, String note) {
    Io.write(
        directory.resolve("agent.yaml"),
        "provider: {notes: {directory: %s}}\nresource: {notes_note: {it: %s}}"
            .formatted(directory, note));
    return new Run(
        directory,
        Map.of(),
        Built.LOAM,
        "agent",
        command,
        "agent.yaml",
        "--state",
        "state.db",
        "--providers",
        project.resolve("target/provider"));
  }

  @Test
  void theDocsShowItsModel() {
    String example =
        Io.read(Built.ROOT.resolve("docs/models.md"))
            .split("```kotlin\n", -1)[1]
            .split("```", -1)[0];
    assertThat(Io.read(project.resolve(SOURCE))).contains(example);
  }
}
