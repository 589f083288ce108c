package dev.loam.authoring;

import dev.loam.testing.TestHost;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs {@link ContractTest} on terraform and tofu, and lagging reads under the agent too. */
class ContractIT extends ContractTest {
  @ParameterizedTest
  @EnumSource(names = {"TERRAFORM", "AGENT"})
  void aResourceWhoseReadsLagKeepsTheContract(TestHost host) {
    check(host, new Lagging(3), Duration.ofMinutes(1));
  }
}
