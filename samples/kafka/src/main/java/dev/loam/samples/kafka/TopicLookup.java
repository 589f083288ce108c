package dev.loam.samples.kafka;

import dev.loam.api.Context;
import dev.loam.api.DataSource;
import dev.loam.api.ProviderException;
import dev.loam.api.State;
import dev.loam.api.model.Description;
import java.util.Map;
import org.immutables.value.Value.Immutable;

@Description("A topic that exists, with every setting that is in force for it.")
final class TopicLookup implements DataSource<TopicLookup.TopicQuery, TopicLookup.TopicFacts> {
  @Immutable
  interface TopicQuery {
    String name();
  }

  @Immutable
  interface TopicFacts {
    String topicId();

    int partitions();

    int replicationFactor();

    Map<String, String> config();
  }

  private final Cluster cluster;

  TopicLookup(Cluster cluster) {
    this.cluster = cluster;
  }

  @Override
  public TopicFacts read(TopicQuery query, Context context) throws InterruptedException {
    State<Topics.TopicSpec, Topics.TopicStatus> topic =
        new Topics(cluster)
            .load(new Topics.Id(query.name()), context)
            .orElseThrow(
                () -> new ProviderException("there is no topic " + query.name()).at("name"));
    return ImmutableTopicFacts.builder()
        .topicId(topic.status().topicId())
        .partitions(topic.spec().partitions().orElseThrow())
        .replicationFactor(topic.spec().replicationFactor().orElseThrow())
        .config(new TopicConfigs(cluster).effective(query.name()))
        .build();
  }
}
