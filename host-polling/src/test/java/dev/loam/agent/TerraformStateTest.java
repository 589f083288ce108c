package dev.loam.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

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

    assertThat(onState("status").expect(1)).contains("pass it to import --tfstate");
    assertThat(tfstate).hasContent(content);
  }
}
