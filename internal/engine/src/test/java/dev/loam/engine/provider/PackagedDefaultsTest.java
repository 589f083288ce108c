package dev.loam.engine.provider;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.Provider;
import dev.loam.api.Registry;
import dev.loam.engine.lifecycle.Category;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackagedDefaultsTest {
  @org.immutables.value.Value.Immutable
  interface Settings {
    /** The build cannot see through reflection. */
    @org.immutables.value.Value.Default
    default String region() {
      try {
        return (String)
            System.class.getMethod("getProperty", String.class).invoke(null, "loam.test.region");
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private static ProviderDefinition in(String region) {
    System.setProperty("loam.test.region", region);
    return new ProviderDefinition(
        new Provider() {
          @Override
          public String name() {
            return "x";
          }

          @Override
          public void define(Registry registry) {
            registry.connect(Settings.class, settings -> settings);
          }
        },
        "");
  }

  @Test
  void aDefaultThatIsNotWhatWasPackagedIsRefusedHoweverItVaries(@TempDir Path jar)
      throws IOException {
    Path resource = jar.resolve(PackagedDefaults.resource("x"));
    Files.createDirectories(resource.getParent());
    Files.writeString(resource, PackagedDefaults.of(in("eu")));
    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
      PackagedDefaults packaged = new PackagedDefaults(loader, "x");
      packaged.check(Category.PROVIDER, "x", in("eu").schema().settings());
      assertThatThrownBy(() -> packaged.check(Category.PROVIDER, "x", in("us").schema().settings()))
          .hasMessageContaining(
              "x.region: its default is not what it was when the provider was packaged");
    }
  }
}
