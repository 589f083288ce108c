package dev.loam.samples.kafka;

import dev.loam.api.Connected;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import dev.loam.api.model.Description;

/** Manages one Kafka cluster. */
@Description("Topics, ACLs, quotas and SCRAM credentials in a Kafka cluster.")
public final class KafkaProvider implements Provider {
  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public void define(Registry registry) {
    Connected<Cluster> cluster =
        registry.connectWithVersions(Settings.class, Cluster::connect).targetId(Cluster::id);
    cluster.resource("topic", Topics.class, Topics::new).plan(TopicRules::check);
    cluster.resource("acl", Acls.class, Acls::new);
    cluster.resource("quota", Quotas.class, Quotas::new);
    cluster.resource("scram_credential", ScramCredentials.class, ScramCredentials::new);
    cluster.dataSource("topic", TopicLookup.class, TopicLookup::new);
  }
}
