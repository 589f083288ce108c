package dev.loam.packager;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.launcher.ProviderJars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GoalsTest {
  @TempDir Path base;
  private Path jar;

  /** The jar has neither a manifest nor anything of Maven's. */
  @BeforeEach
  void buildTheJar() throws IOException {
    jar = jarOf(TopicsProvider.class);
  }

  private Path jarOf(Class<?> provider) throws IOException {
    SortedMap<String, Path> content = Directories.files(Path.of("target/test-classes"));
    content.put(
        "META-INF/services/dev.loam.api.Provider",
        Files.writeString(base.resolve("service"), provider.getName()));
    return Zips.ofFiles(content, base.resolve("bus.jar"));
  }

  private Goals goals(BuildTool tool, String version) {
    return new Goals(
        new Project(
            tool,
            base,
            base.resolve("out"),
            "example.com",
            "acme",
            version,
            List.of(jar),
            List.of(),
            List.of()),
        line -> {},
        line -> {});
  }

  private void released(String text) throws IOException {
    Directories.write(base.resolve("schemas/released.json"), text);
  }

  private static String stored(int format) throws IOException {
    return Files.readString(Path.of("src/test/resources/stored/" + format + "/released.json"));
  }

  @Test
  void aPackageKnowsItsVersionWhateverBuiltTheJar() throws IOException {
    goals(BuildTool.GRADLE, "1.2-SNAPSHOT").assemble();
    assertThat(ProviderJars.at(base.resolve("out/provider")).providers().get(0).schema().version())
        .isEqualTo("1.2-SNAPSHOT");
    assertThat(base.resolve("out/provider/bus.jar")).hasSameBinaryContentAs(jar);
  }

  @Test
  void aPageListsOnlyAllowedValuesAndGivesTheImportIdInItsOrder() throws IOException {
    goals(BuildTool.MAVEN, "1.0.0").docs();
    assertThat(base.resolve("docs/resources/topic.md"))
        .content()
        .contains(
            "`policy` (String) Must be one of \"delete\", \"compact\". Changing",
            "`later` (List of String) Must be one of \"archive\". Must have",
            "An import id is `zone/name`");
  }

  @Test
  void pagesThatOneToolWroteAreTheOthersToRewrite() throws IOException {
    goals(BuildTool.MAVEN, "1.0.0").docs();
    Goals gradle = goals(BuildTool.GRADLE, "1.0.0");
    assertThatThrownBy(gradle::check).hasMessageContaining("Run gradle loamDocs");
    gradle.docs();
    gradle.check();
  }

  @Test
  void aSnapshotIsNotReleased() {
    assertThatThrownBy(
            () ->
                goals(BuildTool.MAVEN, "1.0.0-SNAPSHOT").release(List.of(), List.of(), null, null))
        .hasMessageContaining("Cannot release 1.0.0-SNAPSHOT");
    assertThat(base.resolve("schemas")).doesNotExist();
  }

  @Test
  void aRecordOfFormat1StillOpensAndSaysNothingOfConstraints() throws IOException {
    released(stored(1));
    assertThatThrownBy(goals(BuildTool.MAVEN, "1.1.0")::check)
        .hasMessageContaining("p_it was removed");
    released(
        stored(2)
            .replace("\"constraints\"", "\"unread\"")
            .replace("\"format\": 2", "\"format\": 1"));
    goals(BuildTool.MAVEN, "1.1.0").check();
  }

  @Test
  void aRecordOfFormat2HoldsConstraintsToTheNextMajorVersion() throws IOException {
    released(stored(2));
    goals(BuildTool.MAVEN, "1.1.0").check();
    released(stored(2).replace("\"maximum\": 9", "\"maximum\": 10"));
    assertThatThrownBy(goals(BuildTool.MAVEN, "1.1.0")::check)
        .hasMessageContaining("bus_topic: partitions has changed its maximum from 10 to 9");
    goals(BuildTool.MAVEN, "2.0.0").check();
  }

  @Test
  void reorderingAnIdentityBreaksImportIds() throws IOException {
    released(stored(2).replace("zone/name", "name/zone"));
    assertThatThrownBy(goals(BuildTool.MAVEN, "1.1.0")::check)
        .hasMessageContaining("has changed its import id");
  }

  @Test
  void aRecordOfANewerFormatIsRefused() throws IOException {
    released(stored(2).replace("\"format\": 2", "\"format\": 3"));
    assertThatThrownBy(goals(BuildTool.MAVEN, "2.0.0")::check)
        .hasMessageContaining("not of format 1 or 2");
  }

  @Test
  void aNameThatAPlanRuleMisspellsFailsTheBuild() throws IOException {
    jar = jarOf(MisspeltProvider.class);
    assertThatThrownBy(() -> goals(BuildTool.MAVEN, "1.0.0").assemble())
        .hasMessageContaining("Did you mean partitions?");
  }
}
