package dev.loam.launcher;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProviderJarsTest {
  @TempDir Path directory;

  private Path jar(String entry, String text) throws IOException {
    Path jar = directory.resolve("provider.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry(entry));
      out.write(text.getBytes(StandardCharsets.UTF_8));
    }
    return jar;
  }

  @ParameterizedTest
  @CsvSource({
    "META-INF/loam-sdk-version,99.0.0,Use a Loam that is at least as new",
    "README,hello,No jar there names a provider class",
    "META-INF/services/dev.loam.api.Provider,acme.Missing,acme.Missing"
  })
  void aJarThatCannotServeIsRefusedWithItsPathAndTheCause(String entry, String text, String cause)
      throws IOException {
    Path jar = jar(entry, text);
    assertThatThrownBy(() -> ProviderJars.at(jar).providers())
        .hasMessageContaining(jar.toString())
        .hasMessageContaining(cause);
  }
}
