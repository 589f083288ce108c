package dev.loam.it.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.loam.fixtures.Io;
import dev.loam.fixtures.LongRun;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import dev.loam.samples.kafka.KafkaProvider;
import dev.loam.schema.Value;
import dev.loam.testing.Planned;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.quota.ClientQuotaFilter;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the long run there are three brokers, of which one is cut off from the controller. */
class KafkaIT {
  private static final Path SAMPLE = Built.ROOT.resolve("samples/kafka/target");

  private static Broker broker;

  @TempDir Path directory;

  @BeforeAll
  static void start() {
    broker = new Broker(Io.freePort(), LongRun.ON ? 3 : 1, Duration.ofSeconds(9));
    if (LongRun.ON) {
      broker.cutOffLast();
    }
  }

  @AfterAll
  static void stop() {
    broker.close();
  }

  private static Scenario on(TestHost host) {
    return Scenarios.on(host, new KafkaProvider(), broker.settings());
  }

  private static Map<String, Object> topic(
      String name, int partitions, Map<String, String> config) {
    return Map.of("name", name, "partitions", partitions, "config", config);
  }

  @OnEveryHost
  void aTopicGrowsInPlaceKeepsOthersSettingsAndIsReplacedToShrink(TestHost host) {
    String name = "orders-" + host;
    try (Scenario scenario = on(host)) {
      TestResource topic = scenario.resource("kafka_topic");
      Value first =
          topic.apply(
              topic(
                  name,
                  2,
                  Map.of(
                      "retention.ms",
                      "60000",
                      "cleanup.policy",
                      "compact, delete",
                      "min.cleanable.dirty.ratio",
                      "0.50")));
      assertThat(first.get("replication_factor")).isEqualTo(Value.of(1));

      broker.set(name, "segment.ms", "700000");
      topic.expectPlan(Planned.NOTHING);
      assertThat(topic.apply(topic(name, 4, Map.of("retention.ms", "90000"))).get("topic_id"))
          .isEqualTo(first.get("topic_id"));
      assertThat(broker.describe(name).partitions()).hasSize(4);
      assertThat(broker.config(name))
          .isEqualTo(Map.of("retention.ms", "90000", "segment.ms", "700000"));

      broker.set(name, "retention.ms", "5000");
      topic.apply();
      assertThat(broker.config(name)).containsEntry("retention.ms", "90000");

      assertThat(topic.apply(topic(name, 1, Map.of())).get("topic_id"))
          .isNotEqualTo(first.get("topic_id"));
      topic.expectImport(name);
    }
    assertThat(broker.topics()).doesNotContain(name);
  }

  @OnEveryHost
  void aclsAndQuotasComeAndGo(TestHost host) throws Exception {
    try (Scenario scenario = on(host)) {
      TestResource acl = scenario.resource("kafka_acl");
      acl.apply(
          Map.of(
              "resource_type",
              "topic",
              "resource_name",
              "logs",
              "principal",
              "User:ann",
              "operation",
              "read"));
      acl.apply(
          Map.of(
              "resource_type",
              "topic",
              "resource_name",
              "logs",
              "pattern_type",
              "prefixed",
              "principal",
              "User:ann",
              "operation",
              "write"));
      acl.expectImport("topic/logs/prefixed/User:ann/*/write/allow");
      assertThat(broker.admin().describeAcls(AclBindingFilter.ANY).values().get())
          .singleElement()
          .asString()
          .contains("PREFIXED", "WRITE");

      TestResource quota = scenario.resource("kafka_quota");
      quota.apply(
          Map.of(
              "user",
              "ann",
              "client_id",
              "<default>",
              "limits",
              Map.of("producer_byte_rate", 1024, "request_percentage", 12.5)));
      quota.apply(
          Map.of(
              "user",
              "ann",
              "client_id",
              "<default>",
              "limits",
              Map.of("consumer_byte_rate", 2048)));
      quota.expectImport("ann/<default>/");
      assertThat(
              broker
                  .admin()
                  .describeClientQuotas(ClientQuotaFilter.all())
                  .entities()
                  .get()
                  .values())
          .containsExactly(Map.of("consumer_byte_rate", 2048.0));
    }
    assertThat(broker.admin().describeAcls(AclBindingFilter.ANY).values().get()).isEmpty();
    assertThat(broker.admin().describeClientQuotas(ClientQuotaFilter.all()).entities().get())
        .isEmpty();
  }

  @OnEveryHost
  void aPasswordLogsInUntilItIsRotated(TestHost host) throws Exception {
    String first = "first \"secret\" \\";
    try (Scenario scenario = on(host)) {
      TestResource credential = scenario.resource("kafka_scram_credential");
      assertThat(
              credential
                  .apply(Map.of("username", "bob", "password", first, "password_version", 1))
                  .toString())
          .doesNotContain("secret");
      Waits.until(() -> assertThat(lookUpAs("bob", first)).contains("Topic authorization failed"));

      credential.apply(
          Map.of("username", "bob", "password", "second-secret", "password_version", 2));
      Waits.until(() -> assertThat(lookUpAs("bob", first)).contains("invalid credentials"));
      assertThat(lookUpAs("bob", "second-secret")).contains("Topic authorization failed");
    }
    assertThat(broker.admin().describeUserScramCredentials().users().get()).isEmpty();
  }

  /** Returns the error of a user who has no rights, which tells whether they got in. */
  private static String lookUpAs(String user, String password) {
    try (Scenario scenario =
        Scenario.on(TestHost.IN_PROCESS, new KafkaProvider(), login(user, password))) {
      return catchThrowable(() -> scenario.read("kafka_topic", Map.of("name", "any"))).getMessage();
    }
  }

  private static Map<String, Object> login(String user, String password) {
    return Map.of(
        "bootstrap_servers",
        List.of(broker.secured),
        "ca_certificate",
        broker.certificate,
        "sasl_username",
        user,
        "sasl_password",
        password);
  }

  @ParameterizedTest
  @EnumSource(names = {"TERRAFORM", "AGENT"})
  void aTopicWhoseSettingsMayNotBeReadIsTrackedAndThePermissionIsNamed(TestHost host) {
    String name = "few-" + host;
    try (Scenario administrator = on(TestHost.IN_PROCESS)) {
      administrator
          .resource("kafka_scram_credential")
          .apply(Map.of("username", name, "password", "a-secret"));
      for (String operation : List.of("create", "delete")) {
        administrator
            .resource("kafka_acl")
            .apply(
                Map.of(
                    "resource_type",
                    "topic",
                    "resource_name",
                    name,
                    "principal",
                    "User:" + name,
                    "operation",
                    operation));
      }
      try (Scenario scenario = Scenarios.on(host, new KafkaProvider(), login(name, "a-secret"))) {
        TestResource topic = scenario.resource("kafka_topic");
        Map<String, String> config = Map.of("retention.ms", "60000");
        assertThat(topic.apply(topic(name, 1, config)).get("topic_id").asString())
            .isEqualTo(broker.describe(name).topicId().toString());
        scenario.expectWarning("needs DESCRIBE_CONFIGS on the topic " + name);
        topic.expectPlan(Planned.NOTHING);
        topic.expectError(topic(name, 2, config), "needs ALTER on the topic " + name);
      }
    }
    assertThat(broker.topics()).doesNotContain(name);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "genrsa -traditional 2048",
        "genrsa 2048",
        "ecparam -genkey -name prime256v1",
        "ecparam -genkey -name secp521r1 -noout"
      })
  void aClientKeyLogsInWhicheverWayItIsWritten(String command) {
    try (Scenario scenario =
        Scenario.on(TestHost.IN_PROCESS, new KafkaProvider(), broker.settingsWithKey(command))) {
      assertThat(scenario.list("kafka_topic", Map.of())).hasSameSizeAs(broker.topics());
    }
  }

  @Test
  void aClientKeyThatKafkaCannotReadIsNamed() {
    assertThat(
            catchThrowable(
                () -> {
                  try (Scenario scenario =
                      Scenario.on(
                          TestHost.IN_PROCESS,
                          new KafkaProvider(),
                          broker.settingsWithKey("genpkey -algorithm ed25519"))) {
                    scenario.list("kafka_topic", Map.of());
                  }
                }))
        .hasMessageContaining("must be for an RSA or ECDSA key");
  }

  @Test
  void everyResourceKeepsTheContract() {
    try (Scenario scenario = on(TestHost.IN_PROCESS)) {
      scenario
          .resource("kafka_topic")
          .checkContract(
              topic("contract", 1, Map.of("retention.ms", "60000")),
              topic("contract", 2, Map.of()));
      scenario
          .resource("kafka_acl")
          .checkContract(
              Map.of(
                  "resource_type",
                  "group",
                  "resource_name",
                  "a/b",
                  "principal",
                  "User:cy",
                  "operation",
                  "read"));
      scenario
          .resource("kafka_quota")
          .checkContract(
              Map.of("ip", "127.0.0.9", "limits", Map.of("connection_creation_rate", 10)));
      scenario
          .resource("kafka_scram_credential")
          .checkContract(
              Map.of("username", "cy", "password", "a-secret"),
              Map.of("username", "cy", "password", "a-secret", "iterations", 8192));
      assertThat(scenario.list("kafka_topic", Map.of())).hasSameSizeAs(broker.topics());
    }
  }

  @Test
  void mistakesChangeNothingAndSayWhy() {
    broker.create("theirs", 3, Map.of());
    try (Scenario scenario = on(TestHost.IN_PROCESS)) {
      TestResource topic = scenario.resource("kafka_topic");
      topic.expectError(Map.of("name", "theirs"), "already exists. Import it");
      topic.expectError(
          Map.of("name", "mine", "replication_factor", 4), "broker(s) are registered");
      topic.expectError(topic("mine", 1, Map.of("retension.ms", "1")), "retension.ms");
      topic.apply(Map.of("name", "mine"));
      topic.expectError(
          Map.of("name", "mine", "replication_factor", 2), "kafka-reassign-partitions");

      Value theirs = scenario.read("kafka_topic", Map.of("name", "theirs"));
      assertThat(theirs.get("partitions")).isEqualTo(Value.of(3));
      assertThat(theirs.get("config").get("cleanup.policy")).isEqualTo(Value.of("delete"));
    }
    assertThat(broker.topics()).contains("theirs");
  }

  @Test
  void thePackagedPluginImportsATopicAndResetsOnlyWhatTheUserSet() {
    broker.create("old", 2, Map.of("retention.ms", "60000", "segment.ms", "700000"));
    String config =
        """
        provider "kafka" { bootstrap_servers = ["%s"] }
        resource "kafka_topic" "t" {
          name       = "old"
          partitions = %s
          config     = { %s }
        }
        """;
    Terraform terraform =
        Terraform.installed(
            "terraform", directory, "example.com/loam/kafka", SAMPLE.resolve("mirror"));
    terraform
        .configure(config.formatted(broker.open, 2, "\"retention.ms\" = 60000"))
        .run("import", "kafka_topic.t", "old")
        .expect(0);
    assertThat(terraform.apply().expect(0).all()).doesNotContain("segment.ms", "loses data");
    terraform.plan().expect(0);
    terraform.configure(config.formatted(broker.open, 2, "")).apply().expect(0);
    Waits.until(() -> assertThat(broker.config("old")).isEqualTo(Map.of("segment.ms", "700000")));
    assertThat(terraform.configure(config.formatted(broker.open, 1, "")).plan().expect(2).all())
        .contains("All messages in old will be lost");
  }

  private Run agent(String servers, String topic) {
    Path config =
        Io.write(
            directory.resolve("agent.yaml"),
            "provider: {kafka: {bootstrap_servers: [%s]}}\nresource: {kafka_topic: {t: %s}}"
                .formatted(servers, topic));
    return new Run(
        directory,
        Map.of(),
        Built.LOAM,
        "agent",
        "apply",
        config,
        "--state",
        "state.db",
        "--providers",
        SAMPLE.resolve("provider"));
  }

  @Test
  void theAgentHoldsARepairThatWouldLoseMessages() {
    String topic = "{name: held, partitions: 2, config: {retention.ms: '60000'}}";
    agent(String.join(", ", broker.servers()), topic).expect(0);
    broker.set("held", "retention.ms", "90000");
    assertThat(agent(String.join(", ", broker.servers()), topic).expect(1).all())
        .contains("may delete messages");
    broker.set("held", "retention.ms", "60000");
    broker.grow("held", 5);
    assertThat(agent(String.join(", ", broker.servers()), topic).expect(1).all())
        .contains("partitions", "approve");
    assertThat(broker.describe("held").partitions()).hasSize(5);
  }

  @Test
  void aTopicThatSomeoneHasMadeAgainIsNotDeleted() throws Exception {
    try (Scenario scenario = on(TestHost.AGENT)) {
      scenario.resource("kafka_topic").apply(Map.of("name", "remade"));
      broker.admin().deleteTopics(List.of("remade")).all().get();
      Waits.until(() -> assertThat(broker.topics()).doesNotContain("remade"));
      broker.create("remade", 1, Map.of());
    }
    assertThat(broker.topics()).contains("remade");
  }

  @Test
  void theAgentKnowsAClusterByItsIdAndNotItsAddress() {
    int port = Io.freePort();
    try (Broker first = new Broker(port)) {
      agent(first.open, "{name: a}").expect(0);
      agent(first.open + ", localhost:" + port, "{name: a, partitions: 2}").expect(0);
      assertThat(first.describe("a").partitions()).hasSize(2);
    }
    try (Broker rebuilt = new Broker(port)) {
      assertThat(
              agent(rebuilt.open + ", localhost:" + port, "{name: a, partitions: 2}")
                  .expect(1)
                  .all())
          .contains("points at another system");
      assertThat(rebuilt.topics()).isEmpty();
    }
  }
}
