package dev.loam.it.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.fixtures.LongRun;
import dev.loam.samples.kafka.KafkaProvider;
import dev.loam.testing.Planned;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A cluster with one broker in trouble, which the controller has not yet given up on. */
class KafkaBrokersIT {
  private static Broker cluster;

  @BeforeAll
  static void start() {
    cluster = new Broker(Io.freePort(), LongRun.ON ? 3 : 2, Duration.ofHours(1));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  private static Scenario scenario() {
    return Scenario.on(
        TestHost.IN_PROCESS,
        new KafkaProvider(),
        Map.of("bootstrap_servers", cluster.servers(), "timeout", "6s"));
  }

  @Test
  void whatALaggingBrokerHasNotHeardOfIsNotGone() {
    try (Scenario scenario = scenario()) {
      cluster.link.cut();
      try {
        TestResource topic = scenario.resource("kafka_topic");
        topic.apply(Map.of("name", "fresh"));
        TestResource acl = scenario.resource("kafka_acl");
        acl.apply(
            Map.of(
                "resource_type",
                "topic",
                "resource_name",
                "fresh",
                "principal",
                "User:ann",
                "operation",
                "read"));
        TestResource quota = scenario.resource("kafka_quota");
        quota.apply(Map.of("user", "ann", "limits", Map.of("producer_byte_rate", 1024)));
        TestResource credential = scenario.resource("kafka_scram_credential");
        credential.apply(Map.of("username", "ann", "password", "a-secret"));

        List.of(topic, acl, quota, credential).forEach(each -> each.expectPlan(Planned.NOTHING));
        assertThat(scenario.list("kafka_topic", Map.of())).hasSize(1);
      } finally {
        cluster.link.mend();
      }
    }
  }

  @Test
  void aBrokerThatHangsIsPassedOver() {
    try (Scenario scenario = scenario()) {
      TestResource topic = scenario.resource("kafka_topic");
      topic.apply(Map.of("name", "busy"));
      cluster.signalLast("STOP");
      try {
        topic.expectPlan(Planned.NOTHING);
        assertThat(topic.apply(Map.of("name", "busy", "partitions", 2)).get("partitions"))
            .hasToString("2");
      } finally {
        cluster.signalLast("CONT");
      }
    }
  }
}
