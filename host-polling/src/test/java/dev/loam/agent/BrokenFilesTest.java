package dev.loam.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that was not saved whole, or is not where it is read, removes and replaces nothing. */
class BrokenFilesTest extends AgentFixture {
  private void twoFiles() {
    config = Io.directory(directory.resolve("conf"));
    save("a.yaml", "resource: {lab_thing: {a: {name: a}}}");
    save("b.yaml", "provider: {lab: {}}\nresource:\n  lab_thing:\n    b: {name: b}");
    apply();
  }

  private Path save(String name, String text) {
    return Io.write(config.resolve(name), text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "provider: {lab: {}}\n",
        "provider: {lab: {}}\nresource:\n",
        "resource:\n  lab_thing:\n"
      })
  void aFileThatIsCutShortIsRefusedAndAnEmptyMapIsNot(String left) {
    plainThings(2);
    apply();
    write(left);
    assertThat(agent("plan").expect(1)).contains("may have been cut short");
    assertThat(agent("apply").expect(1)).contains("agent.yaml", "may have been cut short", ": {}");
    assertThat(lab.names()).hasSize(2);
    things();
    assertThat(apply()).contains("2 deletes");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " \n",
        "# nothing\n",
        "---\n",
        "provider: {lab: {}}\n",
        "resource:\n  lab_thing:\n"
      })
  void oneSuchFileOfADirectoryIsRefused(String left) {
    twoFiles();
    save("b.yaml", left);
    assertThat(agent("apply").expect(1)).contains("b.yaml");
    assertThat(lab.names()).containsExactly("a", "b");
    save("b.yaml", "{}");
    assertThat(apply()).contains("1 delete");
  }

  @Test
  void aFileMayGiveItsResourcesToAnotherOrBeDeleted() throws IOException {
    twoFiles();
    save("b.yaml", "provider: {lab: {}}");
    save("c.yaml", "resource: {lab_thing: {b: {name: b}}}");
    assertThat(apply()).contains("No changes");
    Files.delete(config.resolve("c.yaml"));
    assertThat(apply()).contains("1 delete");
  }

  @Test
  void anEmptyVariableFileDoesNotBringBackTheDefaults() {
    write(
        "variable: {name: {default: dev-data}}\n"
            + "resource: {lab_thing: {a: {name: '${{ var.name }}'}}}");
    Path variables = Io.write(directory.resolve("vars.yaml"), "name: prod-data");
    agent("apply", "--var-file", variables).expect(0);
    Io.write(variables, "");
    assertThat(agent("apply", "--var-file", variables).expect(1))
        .contains("vars.yaml: the file is empty");
    assertThat(lab.names()).containsExactly("prod-data");
    Io.write(variables, "{}");
    agent("apply", "--var-file", variables).expect(0);
    assertThat(lab.names()).containsExactly("dev-data");
  }

  @Test
  void aFileInASubfolderIsRefusedUnlessTheFolderIsHiddenOrTheFileIsNoConfiguration()
      throws IOException {
    twoFiles();
    save("..data/b.yaml", Io.read(config.resolve("b.yaml")));
    save("files/values.yaml", "replicas: 3");
    save("module/main.tf.json", "{\"resource\": {}}");
    assertThat(apply()).contains("No changes");
    Files.move(
        config.resolve("b.yaml"), Io.directory(config.resolve("teams/sales")).resolve("b.yaml"));
    assertThat(agent("apply").expect(1)).contains("teams/sales: subfolders are not read");
    assertThat(lab.names()).containsExactly("a", "b");
  }

  @Test
  void underRunAnEmptiedFileLeavesTheLastGoodConfigurationInForce() {
    twoFiles();
    try (InJvm run = agent("run", "--poll=50ms", "--removal-delay=0s")) {
      run.awaitOutput("Running.");
      save("b.yaml", "");
      run.awaitOutput("The last good configuration stays in force");
      awaitPolls("b");
    }
    assertThat(lab.names()).containsExactly("a", "b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pw = \"MARKER: x\"",
        "pw: [MARKER",
        "pw: {MARKER-key: 1, MARKER-key: 2}",
        "pw: {MARKER-key: not a number}",
        "MARKER"
      })
  void aMistakeInAVariableFileQuotesNothingOfIt(String text) {
    write("variable: {pw: {sensitive: true, type: map(number)}}\nresource: {}");
    assertThat(
            agent("plan", "--var-file", Io.write(directory.resolve("vars.yaml"), text)).expect(1))
        .contains("vars.yaml:1")
        .doesNotContain("MARKER");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--var|pw|MARKER",
        "--var|pw|--MARKER",
        "--var|pw=two|MARKER",
        "--var|pw MARKER==",
        "--var=MARKER"
      })
  void aMistypedVarIsNotEchoed(String arguments) {
    write("variable: {pw: {sensitive: true}}\nresource: {}");
    assertThat(agent("plan", List.of(arguments.split("\\|"))).expect(1))
        .contains("NAME=VALUE")
        .doesNotContain("MARKER");
  }

  @Test
  void aTerraformFileIsPointedToImport() {
    config = Io.write(directory.resolve("main.tf"), "resource \"lab_thing\" \"a\" {}");

    assertThat(agent("apply").expect(1)).contains("main.tf", "--generate-config");
  }

  @Test
  void aValueOfManyMegabytesOnOneLineIsRead() {
    write("resource: {}\nlocals: {long: " + "x".repeat(20 << 20) + "}");
    new InJvm(providers, environment, "agent", "validate", config).expect(0);
  }
}
