package dev.loam.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import dev.loam.fixtures.lab.LabProvider;
import dev.loam.it.world.Kubernetes;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What every host must do when a provider fails: say so, show no secret, and neither lose nor
 * duplicate an object.
 */
@ParameterizedClass
@EnumSource(
    value = TestHost.class,
    names = {"TERRAFORM", "TOFU", "AGENT", "KUBERNETES"})
class FailureContractIT {
  private final TestHost host;
  private Lab lab;
  private Scenario scenario;
  private TestResource thing;

  FailureContractIT(TestHost host) {
    this.host = host;
  }

  @BeforeEach
  void start(@TempDir Path directory) {
    if (host == TestHost.KUBERNETES) {
      System.setProperty("LOAM_TEST_KUBECONFIG", Kubernetes.shared().admin().toString());
    }
    lab = new Lab(directory);
    scenario = Scenario.on(host, new LabProvider(), Map.of("directory", directory));
    thing = scenario.resource("lab_thing");
  }

  @AfterEach
  void destroyLeavesNothing() {
    scenario.close();
    assertThat(lab.names()).isEmpty();
  }

  /** Applies arguments while a call fails, and then lets that call work again. */
  private String failing(String point, Lab.Hook hook, Map<String, ?> arguments) {
    lab.set(point, hook);
    try {
      return thing.expectError(arguments, "at " + point);
    } finally {
      lab.clear(point);
    }
  }

  /** The controller reports the last failure until its next try, so this waits for that. */
  private Map<String, String> converged(Map<String, ?> arguments) {
    Waits.until(() -> thing.apply(arguments));
    assertThat(lab.ids()).hasSize(1);
    return lab.only("a");
  }

  @Test
  void aRejectedCreateMakesNothingAndIsTriedAgain() {
    failing("before-create", Lab.Hook.REJECT, Map.of("name", "a"));
    assertThat(converged(Map.of("name", "a"))).containsEntry("size", "1");
  }

  @Test
  void whatACreateMadeBeforeItFailedIsReplacedAndNotLeftBehind() {
    Map<String, ?> arguments = Map.of("name", "a", "note", "two steps");
    failing("after-checkpoint", Lab.Hook.FAIL, arguments);
    converged(arguments);
    assertThat(lab.calls("delete")).isNotEmpty();
  }

  @Test
  void aFailedUpdateKeepsTheObjectHidesItsSecretAndIsTriedAgain() {
    String id = converged(Map.of("name", "a")).get("id");
    Map<String, ?> changed = Map.of("name", "a", "secret", "MARKER-secret");
    assertThat(failing("update", Lab.Hook.FAIL, changed)).doesNotContain("MARKER");
    assertThat(converged(changed)).containsEntry("id", id).containsEntry("secret", "MARKER-secret");
  }

  @Test
  void aFailedReadIsNotTakenForAbsence() {
    String id = converged(Map.of("name", "a")).get("id");
    failing("read", Lab.Hook.FAIL, Map.of("name", "a", "size", 2));
    assertThat(converged(Map.of("name", "a", "size", 2))).containsEntry("id", id);
  }

  @Test
  void aReplacementWhoseDeleteFailsMakesNoSecondObject() {
    converged(Map.of("name", "a"));
    failing("delete", Lab.Hook.REJECT, Map.of("name", "a", "parent", "other"));
    assertThat(converged(Map.of("name", "a", "parent", "other"))).containsEntry("parent", "other");
    assertThat(lab.calls("before-create")).hasSize(2);
  }
}
