package dev.loam.samples.kafka;

import dev.loam.api.Context;
import dev.loam.api.Findable;
import dev.loam.api.Importable;
import dev.loam.api.Listable;
import dev.loam.api.None;
import dev.loam.api.ProviderException;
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
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicCollection;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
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

  private final Admin admin;
  private final TopicConfigs configs;

  Topics(Cluster cluster) {
    admin = cluster.admin;
    configs = new TopicConfigs(cluster);
  }

  @Override
  public TopicStatus create(TopicSpec spec, Context context) throws InterruptedException {
    if (find(spec, context).isPresent()) {
      throw Cluster.exists("The topic " + spec.name()).at("name");
    }
    NewTopic topic =
        new NewTopic(
                spec.name(), spec.partitions(), spec.replicationFactor().map(Integer::shortValue))
            .configs(spec.config());
    return status(
        Cluster.awaitUnless(
                TopicExistsException.class, admin.createTopics(List.of(topic)).topicId(spec.name()))

            // The client repeats a request whose answer it has lost.
            .orElseThrow(
                () ->
                    new ProviderException(
                        "The topic appeared while it was being created, perhaps by this request")));
  }

  @Override
  public TopicStatus update(TopicSpec spec, State<TopicSpec, TopicStatus> prior, Context context)
      throws InterruptedException {
    // Settings go first, because partitions cannot be taken back if they are refused.
    configs.change(spec.name(), prior.spec().config(), spec.config());
    if (spec.partitions().isPresent() && !spec.partitions().equals(prior.spec().partitions())) {
      context.checkpoint(
          prior.withSpec(ImmutableTopicSpec.copyOf(prior.spec()).withConfig(spec.config())));
      Cluster.await(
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
    return load(new Id(last.spec().name()), context)
        .filter(now -> now.status().equals(last.status()));
  }

  @Override
  public Optional<State<TopicSpec, TopicStatus>> load(Id id, Context context)
      throws InterruptedException {
    Optional<TopicDescription> found = describe(id.name());
    if (found.isEmpty()) {
      return Optional.empty();
    }
    TopicDescription topic = found.get();
    return Optional.of(
        State.of(
            ImmutableTopicSpec.builder()
                .name(id.name())
                .partitions(topic.partitions().size())
                .replicationFactor(replicationFactor(topic))
                .config(configs.own(id.name()))
                .build(),
            status(topic.topicId())));
  }

  /** A partition that is being moved lists its new replicas beside its old ones. */
  private int replicationFactor(TopicDescription topic) throws InterruptedException {
    TopicPartitionInfo first = topic.partitions().get(0);
    if (first.isr().containsAll(first.replicas())) {
      return first.replicas().size();
    }
    TopicPartition partition = new TopicPartition(topic.name(), first.partition());
    return Optional.ofNullable(
            Cluster.await(admin.listPartitionReassignments(Set.of(partition)).reassignments())
                .get(partition))
        .map(moving -> moving.replicas().size() - moving.removingReplicas().size())
        .orElse(first.replicas().size());
  }

  @Override
  public Optional<TopicStatus> find(TopicSpec spec, Context context) throws InterruptedException {
    return describe(spec.name()).map(topic -> status(topic.topicId()));
  }

  @Override
  public Stream<State<TopicSpec, TopicStatus>> list(None query, Context context)
      throws InterruptedException {
    List<State<TopicSpec, TopicStatus>> topics = new ArrayList<>();
    for (String name : new TreeSet<>(Cluster.await(admin.listTopics().names()))) {
      load(new Id(name), context).ifPresent(topics::add);
    }
    return topics.stream();
  }

  @Override
  public void delete(State<TopicSpec, TopicStatus> last, Context context) throws Exception {
    Cluster.awaitUnless(
        UnknownTopicIdException.class,
        admin
            .deleteTopics(
                TopicCollection.ofTopicIds(List.of(Uuid.fromString(last.status().topicId()))))
            .all());
    Cluster.awaitGone(this, last, context);
  }

  private Optional<TopicDescription> describe(String name) throws InterruptedException {
    return Cluster.awaitUnless(
            UnknownTopicOrPartitionException.class,
            admin.describeTopics(List.of(name)).allTopicNames())
        .map(topics -> topics.get(name));
  }

  private static TopicStatus status(Uuid id) {
    return ImmutableTopicStatus.builder().topicId(id.toString()).build();
  }
}
