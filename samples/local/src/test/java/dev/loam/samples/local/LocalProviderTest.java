package dev.loam.samples.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.testing.Planned;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LocalProviderTest {
  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource(names = {"IN_PROCESS", "AGENT"})
  void aDirectoryIsRepairedAndImported(TestHost host) throws IOException {
    Path path = directory.resolve("made");
    try (Scenario scenario = Scenario.on(host, new LocalProvider())) {
      TestResource made = scenario.resource("local_directory");
      made.apply(Map.of("path", path, "permission", "770"));
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
      made.expectPlan(Planned.UPDATE);
      made.apply();
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
          .isEqualTo("rwxrwx---");
      made.expectImport(path.toString());
    }
    assertThat(path).doesNotExist();
  }

  @Test
  void aLineLeavesTheRestOfItsFileAlone() throws IOException {
    Path file = Files.writeString(directory.resolve("hosts"), "first\n");
    try (Scenario scenario = Scenario.on(TestHost.IN_PROCESS, new LocalProvider())) {
      scenario.resource("local_line").apply(Map.of("filename", file, "line", "second"));
      assertThat(file).hasContent("first\nsecond");
    }
    assertThat(file).hasContent("first");
  }

  @Test
  void aLineTakesItsFilesLineEnding() throws IOException {
    Path file = Files.writeString(directory.resolve("hosts"), "first\r\n");
    try (Scenario scenario = Scenario.on(TestHost.IN_PROCESS, new LocalProvider())) {
      scenario.resource("local_line").apply(Map.of("filename", file, "line", "second"));
      assertThat(Files.readString(file)).isEqualTo("first\r\nsecond\r\n");
    }
  }

  @Test
  void aFileNeedsOneSourceAndAnOctalModeAndKeepsWhatIsThereIfItsSourceIsMissing()
      throws IOException {
    Path file = Files.writeString(directory.resolve("kept"), "precious");
    try (Scenario scenario = Scenario.on(TestHost.IN_PROCESS, new LocalProvider())) {
      TestResource it = scenario.resource("local_file");
      it.expectError(
          Map.of("filename", file),
          "exactly one of content, sensitive_content, content_base64, source must be set");
      it.expectError(
          Map.of("filename", file, "content", "", "file_permission", "999"),
          "file_permission: must be three octal digits");
      it.expectError(
          Map.of("filename", file, "source", directory.resolve("absent")), "NoSuchFileException");
    }
    assertThat(file).hasContent("precious");
  }
}
