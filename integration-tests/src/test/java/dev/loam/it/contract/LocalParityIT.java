package dev.loam.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.value.Json;
import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Terraform;
import dev.loam.schema.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The sample beside hashicorp/local 2.9.0, on one configuration in which only the source differs.
 */
class LocalParityIT {
  private static final String CONFIG =
      """
      resource "local_file" "text" {
        filename = "a/b/text.txt"
        content  = "h\u00e9llo\\n"
      }
      resource "local_file" "bytes" {
        filename             = "private/bytes.bin"
        content_base64       = "AP8QgA=="
        file_permission      = "600"
        directory_permission = "0700"
      }
      resource "local_file" "secret" {
        filename          = "./secret.txt"
        sensitive_content = "hush"
        file_permission   = "0666"
      }
      resource "local_file" "copy" {
        filename = "copy.txt"
        source   = local_file.text.filename
      }
      resource "local_file" "empty" {
        filename = "empty.txt"
        content  = ""
      }
      """;

  @TempDir Path directory;

  @Test
  void hasTheSameSchemaStateAndFiles() throws IOException {

    Terraform go =
        Terraform.installed(
                "terraform", directory.resolve("go"), "hashicorp/local", Built.goMirror())
            .configure(CONFIG);
    Terraform loam =
        Terraform.installed(
                "terraform",
                directory.resolve("loam"),
                "example.com/loam/local",
                Built.LOCAL_MIRROR)
            .configure(CONFIG);

    assertThat(schema(loam)).hasSize(14).isEqualTo(schema(go));
    go.apply().expect(0);
    loam.apply().expect(0);
    for (String name : List.of("text", "bytes", "secret", "copy", "empty")) {
      assertThat(loam.instance(name)).isEqualTo(go.instance(name));
      String file = go.attributes(name).get("filename").asString();
      Path ours = directory.resolve("loam").resolve(file).normalize();
      Path theirs = directory.resolve("go").resolve(file).normalize();
      assertThat(ours).hasSameBinaryContentAs(theirs);
      assertThat(Files.getPosixFilePermissions(ours))
          .isEqualTo(Files.getPosixFilePermissions(theirs));
      assertThat(Files.getPosixFilePermissions(ours.getParent()))
          .isEqualTo(Files.getPosixFilePermissions(theirs.getParent()));
    }

    Io.write(
        directory.resolve("loam/terraform.tfstate"),
        Io.read(directory.resolve("go/terraform.tfstate"))
            .replaceAll("[\\w.]+/hashicorp", "example.com/loam"));
    loam.plan().expect(0);
  }

  /** Returns each attribute's type and flags. The prose is each project's own. */
  private static Map<String, Map<String, Value>> schema(Terraform terraform) {
    Value provider =
        Json.parse(terraform.run("providers", "schema", "-json").expect(0).out())
            .get("provider_schemas")
            .entries()
            .values()
            .iterator()
            .next();
    Map<String, Map<String, Value>> attributes = new TreeMap<>();
    provider
        .get("resource_schemas")
        .get("local_file")
        .get("block")
        .get("attributes")
        .entries()
        .forEach(
            (name, attribute) -> {
              attributes.put(name, new TreeMap<>(attribute.entries()));
              attributes
                  .get(name)
                  .keySet()
                  .removeAll(List.of("description", "description_kind", "deprecation_message"));
            });
    return attributes;
  }
}
