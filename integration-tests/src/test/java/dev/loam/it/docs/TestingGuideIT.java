package dev.loam.it.docs;

import static dev.loam.testing.TestHost.AGENT;
import static dev.loam.testing.TestHost.IN_PROCESS;
import static dev.loam.testing.TestHost.TERRAFORM;
import static dev.loam.testing.TestHost.TOFU;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.schema.Value;
import dev.loam.testing.OnHosts;
import dev.loam.testing.Planned;
import dev.loam.testing.ProviderExtension;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestModule;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The examples in the guide to testing, at work. */
class TestingGuideIT {
  @RegisterExtension
  final ProviderExtension kafka =
      ProviderExtension.of(KafkaProvider::new)
          .withSettings(() -> new KafkaProvider.Settings("test", Optional.empty()));

  @OnHosts({IN_PROCESS, TERRAFORM, AGENT})
  void topicsKeepTheContract(Scenario scenario) {
    scenario.resource(Topics.class).checkContract(topic("orders", 3), topic("orders", 6));
  }

  static Topics.Spec topic(String name, int partitions) {
    return new Topics.Spec(name, partitions, Optional.empty());
  }

  @Test
  void aTopicGrowsInPlace(Scenario scenario) {
    var orders = scenario.resource(Topics.class);
    String id = orders.apply(topic("orders", 3)).status().id();

    assertThat(orders.apply(topic("orders", 6)).status().id()).isEqualTo(id);
    scenario.expectWarning("Keys will move");

    orders.expectPlan(topic("sales", 6), Planned.REPLACE);
    orders.expectError(topic("orders", 0), "at least 1");
  }

  @Test
  void aTopicFollowsAnother(Scenario scenario) {
    var orders = scenario.resource(Topics.class);
    var retries = scenario.resource(Topics.class);
    orders.apply(topic("orders", 3));
    retries.apply(topic(orders.ref("name") + ".retries", 1));

    orders.apply(topic("sales", 3));
    assertThat(retries.state().spec().name()).isEqualTo("sales.retries");
  }

  @Test
  void theDataSourceAndTheFunctionAnswer(Scenario scenario) {
    scenario.resource(Topics.class).apply(topic("orders", 3));
    assertThat(scenario.read(Sizes.class, new Sizes.Query("orders")).partitions()).isEqualTo(3);
    assertThat(scenario.call(Qualify.class, new Qualify.Parts("eu", "orders")))
        .isEqualTo("eu.orders");
  }

  @OnHosts({TERRAFORM, TOFU})
  void topicsCanBeCounted(Scenario scenario) {
    TestModule module = scenario.module();
    Value outputs =
        module.apply(
            """
            resource "kafka_topic" "shard" {
              count = 2
              name  = "shard-${count.index}"
            }
            output "last" { value = kafka_topic.shard[1].name }
            """);
    assertThat(outputs.get("last").asString()).isEqualTo("shard-1");
    assertThat(module.state("kafka_topic.shard[0]", Topics.class).spec().partitions()).isOne();
  }
}
