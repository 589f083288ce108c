package dev.loam.it.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.value.Json;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import dev.loam.schema.Value;
import dev.loam.testing.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The build as others use it: the plugin from outside the reactor, and the boundaries between
 * modules.
 */
class MavenIT {
  private static final String VERSION = System.getProperty("loam.version");
  private static final List<String> MODULES =
      List.of(
          "",
          "sdk-schema",
          "sdk-api",
          "sdk-engine",
          "terraform-wire",
          "host-terraform",
          "host-monitoring",
          "host-polling",
          "tools/maven-plugin");

  @TempDir Path directory;

  /**
   * Returns a local repository with this build's artifacts, and links to everything else in the
   * real one.
   */
  private Path repository() throws IOException {
    Path real = Path.of(System.getProperty("loam.repository"));
    Path repository = Built.directory(directory.resolve("repository/dev")).getParent();
    for (String parent : List.of("", "dev")) {
      for (File entry :
          Built.directory(real.resolve(parent))
              .toFile()
              .listFiles(file -> !List.of("dev", "loam").contains(file.getName()))) {
        Files.createSymbolicLink(
            repository.resolve(parent).resolve(entry.getName()), entry.toPath());
      }
    }
    for (String module : MODULES) {
      String artifact = "loam-" + (module.isEmpty() ? "parent" : Path.of(module).getFileName());
      Path home = repository.resolve("dev/loam").resolve(artifact).resolve(VERSION);
      Built.copy(
          Built.ROOT.resolve(module).resolve("pom.xml"),
          home.resolve(artifact + "-" + VERSION + ".pom"));
      if (!module.isEmpty()) {
        Built.copy(
            Built.ROOT.resolve(module).resolve("target/" + artifact + "-" + VERSION + ".jar"),
            home.resolve(artifact + "-" + VERSION + ".jar"));
      }
    }
    return repository;
  }

  private static String xmlIn(String page) {
    return Pattern.compile("(?s)```xml\n(.*?)```")
        .matcher(Built.read(Built.ROOT.resolve("docs").resolve(page)))
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }

  /** Unpacks an image's layers, and runs its entry point from there. */
  private String runImage(Path tar) {
    Path root = Built.directory(directory.resolve("image"));
    new Run(
            root,
            Map.of(),
            "sh",
            "-c",
            "tar xf \"$0\" && for layer in *.tar.gz; do tar xf \"$layer\"; done",
            tar)
        .expect(0);
    List<Value> entryPoint =
        Json.parse(Built.read(root.resolve("config.json")))
            .get("config")
            .get("Entrypoint")
            .elements();
    return new Run(
            root,
            Map.of(),
            entryPoint.get(0).asString(),
            root + entryPoint.get(1).asString(),
            "--help")
        .expect(0)
        .out();
  }

  private Run maven(Path project, Object... arguments) {
    return new Run(
        project,
        Map.of("MAVEN_OPTS", "-XX:TieredStopAtLevel=1"),
        Programs.require("mvn"),
        "-B",
        "-ntp",
        List.of(arguments));
  }

  @Test
  void theGuidesProjectPackagesAPluginThatTerraformInstallsAndThatHasItsHostsCommands()
      throws IOException {
    Path project = directory.resolve("project");
    Built.write(
        project.resolve("pom.xml"),
        xmlIn("packaging.md").replace("</plugins>", xmlIn("controller.md") + "</plugins>"));
    Built.write(
        project.resolve("src/main/resources/META-INF/services/dev.loam.api.Provider"),
        "dev.loam.it.docs.NotesProvider");
    for (String source : List.of("NotesProvider", "Notes")) {
      Built.copy(
          Path.of("src/test/java/dev/loam/it/docs/" + source + ".java"),
          project.resolve("src/main/java/dev/loam/it/docs/" + source + ".java"));
    }
    Object repository = "-Dmaven.repo.local=" + repository();
    maven(
            project,
            repository,
            "package",
            "jib:buildTar",
            "-Dbase.image=scratch",
            "-Djib.disableUpdateChecks=true",
            "-Djib.baseImageCache=" + directory.resolve("jib"))
        .expect(0);
    assertThat(runImage(project.resolve("target/jib-image.tar")))
        .contains("This is the provider notes 1.0.0");

    assertThat(project.resolve("target/provider").toFile().list())
        .noneMatch(jar -> jar.contains("host") || jar.contains("sqlite"));
    Terraform.installed(
            "terraform",
            directory.resolve("use"),
            "example.com/acme/notes",
            project.resolve("target/mirror"))
        .configure("resource \"notes_note\" \"a\" {\n path = \"a.txt\"\n text = \"packaged\"\n}")
        .apply()
        .expect(0);
    assertThat(directory.resolve("use/a.txt")).hasContent("packaged");
    Built.write(
        directory.resolve("agent.yaml"),
        "resource: {notes_note: {b: {path: b.txt, text: bundled}}}");
    new Run(
            directory,
            Map.of(),
            Built.launcher(project.resolve("target/mirror")),
            "agent",
            "apply",
            "agent.yaml",
            "--state",
            "state.db")
        .expect(0);
    assertThat(directory.resolve("b.txt")).hasContent("bundled");

    Path notes = project.resolve("src/main/java/dev/loam/it/docs/Notes.java");
    Built.write(
        notes,
        Built.read(notes)
            .replace("String text", "StringBuilder text")
            .replace("spec.text()", "spec.text().toString()")
            .replace("Files.readString(path)", "new StringBuilder()"));
    assertThat(maven(project, repository, "package").expect(1).all())
        .contains("Spec.text: Loam cannot store java.lang.StringBuilder");
  }

  @Test
  void theBuildFailsWhenOneHostUsesAnother() {
    Path copy = directory.resolve("copy");
    Built.files(Built.ROOT).stream()
        .filter(
            file ->
                file.endsWith("pom.xml")
                    && !Built.ROOT.relativize(file).toString().contains("target"))
        .forEach(pom -> Built.copy(pom, copy.resolve(Built.ROOT.relativize(pom))));
    Path pom = copy.resolve("host-k8s/pom.xml");
    Built.write(
        pom,
        Built.read(pom)
            .replace("<artifactId>loam-host-monitoring", "<artifactId>loam-host-polling"));
    assertThat(
            maven(
                    copy,
                    "-Dmaven.repo.local=" + System.getProperty("loam.repository"),
                    "-pl",
                    "host-k8s",
                    "-am",
                    "validate")
                .expect(1)
                .all())
        .contains("loam-host-k8s may use only", "loam-host-polling");
  }
}
