package dev.loam.packager;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MirrorTest {
  @TempDir Path directory;

  private Mirror mirror(String version) {
    return new Mirror(directory, "h/a/n", version);
  }

  private void add(String version, String platform, String content) throws IOException {
    Path zip =
        Files.writeString(directory.resolve("n_" + version + "_" + platform + ".zip"), content);
    mirror(version).add(List.of(new Mirror.Archive(platform, zip, List.of("zh:" + content))));
  }

  private Set<String> keys(String file, String member) throws IOException {
    return Json.parse(Files.readString(directory.resolve("h/a/n/" + file)))
        .get(member)
        .entries()
        .keySet();
  }

  @Test
  void aReleaseJoinsTheVersionsAndPlatformsThatAreThere() throws IOException {
    add("1.0.0", "linux_amd64", "a");
    add("1.1.0", "linux_amd64", "b");
    add("1.1.0", "darwin_arm64", "c");
    assertThat(keys("index.json", "versions")).containsExactlyInAnyOrder("1.0.0", "1.1.0");
    assertThat(keys("1.1.0.json", "archives"))
        .containsExactlyInAnyOrder("linux_amd64", "darwin_arm64");
  }

  @Test
  void aPublishedZipIsNotReplacedByAnother() throws IOException {
    add("1.0.0", "linux_amd64", "a");
    add("1.0.0", "linux_amd64", "a");
    assertThatThrownBy(() -> add("1.0.0", "linux_amd64", "b"))
        .hasMessageContaining("already has 1.0.0");
    assertThat(directory.resolve("h/a/n/n_1.0.0_linux_amd64.zip")).hasContent("a");
  }

  @Test
  void removingAVersionLeavesItsPreReleases() throws IOException {
    add("1.0.0-rc1", "linux_amd64", "a");
    add("1.0.0", "linux_amd64", "a");
    mirror("1.0.0").removeVersion();
    assertThat(directory.resolve("h/a/n").toFile().list())
        .containsExactlyInAnyOrder("index.json", "1.0.0-rc1.json", "n_1.0.0-rc1_linux_amd64.zip");
  }

  @Test
  void anIndexThatCannotBeReadIsLeftAsItIs() throws IOException {
    Path index = Directories.write(directory.resolve("h/a/n/index.json"), "[]");
    assertThatThrownBy(() -> add("1.0.0", "linux_amd64", "a"))
        .hasMessageContaining(index.toString());
    assertThat(index.getParent().toFile().list()).containsExactly("index.json");
  }
}
