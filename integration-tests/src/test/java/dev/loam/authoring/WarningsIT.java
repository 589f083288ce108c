package dev.loam.authoring;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.None;
import dev.loam.api.Provider;
import dev.loam.api.Versions;
import dev.loam.it.world.Terraform;
import dev.loam.schema.Diagnostic;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WarningsIT {
  record Spec(String name) {}

  static final class Thing extends Fake.Plain<Spec> {}

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"terraform", "tofu"})
  void everyResourcesWarningIsShown(String program) {
    Provider provider =
        new Thing()
            .provider(
                options ->
                    options.plan(
                        plan -> {
                          String name = plan.planned("name").asString();
                          plan.warn(
                              name.equals("a") ? "Keys will move." : "All data will be lost.");
                          plan.warn(Diagnostic.of("Own summary", "About " + name + ".").at("name"));
                        }));
    try (Terraform terraform = Terraform.attached(program, directory, provider)) {
      String output =
          terraform
              .configure(
                  Stream.of("a", "b", "c")
                      .map(
                          name ->
                              "resource \"fake_it\" \"%1$s\" { name = \"%1$s\" }\n".formatted(name))
                      .collect(joining()))
              .plan()
              .expect(2)
              .all();
      assertThat(output)
          .contains(
              "Keys will move.", "All data will be lost. (2)", "About a.", "About b.", "About c.")
          .doesNotContain("more similar warning");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"terraform", "tofu"})
  void aClientLearnsTheHostsVersion(String program) {
    List<Versions> seen = new CopyOnWriteArrayList<>();
    Provider provider =
        Fake.defining(
            registry ->
                registry
                    .connectWithVersions(None.class, (none, versions) -> seen.add(versions))
                    .resource("it", Thing.class, client -> new Thing()));
    try (Terraform terraform = Terraform.attached(program, directory, provider)) {
      terraform.configure("resource \"fake_it\" \"a\" { name = \"a\" }").apply().expect(0);
      assertThat(terraform.run("version").expect(0).out())
          .contains(" v" + seen.get(0).terraform().orElseThrow() + "\n");
    }
  }
}
