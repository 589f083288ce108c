package dev.loam.authoring;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.loam.fixtures.LongRun;
import dev.loam.it.world.Kubernetes;
import dev.loam.testing.TestHost;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Runs {@link ShopTest} on terraform and tofu, and its resources' cases on the other hosts. */
class ShopIT extends ShopTest {
  @Test
  void theAgentDoesTheSame() {
    new ShopTest().aResourceTakesAndReturnsItsOwnModels(TestHost.AGENT);
    new ShopTest().warningsAreThoseOfTheLastStep(TestHost.AGENT);
    referencesAndImports(TestHost.AGENT);
  }

  @Test
  void theControllerWarnsToo() {
    useCluster();
    warningsAreThoseOfTheLastStep(TestHost.KUBERNETES);
  }

  @TestFactory
  Stream<DynamicTest> longRun() {
    return Stream.of(
            dynamicTest(
                "the controller follows references, and keeps the contract while reads lag",
                () -> {
                  useCluster();
                  referencesAndImports(TestHost.KUBERNETES);
                  ContractTest.check(
                      TestHost.KUBERNETES, new ContractTest.Lagging(6), Duration.ofMinutes(1));
                }))
        .filter(any -> LongRun.ON);
  }

  private static void referencesAndImports(TestHost host) {
    new ShopTest().aReplacementTakesWhatRefersToItAlongInOrder(host);
    new ShopTest().aSoundResourceWithACompositeIdKeepsTheContract(host);
    new ShopTest().anImportIsComparedByTheKeysThatAreManaged(host);
  }

  private static void useCluster() {
    System.setProperty("LOAM_TEST_KUBECONFIG", Kubernetes.shared().admin().toString());
  }
}
