package dev.loam.samples.kafka;

import dev.loam.api.Plan;
import dev.loam.api.ProviderException;
import dev.loam.samples.kafka.Topics.TopicSpec;
import dev.loam.samples.kafka.Topics.TopicStatus;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Says what a change to a topic does to its messages. */
final class TopicRules {
  private static final List<String> LIMITS =
      List.of("retention.ms", "retention.bytes", "delete.retention.ms", "min.compaction.lag.ms");
  private static final String POLICY = "cleanup.policy";
  private static final String REMOTE = "remote.storage.enable";

  private TopicRules() {}

  static void check(Plan<TopicSpec, TopicStatus, Cluster> plan) throws Exception {
    if (plan.prior().isEmpty() || plan.isDestroy()) {
      return;
    }
    TopicSpec prior = plan.prior().get().spec();
    if (plan.isReplacement()) {
      plan.warn(
          Diagnostic.of(
              "All messages in " + prior.name() + " will be lost",
              "Kafka can neither rename a topic nor take partitions away, so it is deleted and made"
                  + " again."));
      return;
    }
    if (plan.changes("replication_factor") && plan.planned("replication_factor").isPresent()) {
      throw new ProviderException(
          List.of(
              Diagnostic.of(
                      "The replication factor of " + prior.name() + " cannot be changed here",
                      "It is "
                          + prior.replicationFactor().orElseThrow()
                          + ". Changing it copies the topic's data between brokers: do that with"
                          + " kafka-reassign-partitions, then set the new number here.")
                  .at("replication_factor")));
    }
    if (plan.changes("partitions")) {
      plan.warn(
          Diagnostic.of(
                  "Keys in " + prior.name() + " will move to other partitions",
                  "A key's new messages may then be read before its old ones.")
              .at("partitions"));
    }
    if (plan.changes("config")) {
      checkRetention(plan, prior);
    }
  }

  private static void checkRetention(Plan<TopicSpec, TopicStatus, Cluster> plan, TopicSpec prior)
      throws Exception {
    Optional<Cluster> cluster = plan.client();
    Map<String, String> now =
        new HashMap<>(
            cluster.isPresent()
                ? new TopicConfigs(cluster.get()).effective(prior.name())
                : Map.of());
    now.putAll(prior.config());
    List<String> losing =
        Stream.concat(LIMITS.stream(), Stream.of(POLICY, REMOTE))
            .filter(
                key -> {
                  Value planned = plan.planned("config").get(key);
                  if (key.equals(REMOTE) && !planned.isUnknown()) {
                    return planned.isNull()
                        ? keepsLess(key, prior.config().getOrDefault(key, "false"), "false")
                        : keepsLess(key, now.getOrDefault(key, "true"), planned.asString());
                  }
                  // What a removed key falls back to is the brokers' business, and may be less.
                  return planned.isNull()
                      ? prior.config().containsKey(key)
                      : planned.isUnknown()
                          || !now.containsKey(key)
                          || keepsLess(key, now.get(key), planned.asString());
                })
            .toList();
    if (!losing.isEmpty()) {
      plan.destructiveOn(
          "config",
          "The new "
              + String.join(" and ", losing)
              + " of "
              + prior.name()
              + " may delete messages that it keeps now.");
    }
  }

  /**
   * A limit of -1 is none, each cleanup policy deletes some messages, and turning remote storage
   * off deletes those that are there.
   */
  static boolean keepsLess(String key, String before, String after) {
    if (key.equals(REMOTE)) {
      return Boolean.parseBoolean(before.strip()) && !Boolean.parseBoolean(after.strip());
    }
    if (key.equals(POLICY)) {
      return !parts(before).containsAll(parts(after));
    }
    try {
      long was = Long.parseLong(before.strip());
      long is = Long.parseLong(after.strip());
      return is >= 0 && (was < 0 || is < was);
    } catch (NumberFormatException e) {
      throw new ProviderException(key + " must be a whole number")
          .at(AttributePath.of("config").key(key));
    }
  }

  private static List<String> parts(String list) {
    return List.of(list.strip().split("\\s*,\\s*"));
  }
}
