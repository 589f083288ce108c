package dev.loam.authoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.agent.converge.work.Mode;
import dev.loam.api.Secret;
import dev.loam.it.world.Kubernetes;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs {@link PitfallsTest} on real hosts, with the cases that only they can show. */
class PitfallsIT extends PitfallsTest {
  @ParameterizedTest
  @EnumSource(names = {"IN_PROCESS", "KUBERNETES"})
  void aTestCanPassAModelsOwnValuesAndAcronymsStayWhole(TestHost host) {
    System.setProperty("LOAM_TEST_KUBECONFIG", Kubernetes.shared().admin().toString());
    var fake = new Fake.Plain<Remote>() {};
    try (Scenario scenario = Scenario.on(host, fake.provider())) {
      scenario
          .resource("fake_it")
          .apply(
              Map.of(
                  "mode",
                  Mode.NO_TAGS,
                  "token",
                  Secret.of("hush"),
                  "allowed_ips",
                  List.of("a"),
                  "enable_ipv6",
                  true,
                  "url_limits",
                  Map.of("per_host", Map.of("a_b", List.of(1)))));
      assertThat(fake.stored.spec())
          .isEqualTo(
              new Remote(
                  Mode.NO_TAGS,
                  Secret.of("hush"),
                  List.of("a"),
                  Optional.of(true),
                  Optional.of(new Limits(Map.of("a_b", List.of(1))))));
    }
  }
}
