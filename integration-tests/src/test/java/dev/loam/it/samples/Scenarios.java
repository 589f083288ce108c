package dev.loam.it.samples;

import dev.loam.api.Provider;
import dev.loam.it.world.Kubernetes;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import java.util.Map;

/** Starts scenarios, with the test cluster for those that need it. */
final class Scenarios {
  private Scenarios() {}

  static Scenario on(TestHost host, Provider provider, Map<String, ?> settings) {
    if (host == TestHost.KUBERNETES) {
      System.setProperty("LOAM_TEST_KUBECONFIG", Kubernetes.shared().admin().toString());
    }
    return Scenario.on(host, provider, settings);
  }
}
