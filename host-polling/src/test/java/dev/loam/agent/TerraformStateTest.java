package dev.loam.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.lab.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The mistakes that are made on the way from Terraform and back. {@code MigrationIT} has the real
 * thing.
 */
class TerraformStateTest extends AgentFixture {
  private Path tfstate;

  @BeforeEach
  void exportTwo() {
    things("f: {for_each: [a, b], name: '${{ each.key }}', secret: MARKER-secret}");
    apply();
    tfstate = directory.resolve("terraform.tfstate");
    export().expect(0);
    config = directory.resolve("generated.yaml");
  }

  private InJvm export() {
    return onState("export", "--tfstate", tfstate, "--source", "example.com/loam/lab");
  }

  private InJvm generate(Path secrets) {
    return onState(
        "import", "--tfstate", tfstate, "--generate-config", config, "--generate-vars", secrets);
  }

  @Test
  void noFileIsOverwrittenAndNoStateIsAddedTo() {
    assertThat(export().expect(1)).contains("exists already");
    assertThat(generate(tfstate).expect(1)).contains("exists already");
    assertThat(generate(config).expect(1)).contains("need a file each");
    assertThat(generate(directory.resolve("secrets.yaml")).expect(1))
        .contains("Name a new state file");
    assertThat(config).doesNotExist();
  }

  @Test
  void aFailureLeavesNothingInTheWayOfTheNextTry() {
    state = directory.resolve("new.db");
    Path secrets = directory.resolve("secrets.yaml");
    config = directory.resolve("missing/generated.yaml");
    assertThat(generate(secrets).expect(1)).contains("Its directory does not exist");
    config = directory.resolve("generated.yaml");
    generate(secrets).expect(0);
    assertThat(Io.read(config)).contains("for_each").doesNotContain("MARKER");
    assertThat(agent("plan", "--var-file", secrets).expect(0)).contains("No changes");
  }

  @Test
  void aStateWithNothingInItIsRefusedAndNoFileIsWritten() {
    state = directory.resolve("new.db");
    for (String text : List.of("", "{\"version\": 4, \"resources\": []}")) {
      Io.write(tfstate, text);
      assertThat(generate(directory.resolve("secrets.yaml")).expect(1))
          .contains("check the directory and the workspace");
    }
    assertThat(config).doesNotExist();
    assertThat(state).doesNotExist();
  }

  @Test
  void aTerraformStateThatIsGivenAsTheAgentsIsPointedToImport() {
    String content = Io.read(tfstate);
    state = tfstate;
    Set<PosixFilePermission> shared = PosixFilePermissions.fromString("rw-r--r--");
    Io.io(() -> Files.setPosixFilePermissions(tfstate, shared));
    things();

    assertThat(onState("status").expect(1)).contains("pass it to import --tfstate");
    assertThat(agent("apply").expect(1)).contains("pass it to import --tfstate");
    assertThat(tfstate).hasContent(content);
    assertThat(Io.io(() -> Files.getPosixFilePermissions(tfstate))).isEqualTo(shared);
    assertThat(Path.of(tfstate + ".lock")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void objectsThatAreImportedUnderTheWrongSettingsAreNotCreatedThere(boolean generated) {
    state = directory.resolve("new.db");
    Lab wrong = new Lab(directory.resolve("wrong"));
    environment.put("LAB_DIRECTORY", wrong.directory().toString());
    Path secrets = directory.resolve("secrets.yaml");
    if (generated) {
      generate(secrets).expect(0);
    } else {
      things("f: {for_each: [a, b], name: '${{ each.key }}', secret: MARKER-secret}");
      Io.write(secrets, "{}");
      agent("import", "--tfstate", tfstate).expect(0);
    }

    assertThat(agent("apply", "--var-file", secrets).expect(1))
        .contains("its object cannot be found", "2 held");
    assertThat(wrong.names()).isEmpty();

    environment.put("LAB_DIRECTORY", lab.directory().toString());
    assertThat(agent("apply", "--var-file", secrets).expect(0)).contains("No changes");
  }

  private void edit(String from, String to) {
    state = directory.resolve("new.db");
    assertThat(Io.read(tfstate)).contains(from);
    Io.write(tfstate, Io.read(tfstate).replace(from, to));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "attributes"|"attributes_flat"|lab_thing.f["a"] is stored as attributes_flat
          "index_key"|"novel": 1, "index_key"|lab_thing.f["a"] has the field novel
          "mode"|"novel": 1, "mode"|has the field novel
          "lineage"|"novel": 1, "lineage"|it has the field novel
          "lineage"|"encrypted_data": "x", "lineage"|it is encrypted
          "index_key"|"status": "planned", "index_key"|has the status "planned"
          "index_key"|"deposed": "00000001", "index_key"|in the middle of a replacement
          """)
  void whatCannotBeCarriedOverIsRefusedByName(String from, String to, String message) {
    edit(from, to);
    assertThat(generate(directory.resolve("secrets.yaml")).expect(1)).contains(message);
  }

  @Test
  void anObjectThatMustOutliveItsEntryOrBeReplacedByCreatingFirstStaysSoBothWays()
      throws IOException {
    edit("\"index_key\"", "\"skip_destroy\": true, \"create_before_destroy\": true, \"index_key\"");
    things("f: {for_each: [a, b], name: '${{ each.key }}', secret: MARKER-secret}");
    assertThat(agent("import", "--tfstate", tfstate).expect(1)).contains("on_remove: keep");
    Files.delete(config);
    generate(directory.resolve("secrets.yaml")).expect(0);
    assertThat(Io.read(config)).contains("on_remove: keep", "create_before_destroy: true");
    Files.delete(tfstate);

    assertThat(export().expect(0)).contains("skip_destroy");

    assertThat(Io.read(tfstate))
        .containsPattern("\"skip_destroy\": ?true")
        .containsPattern("\"create_before_destroy\": ?true");
  }

  @Test
  void whatIsGeneratedIsProtectedEvenIfItsEntryIsDeletedBeforeAnyApply() {
    state = directory.resolve("new.db");
    generate(directory.resolve("secrets.yaml")).expect(0);
    assertThat(Io.read(directory.resolve("secrets.yaml"))).containsOnlyOnce("MARKER-secret");
    things();
    assertThat(agent("apply", "--auto-approve").expect(1)).contains("protected");
    assertThat(lab.names()).hasSize(2);
  }

  @Test
  void aProviderAddressFromBeforeSourceAddressesKeepsItsAlias() {
    edit("provider[\\\"example.com/loam/lab\\\"]", "provider.lab.eu");
    generate(directory.resolve("secrets.yaml")).expect(0);
    assertThat(Io.read(config)).contains("provider: lab.eu");
  }
}
