package dev.loam.it.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Maven;
import dev.loam.it.world.Postgres;
import dev.loam.launcher.Platform;
import dev.loam.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The tutorials, with their commands as written. */
class TutorialsIT {
  private final Path directory =
      Io.directory(Built.SCRATCH.resolve("tutorial-" + UUID.randomUUID()));
  private final Map<String, String> environment =
      new HashMap<>(
          Map.of(
              "HOME",
              Io.directory(directory.resolve("home")).toString(),
              "PATH",
              Built.LOAM.getParent() + ":" + System.getenv("PATH"),
              "CHECKPOINT_DISABLE",
              "1"));

  private static String page(String name) {
    return Io.read(Built.ROOT.resolve("docs").resolve(name));
  }

  @Test
  void anAuthorGoesFromAnEmptyFolderToAReleaseWithNoWarningFromTheBuild() {
    Stream.of("terraform", "gitea", "curl", "mvn").forEach(Programs::require);
    Maven maven = new Maven(directory.resolve("repository")).withThisBuild();
    environment.put(
        "MAVEN_OPTS",
        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dmaven.repo.local=" + maven.repository());
    environment.put("KUBECONFIG", Kubernetes.shared().admin().toString());
    environment.put("GITEA_I_AM_BEING_UNSAFE_RUNNING_AS_ROOT", "true");
    environment.put("TF_CLI_CONFIG_FILE", Io.write(directory.resolve("empty.tfrc"), "").toString());

    String printed =
        Tutorial.follow(
            page("tutorial-provider.md")
                .replace("3917", String.valueOf(Io.freePort()))
                .replace("linux_amd64", Platform.current()),
            directory,
            environment);

    assertThat(
            printed
                .substring(printed.indexOf("Building gitea 0.1.0"))
                .replace("[WARNING] The release is not signed", ""))
        .doesNotContain("[WARNING]", "SLF4J", "com.google.protobuf", "org.sqlite");
  }

  @Test
  void aTeamGoesFromAnOpenApiDocumentToARelease() {
    Stream.of("terraform", "curl", "mvn").forEach(Programs::require);
    Maven maven = new Maven(directory.resolve("repository")).withThisBuild();
    environment.put(
        "MAVEN_OPTS",
        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dmaven.repo.local=" + maven.repository());
    environment.put("TF_CLI_CONFIG_FILE", Io.write(directory.resolve("empty.tfrc"), "").toString());
    environment.put("LOAM_CLONE", Built.ROOT.toString());

    Tutorial.follow(
        page("tutorial-openapi.md").replace("8080", String.valueOf(Io.freePort())),
        directory,
        environment);

    assertThat(directory.resolve("work/platform/schemas/released.json")).exists();
  }

  @Test
  void anOperatorMovesAStateToTheAgentAndNothingIsRecreated() {
    Programs.require("terraform");
    String mirror =
        "provider_installation {\n filesystem_mirror { path = \"%s\" }\n}\n"
            .formatted(Built.goMirror());
    environment.put(
        "TF_CLI_CONFIG_FILE", Io.write(directory.resolve("cli.tfrc"), mirror).toString());

    Tutorial.follow(page("tutorial-agent.md"), directory, environment);

    assertThat(Io.read(directory.resolve("work/retired/terraform.tfstate")))
        .contains('"' + Io.read(directory.resolve("work/motd.txt")) + '"');
  }

  @Test
  void aTeamGoesFromAPullRequestToAnAppliedChangeAndLosesAMachine() throws Exception {
    Stream.of("git", "psql").forEach(Programs::require);
    try (Postgres postgres = new Postgres()) {
      environment.putAll(
          Map.of(
              "PGHOST",
              "localhost",
              "PGPORT",
              String.valueOf(postgres.port),
              "PGUSER",
              "admin",
              "PGDATABASE",
              "postgres",
              "CLONE",
              Built.ROOT.toString()));
      Files.setPosixFilePermissions(
          Io.write(directory.resolve("pgpass"), "*:*:*:admin:" + Postgres.PASSWORD + "\n"),
          PosixFilePermissions.fromString("rw-------"));
      environment.put("PGPASSFILE", directory.resolve("pgpass").toString());

      Tutorial.follow(page("team.md"), directory, environment);

      assertThat(directory.resolve("work/motd.txt")).hasContent("Closed on Friday");
    }
  }
}
