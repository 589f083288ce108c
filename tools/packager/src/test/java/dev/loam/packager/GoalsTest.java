package dev.loam.packager;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.loam.launcher.ProviderJars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GoalsTest {
  private static final ReleaseSettings UNSIGNED =
      new ReleaseSettings(List.of(), List.of(), List.of(), null, null);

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

  private Goals goals(BuildTool tool, String version) throws IOException {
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
            "`retention` (String) Written as a duration with a unit, such as 500ms",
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
    assertThatThrownBy(() -> goals(BuildTool.MAVEN, "1.0.0-SNAPSHOT").release(UNSIGNED))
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

  @Test
  void belowOneTheSecondNumberIsTheMajorVersion() throws IOException {
    released(
        stored(2)
            .replace("zone/name", "name/zone")
            .replaceFirst("\"version\": \"[^\"]*\"", "\"version\": \"0.1.0\""));
    assertThatThrownBy(goals(BuildTool.MAVEN, "0.1.1")::check)
        .hasMessageContaining("breaks users of 0.1.0");
    goals(BuildTool.MAVEN, "0.2.0").check();
    goals(BuildTool.MAVEN, "1.0.0").check();
  }

  @Test
  void oneBreakCanBeAcceptedAndTheOthersStillFail() throws IOException {
    String wider = stored(2).replace("\"maximum\": 9", "\"maximum\": 10");
    released(wider);
    String refusal = catchThrowable(goals(BuildTool.MAVEN, "1.1.0")::check).getMessage();
    Directories.write(
        base.resolve(refusal.replaceFirst("(?s).*(schemas/\\S+\\.txt).*", "$1")),
        "\uFEFF  resource type bus_topic: partitions has changed its maximum from 10 to 9 \r\n");
    goals(BuildTool.MAVEN, "1.1.0").check();
    released(wider.replace("zone/name", "name/zone"));
    assertThatThrownBy(goals(BuildTool.MAVEN, "1.1.0")::check)
        .hasMessageContaining("import id")
        .hasMessageNotContaining("maximum");
  }

  @Test
  void aPageHasTheImportScript() throws IOException {
    Directories.write(
        base.resolve("examples/resources/bus_topic/import.sh"),
        "terraform import bus_topic.a z/n\r\n");
    goals(BuildTool.MAVEN, "1.0.0").docs();
    assertThat(base.resolve("docs/resources/topic.md"))
        .content()
        .endsWith("```shell\nterraform import bus_topic.a z/n\n```\n");
  }

  @ParameterizedTest
  @CsvSource({
    ",,Nowhere to publish",
    ",'',must begin with https://",
    "https://r.example/,,needs a signed release",
    ",r.example/terraform,must begin with https://",
    ",me:hush@r.example/terraform,must begin with https://",
    ",https://me:hush@r.example/,no password",
    ",https://me:hush@r.example/a b,no password",
    ",http://r.example/,unencrypted"
  })
  void aWrongPlaceToPublishIsRefusedBeforeAnythingIsBuilt(
      String registry, String mirror, String message) {
    assertThatThrownBy(
            () ->
                goals(BuildTool.MAVEN, "1.0.0")
                    .publish(UNSIGNED, registry, mirror, new Login("me", "hush", "")))
        .hasMessageContaining(message)
        .hasMessageNotContaining("hush");
    assertThat(base.resolve("out")).doesNotExist();
  }

  @Test
  void aRuntimeHasNoCompilerThoughALibraryRefersToIt() throws IOException {
    Zips.ofTexts(Map.of("A.class", "com/sun/source/util/Trees java/sql/Driver"), jar);
    assertThat(JdkModules.usedBy(List.of(jar))).contains("java.sql").doesNotContain("jdk.compiler");
  }
}
