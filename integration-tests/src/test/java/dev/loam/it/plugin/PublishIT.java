package dev.loam.it.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.it.world.ArtifactServer;
import dev.loam.it.world.Built;
import dev.loam.it.world.Keyring;
import dev.loam.it.world.Maven;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** A provider's way from one command of its author's to colleagues who have configured nothing. */
class PublishIT {
  private static final List<String> PROGRAMS = List.of("terraform", "tofu");
  private static final String NOTE = "resource \"notes_note\" \"a\" { name = \"a\" }";

  private final Path directory =
      Io.directory(Built.SCRATCH.resolve("publish " + UUID.randomUUID()));
  private final Maven maven = new Maven(directory.resolve("repository")).withThisBuild();
  private final Path project = maven.generate(directory);

  private Run publish(ArtifactServer server, Keyring keyring, String password) {
    Path settings =
        Io.write(
            directory.resolve("settings.xml"),
            "<settings><servers><server><id>loam</id><username>%s</username><password>%s</password></server></servers></settings>"
                .formatted(ArtifactServer.USER, password));
    // These stand in for whichever file does not have the machine's own mirrors.
    String option =
        Files.exists(Path.of(System.getProperty("user.home"), ".m2/settings.xml")) ? "-gs" : "-s";
    return maven.run(
        project,
        keyring.environment,
        option,
        settings,
        "-DskipTests",
        "loam:publish",
        "-Dloam.signingKey=" + Keyring.KEY,
        "-Dloam.registryUrl=" + server.uploadUrl(),
        "-Dloam.mirrorUrl=" + server.uploadUrl() + "/mirror");
  }

  private void edit(String file, String from, String to) {
    assertThat(Io.read(project.resolve(file))).contains(from);
    Io.write(project.resolve(file), Io.read(project.resolve(file)).replace(from, to));
  }

  @Test
  void bothProgramsInstallAndUpgradeFromAStaticRegistryWithAPort() {
    try (ArtifactServer server = new ArtifactServer(Io.directory(directory.resolve("server")));
        Keyring keyring = new Keyring()) {
      String address = server.host() + "/acme/notes";
      edit("pom.xml", "</namespace>", "</namespace><hostname>" + server.host() + "</hostname>");

      assertThat(publish(server, keyring, "wrong-password").expect(1).all())
          .contains("answered 401", "<server> in settings.xml whose id is loam")
          .doesNotContain("wrong-password");
      assertThat(publish(server, keyring, ArtifactServer.PASSWORD).expect(0).all())
          .contains("darwin_amd64, darwin_arm64", "need Java 17 or later", "source = \"" + address);

      Map<String, Terraform> users = new HashMap<>();
      for (String program : PROGRAMS) {
        Terraform user =
            Terraform.withNoCliConfiguration(program, directory.resolve(program), address)
                .with("SSL_CERT_FILE", server.certificate.toString())
                .with("JAVA_HOME", "")
                .with("PATH", "")
                .configure(NOTE);
        users.put(program, user);
        assertThat(user.run("init").expect(0).out()).contains("v0.1.0", "signed");
        user.apply().expect(0);
        assertThat(directory.resolve(program).resolve("notes/a.txt")).exists();
        // One init has locked every platform's zip.
        assertThat(directory.resolve(program).resolve(".terraform.lock.hcl"))
            .content()
            .contains(
                Io.read(project.resolve("target/release/terraform-provider-notes_0.1.0_SHA256SUMS"))
                    .lines()
                    .filter(line -> line.endsWith(".zip"))
                    .map(line -> "zh:" + line.substring(0, 64))
                    .toList());
      }

      edit("src/main/java/com/acme/Note.java", "What it says.", "Its text.");
      assertThat(publish(server, keyring, ArtifactServer.PASSWORD).expect(1).all())
          .contains("Version 0.1.0 is already published");
      edit("pom.xml", "<version>0.1.0</version>", "<version>0.2.0</version>");
      publish(server, keyring, ArtifactServer.PASSWORD).expect(0);

      users.forEach(
          (program, user) -> {
            new Run(directory.resolve(program), Map.of(), "rm", "-r", ".terraform").expect(0);
            assertThat(user.run("init").expect(0).out()).contains("v0.1.0");
            assertThat(user.run("init", "-upgrade").expect(0).out()).contains("v0.2.0");
            user.plan().expect(0);
          });
      assertThat(Io.read(server.root.resolve("mirror/" + address + "/index.json")))
          .contains("0.1.0", "0.2.0");
      theSmallZipRunsOnTheMachinesJava(
          server.root.resolve(
              "v1/providers/acme/notes/0.2.0/terraform-provider-notes_0.2.0_darwin_arm64.zip"));
    }
  }

  private void theSmallZipRunsOnTheMachinesJava(Path zip) {
    Path home = Io.directory(directory.resolve("small"));
    new Run(home, Map.of(), Path.of(System.getProperty("java.home"), "bin/jar"), "xf", zip)
        .expect(0);
    assertThat(home.resolve("runtime")).doesNotExist();
    assertThat(
            new Run(home, Map.of(), "sh", "terraform-provider-notes_v0.2.0", "--help")
                .expect(0)
                .out())
        .contains("notes 0.2.0");
  }
}
