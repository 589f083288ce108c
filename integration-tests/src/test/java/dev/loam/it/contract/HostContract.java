package dev.loam.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every host must do with the one packaged {@code local_file} class. */
abstract class HostContract {
  @TempDir Path directory;

  /**
   * Asks for the file to have this content, and returns the id that the host reports once it has
   * converged.
   */
  abstract String converge(Path file, String content);

  /** Checks that the host, looking again, finds nothing to do. */
  abstract void expectNothingToDo();

  abstract void destroy();

  @Test
  void managesAFileThroughItsWholeLife() throws IOException {
    Path file = directory.resolve("made/for/it.txt");
    assertThat(converge(file, "hi")).isEqualTo("c22b5f9178342609428d6f51b2c5af4c0bde6a42");
    assertThat(file).hasContent("hi");

    var written = Files.getLastModifiedTime(file);
    expectNothingToDo();
    assertThat(Files.getLastModifiedTime(file)).isEqualTo(written);

    assertThat(converge(file, "abc")).isEqualTo("a9993e364706816aba3e25717850c26c9cd0d89d");
    assertThat(file).hasContent("abc");

    Files.writeString(file, "edited outside");
    converge(file, "abc");
    assertThat(file).hasContent("abc");

    Files.delete(file);
    converge(file, "abc");
    assertThat(file).hasContent("abc");

    destroy();
    assertThat(file).doesNotExist();
  }
}
