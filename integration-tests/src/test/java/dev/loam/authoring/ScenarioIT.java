package dev.loam.authoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.lab.Lab;
import dev.loam.fixtures.lab.LabProvider;
import dev.loam.it.world.Kubernetes;
import dev.loam.schema.Value;
import dev.loam.testing.Planned;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs {@link ScenarioTest} on real hosts, with the cases that only they can show. */
class ScenarioIT extends ScenarioTest {
  @ParameterizedTest
  @EnumSource(TestHost.class)
  void oneScenarioRunsEverywhere(TestHost host) {
    if (host == TestHost.KUBERNETES) {
      System.setProperty("LOAM_TEST_KUBECONFIG", Kubernetes.shared().admin().toString());
    }
    Lab lab = new Lab(directory);
    try (Scenario scenario =
        Scenario.on(
            host, new LabProvider(), Map.of("directory", directory, "api_key", "hush-hush"))) {
      TestResource thing = scenario.resource("lab_thing");
      String id =
          thing
              .apply(
                  Map.of(
                      "name",
                      "a",
                      "note",
                      "${x} %{y} ${{ z }}",
                      "secret",
                      "hush",
                      "password",
                      "quiet"))
              .get("id")
              .asString();
      assertThat(lab.only("a"))
          .containsEntry("note", "${x} %{y} ${{ z }}")
          .containsEntry("password", "quiet");

      lab.edit("a", "size", "9");
      thing.expectPlan(Planned.UPDATE);
      assertThat(thing.apply().get("size")).isEqualTo(Value.of(1));
      thing.expectImport(id);
      thing.expectPlan(Map.of("name", "b"), Planned.REPLACE);
      lab.set("update", Lab.Hook.REJECT);
      thing.expectError(Map.of("name", "a", "size", 2), "the lab refused at update");
      assertThat(scenario.read("lab_lookup", Map.of("name", "a")).get("size"))
          .isEqualTo(Value.of(1));

      lab.clear("update");
      scenario.upgradeTo(new LabProvider());
      assertThat(thing.apply().get("id").asString()).isEqualTo(id);
    }
    assertThat(lab.names()).isEmpty();
  }
}
