package dev.loam.samples.kafka;

import static java.util.Objects.requireNonNull;

import dev.loam.api.Context;
import dev.loam.api.Findable;
import dev.loam.api.Importable;
import dev.loam.api.Listable;
import dev.loam.api.None;
import dev.loam.api.RejectedException;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Description;
import dev.loam.api.model.Equivalent;
import dev.loam.api.model.Matches;
import dev.loam.api.model.PartlyManaged;
import dev.loam.api.model.Range;
import dev.loam.api.model.ReplaceRule;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.ReplacesIf;
import dev.loam.api.model.ServerDefault;
import dev.loam.api.model.Stable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicCollection;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.AuthorizationException;
import org.immutables.value.Value.Immutable;

@Description("A topic. More partitions are added in place, and fewer replace it.")
final class Topics
    implements Updatable<Topics.TopicSpec, Topics.TopicStatus>,
        Importable<Topics.Id, Topics.TopicSpec, Topics.TopicStatus>,
        Findable<Topics.TopicSpec, Topics.TopicStatus>,
        Listable<None, Topics.TopicSpec, Topics.TopicStatus> {
  @Immutable
  interface TopicSpec {
    @Replaces
    @Matches("[a-zA-Z0-9._-]{1,249}")
    String name();

    @Description("How many partitions it has. The default is the cluster's.")
    @ServerDefault
    @Range(min = 1)
    @ReplacesIf(Fewer.class)
    Optional<Integer> partitions();

    @Description("How many copies each partition has. The default is the cluster's.")
    @ServerDefault
    @Range(min = 1, max = Short.MAX_VALUE)
    Optional<Integer> replicationFactor();

    @Description("Settings such as retention.ms. Those that are not set here are left alone.")
    @PartlyManaged
    @Equivalent(TopicConfigs.Spelling.class)
    Map<String, String> config();
  }

  @Immutable
  interface TopicStatus {
    @Description("Kafka's id, which a later topic of the same name does not share.")
    @Stable
    String topicId();
  }

  record Id(String name) {}

  static final class Fewer implements ReplaceRule<Optional<Integer>> {
    @Override
    public boolean replaces(Optional<Integer> before, Optional<Integer> after) {
      return before.isPresent() && after.isPresent() && after.get() < before.get();
    }

    @Override
    public boolean replacesWhenUnknown() {
      return false;
    }
  }

  private final Cluster cluster;
  private final TopicConfigs configs;

  Topics(Cluster cluster) {
    this.cluster = cluster;
    configs = new TopicConfigs(cluster);
  }

  @Override
  public TopicStatus create(TopicSpec spec, Context context) throws Exception {
    if (find(spec, context).isPresent()) {
      throw Errors.exists("The topic " + spec.name()).at("name");
    }
    NewTopic topic =
        new NewTopic(
                spec.name(), spec.partitions(), spec.replicationFactor().map(Integer::shortValue))
            .configs(spec.config());
    AtomicReference<KafkaFuture<Uuid>> id = new AtomicReference<>();
    cluster.change(
        "CREATE on the topic " + spec.name(),
        admin -> {
          CreateTopicsResult result = admin.createTopics(List.of(topic));
          id.set(result.topicId(spec.name()));
          return result.all();
        });
    try {
      return status(requireNonNull(id.get()).get());
    } catch (ExecutionException e) {
      // The topic has been made. The answer has its id only if this user may read its settings.
      context.requestAccepted();
      return context.await("the brokers to see the new topic", () -> find(spec, context));
    }
  }

  @Override
  public TopicStatus update(TopicSpec spec, State<TopicSpec, TopicStatus> prior, Context context)
      throws InterruptedException {
    // Settings go first, because partitions cannot be taken back if they are refused.
    configs.change(spec.name(), prior.spec().config(), spec.config());
    if (spec.partitions().isPresent() && !spec.partitions().equals(prior.spec().partitions())) {
      context.checkpoint(
          prior.withSpec(ImmutableTopicSpec.copyOf(prior.spec()).withConfig(spec.config())));
      cluster.change(
          "ALTER on the topic " + spec.name(),
          admin ->
              admin
                  .createPartitions(
                      Map.of(spec.name(), NewPartitions.increaseTo(spec.partitions().get())))
                  .all());
    }
    return prior.status();
  }

  @Override
  public Optional<State<TopicSpec, TopicStatus>> read(
      State<TopicSpec, TopicStatus> last, Context context) throws InterruptedException {
    // A topic that someone has since made under the same name is not this one.
    Optional<TopicDescription> found =
        describe(last.spec().name(), topic -> status(topic.topicId()).equals(last.status()));
    if (found.isEmpty()) {
      return Optional.empty();
    }
    Map<String, String> config;
    try {
      config = configs.own(last.spec().name());
    } catch (RejectedException e) {
      // Failing would taint a new topic, and keep any topic from being destroyed.
      if (!(e.getCause() instanceof AuthorizationException)) {
        throw e;
      }
      context.warn("Changes to config from outside go unseen. " + e.getMessage());
      config = last.spec().config();
    }
    return Optional.of(state(found.get(), config));
  }

  @Override
  public Optional<State<TopicSpec, TopicStatus>> load(Id id, Context context)
      throws InterruptedException {
    Optional<TopicDescription> found = describe(id.name(), any -> true);
    return found.isEmpty()
        ? Optional.empty()
        : Optional.of(state(found.get(), configs.own(id.name())));
  }

  private State<TopicSpec, TopicStatus> state(TopicDescription topic, Map<String, String> config)
      throws InterruptedException {
    return State.of(
        ImmutableTopicSpec.builder()
            .name(topic.name())
            .partitions(topic.partitions().size())
            .replicationFactor(replicationFactor(topic))
            .config(config)
            .build(),
        status(topic.topicId()));
  }

  /** A partition that is being moved lists its new replicas beside its old ones. */
  private int replicationFactor(TopicDescription topic) throws InterruptedException {
    TopicPartitionInfo first = topic.partitions().get(0);
    if (first.isr().containsAll(first.replicas())) {
      return first.replicas().size();
    }
    TopicPartition partition = new TopicPartition(topic.name(), first.partition());
    try {
      return cluster
          .find(
              "DESCRIBE on the cluster",
              admin ->
                  admin
                      .listPartitionReassignments(Set.of(partition))
                      .reassignments()
                      .thenApply(Optional::of))
          .map(moves -> moves.get(partition))
          .map(moving -> moving.replicas().size() - moving.removingReplicas().size())
          .orElse(first.replicas().size());
    } catch (RejectedException e) {
      // A broker that is down must not make topics unreadable for a user with rights on them only.
      if (!(e.getCause() instanceof AuthorizationException)) {
        throw e;
      }
      return first.replicas().size();
    }
  }

  @Override
  public Optional<TopicStatus> find(TopicSpec spec, Context context) throws InterruptedException {
    return describe(spec.name(), any -> true).map(topic -> status(topic.topicId()));
  }

  @Override
  public Stream<State<TopicSpec, TopicStatus>> list(None query, Context context)
      throws InterruptedException {
    List<State<TopicSpec, TopicStatus>> topics = new ArrayList<>();
    Set<String> names = new ConcurrentSkipListSet<>();
    // A query that finds nothing goes to every broker, and each may know a topic that others do
    // not.
    cluster.find(
        "DESCRIBE on the topics",
        admin ->
            admin
                .listTopics()
                .names()
                .thenApply(
                    listed -> {
                      names.addAll(listed);
                      return Optional.empty();
                    }));
    for (String name : names) {
      load(new Id(name), context).ifPresent(topics::add);
    }
    return topics.stream();
  }

  @Override
  public void delete(State<TopicSpec, TopicStatus> last, Context context) throws Exception {
    TopicCollection topic =
        TopicCollection.ofTopicIds(List.of(Uuid.fromString(last.status().topicId())));
    cluster.delete(
        "DELETE on the topic " + last.spec().name(),
        admin -> admin.deleteTopics(topic).all(),
        this,
        last,
        context);
  }

  private Optional<TopicDescription> describe(String name, Predicate<TopicDescription> wanted)
      throws InterruptedException {
    return cluster.find(
        "DESCRIBE on the topic " + name,
        admin ->
            admin
                .describeTopics(List.of(name))
                .allTopicNames()
                .thenApply(topics -> Optional.ofNullable(topics.get(name)).filter(wanted)));
  }

  private static TopicStatus status(Uuid id) {
    return ImmutableTopicStatus.builder().topicId(id.toString()).build();
  }
}
