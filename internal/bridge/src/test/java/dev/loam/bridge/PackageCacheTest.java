package dev.loam.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackageCacheTest {
  @TempDir Path directory;
  private Path binary;
  private Path home;
  private int runs;

  @BeforeEach
  void install() throws IOException {
    binary =
        Files.writeString(
            Files.createDirectory(directory.resolve("package")).resolve("binary"), "one");
    home = directory.resolve("cache");
  }

  private String get(String what) throws IOException {
    return new String(
        new PackageCache(Optional.of(home))
            .get(
                binary.getParent(),
                what,
                () -> {
                  runs++;
                  return Files.readAllBytes(binary);
                }),
        UTF_8);
  }

  @Test
  void theWorkIsDoneOnceForAPackageThatStaysAsItIs() throws IOException {
    assertThat(List.of(get("text"), get("text"))).containsOnly("one");
    assertThat(runs).isOne();
  }

  @Test
  void aFileThatKeepsItsSizeAndItsTimeIsStillSeenToHaveChanged() throws IOException {
    get("text");
    FileTime modified = Files.getLastModifiedTime(binary);
    Object changed = Files.getAttribute(binary, "unix:ctime");
    do {
      Files.setLastModifiedTime(Files.writeString(binary, "two"), modified);
    } while (Files.getAttribute(binary, "unix:ctime").equals(changed));

    assertThat(get("text")).isEqualTo("two");
  }

  @Test
  void aNewFileCountsAsAChange() throws IOException {
    get("text");
    Files.writeString(binary.resolveSibling("library"), "");
    get("text");

    assertThat(runs).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2, 34, 35})
  void whatIsCutShortOrDamagedIsPassedOver(int length) throws IOException {
    get("text");
    Path kept = home.toFile().listFiles()[0].toPath();
    byte[] content = Files.readAllBytes(kept);
    content[0]++;
    Files.write(kept, Arrays.copyOf(content, length));

    assertThat(get("text")).isEqualTo("one");
  }

  @Test
  void aCacheThatCannotBeWrittenOnlyCostsTime() throws IOException {
    Files.writeString(home, "");

    assertThat(get("text")).isEqualTo("one");
  }

  @Test
  void itStaysSmall() throws IOException {
    for (int i = 0; i < PackageCache.FILES_KEPT + 3; i++) {
      get("text" + i);
    }

    assertThat(home.toFile().list()).hasSize(PackageCache.FILES_KEPT);
  }
}
