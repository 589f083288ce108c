package dev.loam.packager;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.value.Json;
import dev.loam.schema.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublicationTest {
  private static final String ZIP = "h/a/n/n_1.0.0_linux_amd64.zip";

  @TempDir Path built;
  @TempDir Path site;

  private List<Archive> archives(String version, String platform, String content)
      throws IOException {
    Path zip = Files.writeString(built.resolve("n_" + version + "_" + platform + ".zip"), content);
    return List.of(new Archive(platform, zip, content, content));
  }

  private void add(String version, String platform, String content) throws IOException {
    Mirror.of("h/a/n", version, archives(version, platform, content))
        .writeTo(new DirectoryDestination(site));
  }

  private Publication registry(String version) throws IOException {
    return Registry.of(
        "h:8443/a/n",
        version,
        archives(version, "linux_amd64", "a"),
        Files.writeString(built.resolve("SUMS"), version),
        new Signing.Signature("signed".getBytes(UTF_8), "ID", "KEY"));
  }

  private Value json(String file) throws IOException {
    return Json.parse(Files.readString(site.resolve(file)));
  }

  @Test
  void aReleaseJoinsTheVersionsAndPlatformsThatAreThere() throws IOException {
    add("1.0.0", "linux_amd64", "a");
    add("1.1.0", "linux_amd64", "b");
    add("1.1.0", "darwin_arm64", "c");
    assertThat(json("h/a/n/index.json").get("versions").entries())
        .containsOnlyKeys("1.0.0", "1.1.0");
    assertThat(json("h/a/n/1.1.0.json").get("archives").entries())
        .containsOnlyKeys("linux_amd64", "darwin_arm64");
  }

  @Test
  void aPublishedZipIsNotReplacedByAnother() throws IOException {
    add("1.0.0", "linux_amd64", "a");
    add("1.0.0", "linux_amd64", "a");
    assertThatThrownBy(() -> add("1.0.0", "linux_amd64", "b"))
        .hasMessageContaining("1.0.0 is already published");
    assertThat(site.resolve(ZIP)).hasContent("a");
  }

  @Test
  void anUploadThatWasCutOffIsFinished() throws IOException {
    Directories.write(site.resolve(ZIP), "ab");
    add("1.0.0", "linux_amd64", "abc");
    assertThat(site.resolve(ZIP)).hasContent("abc");
  }

  @Test
  void anIndexThatCannotBeReadIsLeftAsItIs() throws IOException {
    Path index = Directories.write(site.resolve("h/a/n/index.json"), "[]");
    assertThatThrownBy(() -> add("1.0.0", "linux_amd64", "a"))
        .hasMessageContaining(index.toString());
    assertThat(index.getParent().toFile().list()).containsExactly("index.json");
  }

  @Test
  void aHostsOtherServicesStayAndItsOtherRegistryIsNotDisplaced() throws IOException {
    Path discovery =
        Directories.write(
            site.resolve(".well-known/terraform.json"), "{\"providers.v1\": \"/api/\"}");
    assertThatThrownBy(() -> registry("1.0.0").writeTo(new DirectoryDestination(site)))
        .hasMessageContaining("another provider registry");
    Files.writeString(discovery, "{\"modules.v1\": \"/modules/\"}");
    registry("1.0.0").writeTo(new DirectoryDestination(site));
    assertThat(json(".well-known/terraform.json").entries())
        .containsOnlyKeys("modules.v1", "providers.v1");
  }

  /** Fails the write after a number of them. */
  private Destination failingAfter(int writes) {
    Destination real = new DirectoryDestination(site);
    return new Destination() {
      private int left = writes;

      @Override
      public Optional<byte[]> read(String path) throws IOException {
        return real.read(path);
      }

      @Override
      public void write(String path, byte[] content) throws IOException {
        if (left-- == 0) {
          throw new IOException("cut off");
        }
        real.write(path, content);
      }

      @Override
      public String name(String path) {
        return path;
      }
    };
  }

  @Test
  void aVersionIsListedOnlyOnceItIsWholeAndEachRepeatGoesOn() throws IOException {
    registry("1.0.0").writeTo(new DirectoryDestination(site));
    // The zip, the checksums, the signature and the platform's document come before the list.
    for (int i = 0; i < 4; i++) {
      assertThatThrownBy(() -> registry("1.1.0").writeTo(failingAfter(1))).hasMessage("cut off");
      assertThat(json("v1/providers/a/n/versions").get("versions").elements()).hasSize(1);
    }
    registry("1.1.0").writeTo(failingAfter(1));
    registry("1.1.0").writeTo(failingAfter(0));
    assertThat(json("v1/providers/a/n/versions").get("versions").elements())
        .map(entry -> entry.get("version").asString())
        .containsExactly("1.0.0", "1.1.0");
  }

  @Test
  void publishedChecksumsDoNotGrow() throws IOException {
    Directories.write(site.resolve("v1/providers/a/n/1.0.0/SUMS"), "1.0");
    assertThatThrownBy(() -> registry("1.0.0").writeTo(new DirectoryDestination(site)))
        .hasMessageContaining("already published");
  }

  @Test
  void aServerThatHidesItsFilesGetsNoIndex() throws IOException {
    List<String> written = new ArrayList<>();
    Destination hiding =
        new Destination() {
          @Override
          public Optional<byte[]> read(String path) {
            return Optional.empty();
          }

          @Override
          public void write(String path, byte[] content) {
            written.add(path);
          }

          @Override
          public String name(String path) {
            return path;
          }
        };
    assertThatThrownBy(() -> registry("1.0.0").writeTo(hiding))
        .hasMessageContaining("Cannot read back");
    assertThat(written).singleElement().asString().endsWith(".zip");
  }
}
