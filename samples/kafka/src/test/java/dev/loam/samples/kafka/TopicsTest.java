package dev.loam.samples.kafka;

import static dev.loam.samples.kafka.ClusterTest.failing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.anyCollection;
import static org.mockito.ArgumentMatchers.anyMap;
import static org.mockito.ArgumentMatchers.contains;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.loam.api.Context;
import dev.loam.api.Plan;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.RetryableException;
import dev.loam.api.State;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.PartitionReassignment;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.ThrottlingQuotaExceededException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownServerException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The answers that a healthy test broker does not give. */
class TopicsTest {
  private static final Topics.TopicSpec ORDERS =
      ImmutableTopicSpec.builder()
          .name("orders")
          .partitions(2)
          .putConfig("retention.ms", "1000")
          .build();
  private static final State<Topics.TopicSpec, Topics.TopicStatus> STORED =
      State.of(
          ORDERS, ImmutableTopicStatus.builder().topicId(Uuid.randomUuid().toString()).build());

  private final Admin admin = ClusterTest.listing("a");
  private final Topics topics =
      new Topics(new Cluster(List.of("a:1"), address -> admin, Duration.ofMinutes(1)));
  private final Context context = mock(Context.class);

  static Stream<Arguments> failedCreates() {
    return Stream.of(
        Arguments.of(new InvalidReplicationFactorException("one broker"), RejectedException.class),
        Arguments.of(new TopicExistsException("by someone else"), RejectedException.class),
        Arguments.of(
            new ThrottlingQuotaExceededException(500, "slow down"), RetryableException.class),
        Arguments.of(new TimeoutException("no answer"), ProviderException.class),
        Arguments.of(new UnknownServerException("oops"), ProviderException.class));
  }

  @ParameterizedTest
  @MethodSource("failedCreates")
  void aCreateIsRejectedOnlyIfItMadeNothing(Exception error, Class<?> expected) {
    when(admin.describeTopics(List.of("orders")).allTopicNames())
        .thenReturn(failing(new UnknownTopicOrPartitionException()));
    when(admin.createTopics(anyCollection()).all()).thenReturn(failing(error));
    assertThatThrownBy(() -> topics.create(ORDERS, context)).isExactlyInstanceOf(expected);
  }

  @Test
  void aTopicThatMayNotBeReadIsNotGone() {
    when(admin.describeTopics(List.of("orders")).allTopicNames())
        .thenReturn(failing(new TopicAuthorizationException("denied")));
    assertThatThrownBy(() -> topics.read(STORED, context))
        .hasCauseInstanceOf(TopicAuthorizationException.class);
  }

  @Test
  void refusedSettingsAddNoPartitions() {
    when(admin.incrementalAlterConfigs(anyMap()).all())
        .thenReturn(failing(new InvalidConfigurationException("no")));
    Topics.TopicSpec wanted =
        ImmutableTopicSpec.copyOf(ORDERS).withPartitions(4).withConfig(Map.of("typo", "1"));
    assertThatThrownBy(() -> topics.update(wanted, STORED, context))
        .isInstanceOf(RejectedException.class);
    verify(admin, never()).createPartitions(anyMap());
  }

  @Test
  void settingsThatWereChangedAreRecordedIfAddingPartitionsFails() {
    when(admin.incrementalAlterConfigs(anyMap()).all())
        .thenReturn(KafkaFuture.completedFuture(null));
    when(admin.createPartitions(anyMap()).all())
        .thenReturn(failing(new InvalidPartitionsException("too many")));
    ImmutableTopicSpec changed =
        ImmutableTopicSpec.copyOf(ORDERS).withConfig(Map.of("retention.ms", "2000"));
    assertThatThrownBy(() -> topics.update(changed.withPartitions(4), STORED, context))
        .isInstanceOf(RejectedException.class);
    verify(context).checkpoint(STORED.withSpec(changed));
  }

  @Test
  void aPartitionThatIsMovingIsNotDrift() throws InterruptedException {
    Node from = new Node(1, "a", 1);
    TopicPartition partition = new TopicPartition("orders", 0);
    TopicDescription moving =
        new TopicDescription(
            "orders",
            false,
            List.of(
                new TopicPartitionInfo(
                    0, from, List.of(new Node(2, "b", 1), from), List.of(from))));
    when(admin.describeTopics(List.of("orders")).allTopicNames())
        .thenReturn(KafkaFuture.completedFuture(Map.of("orders", moving)));
    when(admin.listPartitionReassignments(Set.of(partition)).reassignments())
        .thenReturn(
            KafkaFuture.completedFuture(
                Map.of(
                    partition, new PartitionReassignment(List.of(2, 1), List.of(2), List.of(1)))));
    when(admin.describeConfigs(anyCollection()).all())
        .thenReturn(KafkaFuture.completedFuture(Map.of()));
    assertThat(
            topics.load(new Topics.Id("orders"), context).orElseThrow().spec().replicationFactor())
        .hasValue(1);
  }

  @ParameterizedTest
  @CsvSource({"true,remote.storage.enable,1", "true,segment.ms,1", "false,segment.ms,0"})
  void turningRemoteStorageOffOrRemovingItIsDestructive(String before, String plannedKey, int times)
      throws Exception {
    Plan<Topics.TopicSpec, Topics.TopicStatus, Cluster> plan = mock();
    when(plan.prior())
        .thenReturn(
            Optional.of(
                STORED.withSpec(
                    ImmutableTopicSpec.copyOf(ORDERS)
                        .withConfig(Map.of("remote.storage.enable", before)))));
    when(plan.changes("config")).thenReturn(true);
    when(plan.planned("config"))
        .thenReturn(Value.map(Type.STRING, Map.of(plannedKey, Value.of("false"))));
    TopicRules.check(plan);
    verify(plan, times(times)).destructiveOn(eq("config"), contains("remote.storage.enable"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "retention.ms|1000|999|true",
        "retention.ms|1000|2000|false",
        "retention.ms|-1|9000|true",
        "retention.bytes|5|-1|false",
        "delete.retention.ms|1000|0|true",
        "remote.storage.enable|true|False|true",
        "remote.storage.enable|false|true|false",
        "cleanup.policy|compact|compact, delete|true",
        "cleanup.policy|compact,delete|delete|false"
      })
  void knowsWhichSettingsKeepFewerMessages(String key, String before, String after, boolean loses) {
    assertThat(TopicRules.keepsLess(key, before, after)).isEqualTo(loses);
  }
}
