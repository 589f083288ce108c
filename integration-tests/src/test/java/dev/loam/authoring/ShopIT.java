package dev.loam.authoring;

import dev.loam.it.world.Kubernetes;
import dev.loam.testing.TestHost;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs {@link ShopTest} on terraform and tofu, and its resources' cases on the other hosts. */
class ShopIT extends ShopTest {
  @ParameterizedTest
  @EnumSource(names = {"AGENT", "KUBERNETES"})
  void theReconcilingHostsDoTheSame(TestHost host) {
    if (host == TestHost.KUBERNETES) {
      System.setProperty("LOAM_TEST_KUBECONFIG", Kubernetes.shared().admin().toString());
    }
    new ShopTest().aReplacementTakesWhatRefersToItAlongInOrder(host);
    new ShopTest().aSoundResourceWithACompositeIdKeepsTheContract(host);
    new ShopTest().warningsAreThoseOfTheLastStep(host);
  }
}
