package dev.loam.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.launcher.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginFinderTest {
  @TempDir Path mirror;

  private void install(String name, String platform) throws IOException {
    Path home =
        Files.createDirectories(mirror.resolve("example.com/acme/" + name + "/1.0.0/" + platform));
    assertThat(
            Files.createFile(home.resolve("terraform-provider-" + name + "_v1.0.0"))
                .toFile()
                .setExecutable(true))
        .isTrue();
  }

  @Test
  void aMirrorOffersTheProvidersThatItHasForThisPlatform() throws IOException {
    install("notes", Platform.current());
    install("other", "plan9_mips");
    assertThat(new PluginFinder().find(mirror))
        .extracting(ProviderSource::name)
        .containsExactly("notes");
  }

  @Test
  void aDirectoryOfJarsIsLeftToTheLauncher() throws IOException {
    install("notes", Platform.current());
    Files.createFile(mirror.resolve("notes.jar"));
    assertThat(new PluginFinder().find(mirror)).isEmpty();
  }
}
