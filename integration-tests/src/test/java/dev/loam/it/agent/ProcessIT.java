package dev.loam.it.agent;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import dev.loam.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The agent's process and its files, under kills, signals, and changes behind its back. */
class ProcessIT extends AgentFixture {
  private static final Path SHELL = Built.ROOT.resolve("samples/shell/target/provider");

  private List<Object> command(String name, Path providers) {
    return List.of(Built.LOAM, "agent", name, config, "--providers", providers, "--state", state);
  }

  private Run process(String name, Object... more) {
    startStateFor(name);
    return new Run(directory, environment, command(name, Built.labJars()), List.of(more));
  }

  private void script(String create) {
    write(
        "variable: {pw: {sensitive: true, default: unused}}\n"
            + "resource: {shell_script: {s: {lifecycle_commands: {delete: 'true', create: '"
            + create
            + "'}}}}");
  }

  /**
   * Leaves a state with two objects, of which the second is only in the log, and a copy with one.
   */
  private Path killAfterABackup(boolean withTheBackupCommand) throws IOException {
    plainThings(1);
    apply();
    Path copy = directory.resolve("copy.db");
    if (!withTheBackupCommand) {
      Files.copy(state, copy);
    }
    try (Run run = process("run")) {
      run.awaitOutput("Running.");
      if (withTheBackupCommand) {
        onState("backup", copy).expect(0);
      }
      plainThings(2);
      run.awaitOutput("t1: created");
    }
    assertThat(Path.of(state + "-wal")).isNotEmptyFile();
    return copy;
  }

  @Test
  void aScriptEndsWithTheAgentThatIsKilled() {
    script("(sleep 300; echo made >> ledger) & echo $! > pid.new; mv pid.new pid; wait");
    try (Run unused = new Run(directory, environment, command("apply", SHELL))) {
      Waits.until(() -> assertThat(directory.resolve("pid")).exists());
    }
    long pid = Long.parseLong(Io.read(directory.resolve("pid")).strip());
    Waits.until(
        () ->
            assertThat(ProcessHandle.of(pid).flatMap(process -> process.info().command()))
                .isEmpty());
    assertThat(directory.resolve("ledger")).doesNotExist();
  }

  @Test
  void aHangUpLetsTheCreateFinishHoweverOftenItComes() {
    plainThings(1);
    lab.set("after-create", Lab.Hook.BLOCK);
    // A signal that is ignored here, as under nohup, would be ignored by the agent too.
    List<String> hearingHangUps =
        List.of(Programs.require("perl").toString(), "-e", "$SIG{HUP} = 'DEFAULT'; exec @ARGV");
    try (Run run =
        new Run(directory, environment, hearingHangUps, command("apply", Built.labJars()))) {
      lab.awaitCall("after-create t0");
      run.signal("HUP");
      run.awaitOutput("Stopping.");
      run.signal("HUP");
      lab.clear("after-create");
      run.expect(0);
    }
    assertThat(apply()).contains("No changes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"state.db.lock", "state.db", "state.db-wal", ""})
  void anAgentThatLosesItsFilesStartsNoChangeAndIsUnhealthy(String removed) {
    Path home = Io.directory(directory.resolve("home"));
    state = home.resolve("state.db");
    int port = Io.freePort();
    plainThings(1);
    try (Run run = process("run", "--listen", port)) {
      run.awaitOutput("t0: created");
      new Run(directory, Map.of(), "rm", "-r", home.resolve(removed)).expect(0);
      plainThings(2);
      run.awaitOutput("t1: failed: The state has been taken away");
      Waits.until(() -> assertThat(Io.fetch(port, "/healthz")).startsWith("503"));
    }
    assertThat(lab.names()).containsExactly("t0");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBackupCopiedOverAKilledAgentsStateNeverGetsItsLog(boolean withTheBackupCommand)
      throws IOException {
    Path copy = killAfterABackup(withTheBackupCommand);
    Files.write(state, Files.readAllBytes(copy));
    assertThat(onState("status").expect(1)).contains("was written for another file", "restore");
    agent("apply").expect(1);
    assertThat(state).hasSameBinaryContentAs(copy);
    onState("restore", state).expect(0);
    assertThat(onState("status").expect(0)).contains("lab_thing.t0").doesNotContain("lab_thing.t1");
  }

  @Test
  void restoreKeepsTheOldStateAndItsFirstPlanMustBeEmptyOrApproved() throws IOException {
    String said = onState("restore", killAfterABackup(true)).expect(0);
    things();
    assertThat(agent("apply").expect(1)).contains("restored from a backup", "1 held");
    plainThings(1);
    assertThat(apply()).contains("No changes");
    agent("destroy").expect(0);
    assertThat(lab.names()).containsExactly("t1");
    state = Path.of(said.replaceFirst("(?s).* is kept as (\\S+)\\. .*", "$1"));
    assertThat(onState("status").expect(0)).contains("lab_thing.t0", "lab_thing.t1");
  }

  @Test
  void restoreRefusesWhatIsNoBackupAndAStateThatIsInUse() throws IOException {
    plainThings(1);
    apply();
    byte[] before = Files.readAllBytes(state);
    assertThat(onState("restore", Io.write(directory.resolve("empty.db"), "")).expect(1))
        .contains("empty.db");
    assertThat(onState("restore", config).expect(1)).contains("agent.yaml");
    assertThat(state).hasBinaryContent(before);
    try (InJvm run = agent("run")) {
      run.awaitOutput("Running.");
      assertThat(onState("restore", state).expect(1)).contains("State is locked");
    }
  }

  @Test
  void aReadableStateIsRestrictedWithItsLogAndWhatIsDeletedIsErased() throws IOException {
    things(
        "a: {name: a, secret: MARKER-" + "long".repeat(3000) + "}",
        "b: {name: b, secret: MARKER-b}");
    apply();
    Files.setPosixFilePermissions(state, PosixFilePermissions.fromString("rw-r--r--"));
    Supplier<List<Path>> files =
        () ->
            Io.files(directory).stream()
                .filter(file -> file.toString().contains("state.db"))
                .toList();
    Supplier<String> contents = () -> files.get().stream().map(Io::read).collect(joining());
    try (Run run = process("run", "--removal-delay=0s")) {
      run.awaitOutput("Running.");
      assertThat(files.get())
          .hasSize(4)
          .allSatisfy(
              file ->
                  assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                      .isEqualTo("rw-------"));
      things("b: {name: b, secret: MARKER-b}");
      Waits.until(() -> assertThat(contents.get()).contains("MARKER-b").doesNotContain("longlong"));
    }
    agent("destroy").expect(0);
    assertThat(contents.get()).doesNotContain("MARKER");
  }

  @Test
  void aScriptInheritsNoVariableAndCannotPrintOneThatItFinds() {
    Io.write(directory.resolve("found"), "user:MARKER-secret\n");
    script("env | grep LOAM_VAR || echo none inherited; cat found; base64 found; exit 1");
    environment.put("LOAM_VAR_pw", "MARKER-secret");
    assertThat(
            new Run(directory, environment, command("apply", SHELL)).expect(1).all()
                + onState("status").expect(0))
        .contains("none inherited", "user:(sensitive)", "dXNlcjp(sensitive)")
        .doesNotContain("MARKER");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRelativePathFromAnotherWorkingDirectoryIsAnotherTarget(boolean bridged) {
    Path local = bridged ? Built.goProvider("local") : Built.LOCAL_JARS;
    Path elsewhere = Io.directory(directory.resolve("elsewhere"));
    write("resource: {local_file: {near: {filename: near.txt, content: a}}}");
    new Run(directory, environment, command("apply", local)).expect(0);
    assertThat(new Run(elsewhere, environment, command("destroy", local)).expect(1).all())
        .contains("working directory", "1 held");
    write("resource: {local_file: {far: {filename: DIR/far.txt, content: a}}}");
    new Run(directory, environment, command("apply", local)).expect(0);
    new Run(elsewhere, environment, command("destroy", local)).expect(0);
    assertThat(directory).isDirectoryNotContaining("glob:**.txt");
  }

  @Test
  void aTemporaryDirectoryThatCannotBeUsedIsNamedInOneLineAndAKillLeavesNothingInIt() {
    Path temporary = directory.resolve("tmp");
    environment.put("LOAM_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + temporary);
    plainThings(1);
    assertThat(
            process("apply")
                .expect(1)
                .all()
                .lines()
                .filter(line -> line.matches("Error.*|\\s+at .*")))
        .singleElement()
        .asString()
        .contains("temporary directory", temporary + " does not exist");
    Io.directory(temporary);
    try (Run run = process("run")) {
      run.awaitOutput("t0: created");
    }
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void aHeapThatRunsOutIsOneLine() {
    environment.put("LOAM_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx24m");
    plainThings(60_000);
    assertThat(process("plan").expect(1).all())
        .contains("Error: Out of memory", "-Xmx")
        .doesNotContain("\tat ");
  }

  @ParameterizedTest
  @CsvSource({"yes,0,1", "y,1,0", "'',1,0"})
  void onATerminalApplyShowsWhatIsHeldAndOnlyYesApproves(String answer, int status, int deletes) {
    things("a: {name: a}");
    apply();
    lab.edit("a", "parent", "by hand");
    String typed = String.join(" ", InJvm.flatten(command("apply", Built.labJars())));
    assertThat(
            new Run(
                    directory,
                    environment,
                    "sh",
                    "-c",
                    "echo \"$0\" | \"$1\" -qec \"$2\" /dev/null",
                    answer,
                    Programs.require("script"),
                    typed)
                .expect(status)
                .all())
        .containsSubsequence(
            "would be replaced, but is held",
            "The cause is drift",
            "Make these changes, and approve the hold of lab_thing.a?");
    assertThat(lab.calls("delete")).hasSize(deletes);
  }
}
