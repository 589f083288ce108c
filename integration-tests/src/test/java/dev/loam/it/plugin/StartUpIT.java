package dev.loam.it.plugin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.it.witness.WitnessProvider;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import dev.loam.schema.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What makes a start quick, the shared JVM and the cache, and what they must never cost. */
class StartUpIT {
  private final Path directory = Io.directory(Built.SCRATCH.resolve("start-" + UUID.randomUUID()));
  private final Path mirror = Built.mirrorOf("witness", WitnessProvider.class.getName());
  private final Path cache = directory.resolve("cache/loam/start");
  private final Path temporary = Io.directory(directory.resolve("tmp"));

  private Terraform terraform(String name) {
    return Terraform.installed(
            "terraform", directory.resolve(name), "example.com/loam/witness", mirror)
        .with("XDG_CACHE_HOME", directory.resolve("cache").toString())
        .with("TMPDIR", temporary.toString())
        .configure(
            """
            provider "witness" { alias = "other" }
            data "witness_process" "a" {}
            data "witness_process" "b" { provider = witness.other }
            """);
  }

  private void awaitQuiet() {
    Waits.until(
        () -> {
          assertThat(
                  ProcessHandle.allProcesses()
                      .flatMap(process -> process.info().commandLine().stream()))
              .noneMatch(command -> command.contains(directory.toString()));
          assertThat(temporary).isEmptyDirectory();
        });
  }

  @Test
  void launchesShareAPrivateJvmThatEndsWithTerraformUnlessThatIsTurnedOff() {
    Terraform terraform = terraform("work").with("LOAM_CACHE", "false");
    terraform.apply().expect(0);
    Value a = terraform.attributes("a");
    assertThat(terraform.attributes("b").get("pid")).isEqualTo(a.get("pid"));
    assertThat(terraform.attributes("b").get("instance")).isNotEqualTo(a.get("instance"));
    assertThat(a.get("meeting_place")).isEqualTo(Value.of("rwx------"));
    awaitQuiet();

    terraform.with("LOAM_SHARE_JVM", "false").apply().expect(0);
    assertThat(terraform.attributes("b").get("pid"))
        .isNotEqualTo(terraform.attributes("a").get("pid"));
    assertThat(cache).doesNotExist();
  }

  @Test
  void anArchiveIsMadeFromTheListAsTheJvmLeavesIt() {
    Io.write(directory.resolve("jars/a.jar"), "");
    Path java = Io.write(directory.resolve("java"), "#!/bin/sh\ncp \"${3#*=}\" \"${4#*=}\"\n");
    assertThat(java.toFile().setExecutable(true)).isTrue();
    new Run(
            directory,
            Map.of(),
            "sh",
            "-c",
            "echo early >list; sh -c '. \"$0\" && make_archive \"$PWD/entry\" plugin list"
                + " \"$PWD/jars\" ./java' \"$0\" & sleep 0.5; echo late >>list",
            Built.ROOT.resolve("tools/packager/src/main/resources/dev/loam/packager/cache.sh"))
        .expect(0);
    Waits.until(() -> assertThat(directory.resolve("entry/plugin.jsa")).hasContent("early\nlate"));
  }

  @Test
  void aJvmThatCannotStartSaysWhy() {
    assertThat(
            terraform("work")
                .with("LOAM_JAVA_OPTS", "-XX:+NoSuchOption")
                .plan()
                .expect(1)
                .all()
                .replaceAll("\\s+", " "))
        .contains("Java cannot start", "Unrecognized VM option 'NoSuchOption'");
    awaitQuiet();
  }

  @Test
  void aSmallHeapAndADamagedArchiveStopNoStart() throws IOException {
    Terraform terraform = terraform("work").with("LOAM_JAVA_OPTS", "-Xmx32m");
    terraform.apply().expect(0);
    awaitQuiet();
    terraform.apply().expect(0);
    Path archive;
    try (Stream<Path> files = Files.walk(cache)) {
      archive = files.filter(file -> file.endsWith("plugin.jsa")).findFirst().orElseThrow();
    }
    byte[] bytes = Files.readAllBytes(archive);
    Arrays.fill(bytes, bytes.length / 8, bytes.length / 2, (byte) 0x5a);
    Files.delete(archive);
    Files.write(archive, bytes);
    terraform.apply().expect(0);
    awaitQuiet();
  }

  @Test
  void aLaterLaunchRemovesWhatAKilledOneLeft() {
    Terraform terraform = terraform("work").with("LOAM_CACHE", "false");
    Run killed = terraform.runInOwnGroup("console");
    Waits.until(
        () -> assertThat(temporary).isDirectoryRecursivelyContaining(file -> file.endsWith("ids")));
    Run.signal("KILL", -killed.handle().pid());
    killed.status();
    assertThat(temporary).isNotEmptyDirectory();
    terraform.apply().expect(0);
    awaitQuiet();
  }

  @Test
  void concurrentFirstRunsMakeOneCacheThatIsNotUsedOnceAJarDiffers() throws IOException {
    Terraform first = terraform("first");
    List.of(first.apply(), terraform("second").apply()).forEach(run -> run.expect(0));
    assertThat(first.attributes("a").get("class_path").asString()).doesNotContain(cache.toString());
    awaitQuiet();
    assertThat(Io.files(cache))
        .filteredOn(file -> !file.toString().endsWith(".jar"))
        .map(file -> file.getFileName().toString())
        .containsExactly("plugin.jsa", "used");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(cache)))
        .isEqualTo("rwx------");
    first.apply().expect(0);
    assertThat(first.attributes("a").get("class_path").asString()).contains(cache.toString());
    assertThat(first.attributes("a").get("vm").asString()).contains("sharing");

    // The same name, size and time, which is all that the JVM itself would look at.
    Path jar =
        Io.files(mirror).stream()
            .filter(file -> file.getFileName().toString().startsWith("loam-host-terraform"))
            .findFirst()
            .orElseThrow();
    FileTime time = Files.getLastModifiedTime(jar);
    byte[] bytes = Files.readAllBytes(jar);
    bytes[10] ^= 1;
    Files.setLastModifiedTime(Files.write(jar, bytes), time);
    Terraform rebuilt = terraform("rebuilt");
    rebuilt.apply().expect(0);
    assertThat(rebuilt.attributes("a").get("class_path").asString())
        .doesNotContain(cache.toString());
    awaitQuiet();

    Io.files(cache).stream()
        .filter(file -> file.toString().endsWith(".jar"))
        .forEach(file -> Io.write(file, "damaged"));
    rebuilt.with("LOAM_JAVA_OPTS", "").plan().expect(0);
    awaitQuiet();
  }

  @Test
  void savedSchemasAreTheRealOnesAndAreIgnoredOnceAJarDiffers() throws IOException {
    Path copy = directory.resolve("local");
    Io.copy(Built.LOCAL_MIRROR, copy);
    Path saved = Built.launcher(copy).resolveSibling("lib/schemas.bin");
    String real = schemaFrom(copy);
    Files.writeString(
        saved,
        Files.readString(saved, ISO_8859_1).replace("Where to write", "Where to WRITE"),
        ISO_8859_1);
    assertThat(schemaFrom(copy)).contains("Where to WRITE");

    Path jar = Io.files(saved.resolveSibling("provider")).get(0);
    byte[] bytes = Files.readAllBytes(jar);
    bytes[10] ^= 1;
    Files.write(jar, bytes);

    assertThat(schemaFrom(copy)).isEqualTo(real);
  }

  private String schemaFrom(Path packaged) {
    return Terraform.installed(
            "terraform",
            directory.resolve(UUID.randomUUID().toString()),
            "example.com/loam/local",
            packaged)
        .run("providers", "schema", "-json")
        .expect(0)
        .out();
  }

  @Test
  void withNowhereToWriteItOnlyTakesLonger() {
    Path notADirectory = Io.write(directory.resolve("file"), "");
    Terraform terraform =
        terraform("work")
            .with("XDG_CACHE_HOME", notADirectory.toString())
            .with("TMPDIR", notADirectory.toString());
    assertThat(terraform.plan().expect(0).all()).doesNotContain("mkdir");
  }

  @Test
  void aServiceHasACollectorThatGivesMemoryBackAndACommandAQuickStart() {
    Map<String, String> plain =
        Map.of("LOAM_JAVA_OPTS", "-XX:+PrintCommandLineFlags", "LOAM_CACHE", "false");
    assertThat(new Run(directory, plain, Built.LOAM, "agent", "run", "--help").expect(0).all())
        .contains("+UseG1GC", "G1PeriodicGCInterval=60000")
        .doesNotContain("TieredStopAtLevel");
    assertThat(new Run(directory, plain, Built.LOAM, "agent", "plan", "--help").expect(0).all())
        .contains("TieredStopAtLevel=1");
  }

  @Test
  void aServiceTrimsTheNativeHeapOnlyOnAJavaThatCan() {
    String real = Path.of(System.getProperty("java.home"), "bin/java").toString();
    Path early =
        Io.write(
            directory.resolve("early/bin/java"),
            "#!/bin/sh\ncase $* in *TrimNative*) exit 1 ;; esac\nexec '" + real + "' \"$@\"\n");
    assertThat(early.toFile().setExecutable(true)).isTrue();
    assertThat(flagsOfAService(directory.resolve("early").toString())).doesNotContain("TrimNative");
    assertThat(flagsOfAService(System.getProperty("java.home"))).contains("TrimNativeHeapInterval");
  }

  private String flagsOfAService(String javaHome) {
    Map<String, String> environment =
        Map.of("LOAM_JAVA_OPTS", "-XX:+PrintCommandLineFlags", "JAVA_HOME", javaHome);
    return new Run(directory, environment, Built.LOAM, "agent", "run", "--help").expect(0).all();
  }
}
