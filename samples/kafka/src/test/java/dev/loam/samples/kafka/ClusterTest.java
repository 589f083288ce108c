package dev.loam.samples.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.RETURNS_DEEP_STUBS;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.loam.api.ProviderException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.internals.KafkaFutureImpl;
import org.junit.jupiter.api.Test;

/** Which brokers are believed, in clusters that are hard to bring about. */
class ClusterTest {
  private final Map<String, Admin> brokers = new HashMap<>();
  private final Map<Admin, KafkaFuture<Optional<String>>> answers = new HashMap<>();

  static <T> KafkaFuture<T> failing(Exception error) {
    KafkaFutureImpl<T> answer = new KafkaFutureImpl<>();
    answer.completeExceptionally(error);
    return answer;
  }

  /** Returns a broker that says the cluster is made of these hosts. */
  static Admin listing(String... hosts) {
    Admin admin = mock(Admin.class, RETURNS_DEEP_STUBS);
    when(admin.describeCluster().clusterId()).thenReturn(KafkaFuture.completedFuture("id"));
    when(admin.describeCluster().nodes())
        .thenReturn(
            KafkaFuture.completedFuture(
                Stream.of(hosts).map(host -> new Node(0, host, 1)).toList()));
    when(admin.describeMetadataQuorum().quorumInfo()).thenReturn(KafkaFuture.completedFuture(null));
    return admin;
  }

  private Admin broker(String host, String says, String listed) {
    Admin admin = listing(listed.split(" "));
    brokers.put(host + ":1", admin);
    answers.put(
        admin,
        says.equals("nothing")
            ? failing(new TimeoutException())
            : KafkaFuture.completedFuture(Optional.of(says).filter("present"::equals)));
    return admin;
  }

  private Cluster cluster() {
    return new Cluster(
        List.of("a:1"),
        address -> Objects.requireNonNull(brokers.get(address)),
        Duration.ofMinutes(1));
  }

  private Optional<String> find() throws InterruptedException {
    return cluster().find("DESCRIBE", admin -> Objects.requireNonNull(answers.get(admin)));
  }

  @Test
  void oneBrokersWordIsNotEnoughWhileAnotherIsSilent() {
    broker("a", "absent", "a b");
    broker("b", "nothing", "a b");
    assertThatThrownBy(this::find).hasMessageContaining("no second broker confirms");
  }

  @Test
  void twoBrokersThatAreCutOffDoNotOutvoteTheThird() throws InterruptedException {
    broker("a", "absent", "a b c");
    broker("b", "absent", "a b c");
    broker("c", "present", "c");
    assertThat(find()).isPresent();
  }

  @Test
  void aBrokerThatHasLeftDoesNotKeepADeletedObjectAlive() throws InterruptedException {
    broker("a", "present", "a b c");
    broker("b", "absent", "b c");
    broker("c", "absent", "b c");
    assertThat(find()).isEmpty();
  }

  @Test
  void addressesOfTwoClustersAreRefused() {
    broker("a", "absent", "a");
    when(broker("b", "absent", "b").describeCluster().clusterId())
        .thenReturn(KafkaFuture.completedFuture("other"));
    Cluster mixed =
        new Cluster(
            List.of("a:1", "b:1"),
            address -> Objects.requireNonNull(brokers.get(address)),
            Duration.ofMinutes(1));
    assertThatThrownBy(mixed::id).hasMessageContaining("more than one cluster");
  }

  @Test
  void aRefusalAfterALostAnswerDoesNotClaimThatNothingChanged() {
    answers.put(broker("a", "nothing", "a b"), failing(new TimeoutException()));
    answers.put(
        broker("b", "nothing", "a b"), failing(new InvalidPartitionsException("already has 4")));
    assertThatThrownBy(
            () -> cluster().change("ALTER", admin -> Objects.requireNonNull(answers.get(admin))))
        .isExactlyInstanceOf(ProviderException.class)
        .hasMessageContaining("may have been carried out");
  }

  @Test
  void aChangeIsNotLeftWithABrokerThatCannotReachTheController() throws InterruptedException {
    when(broker("a", "absent", "a b").describeMetadataQuorum().quorumInfo())
        .thenReturn(failing(new TimeoutException()));
    Admin healthy = broker("b", "absent", "a b");
    List<Admin> sentTo = new ArrayList<>();
    cluster().change("ALTER", admin -> KafkaFuture.completedFuture(sentTo.add(admin)));
    assertThat(sentTo).containsExactly(healthy);
  }
}
