package dev.loam.authoring;

import dev.loam.testing.TestHost;
import org.junit.jupiter.api.Test;

/** Runs {@link TypedModelsTest} on terraform, tofu and the agent. */
class TypedModelsIT extends TypedModelsTest {
  @Test
  void theAgentTakesEveryKindOfMember() {
    everyKindOfMemberGoesInAndComesBack(TestHost.AGENT);
  }
}
