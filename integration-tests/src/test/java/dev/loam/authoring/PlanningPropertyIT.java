package dev.loam.authoring;

import dev.loam.testing.TestHost;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs {@link PlanningPropertyTest} on real hosts, with the cases that only they can show. */
class PlanningPropertyIT extends PlanningPropertyTest {
  @ParameterizedTest
  @MethodSource
  void onTerraform(int seed) {
    check(TestHost.TERRAFORM, seed);
  }
}
