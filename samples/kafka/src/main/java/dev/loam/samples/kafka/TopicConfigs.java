package dev.loam.samples.kafka;

import dev.loam.api.RetryableException;
import dev.loam.schema.Equivalence;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;

/** Reads and changes the settings of topics. */
final class TopicConfigs {
  /** Kafka parses each value, and gives it back in a spelling of its own. */
  static final class Spelling implements Equivalence {
    @Override
    public String normalize(String text) {
      String plain = text.strip().replaceAll("\\s*,\\s*", ",");
      if (plain.equalsIgnoreCase("true") || plain.equalsIgnoreCase("false")) {
        return plain.toLowerCase(Locale.ROOT);
      }
      return plain.matches("[-+]?\\d*\\.?\\d+(E-?\\d{1,2})?")
          ? new BigDecimal(plain).stripTrailingZeros().toPlainString()
          : plain;
    }
  }

  private final Cluster cluster;

  TopicConfigs(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Returns the settings that are set on a topic itself. */
  Map<String, String> own(String topic) throws InterruptedException {
    return read(topic, entry -> entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG);
  }

  /** Returns the settings that are in force for a topic, the cluster's defaults included. */
  Map<String, String> effective(String topic) throws InterruptedException {
    return read(topic, entry -> true);
  }

  private Map<String, String> read(String topic, Predicate<ConfigEntry> wanted)
      throws InterruptedException {
    return cluster
        .find(
            "DESCRIBE_CONFIGS on the topic " + topic,
            admin -> admin.describeConfigs(List.of(resource(topic))).all().thenApply(Optional::of))
        .orElseThrow(
            () -> new RetryableException("The topic " + topic + " went while it was being read"))
        .values()
        .stream()
        .flatMap(config -> config.entries().stream())
        .filter(entry -> entry.value() != null && wanted.test(entry))
        .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
  }

  /** Sets what is new or different and resets what has been removed, all or nothing. */
  void change(String topic, Map<String, String> before, Map<String, String> after)
      throws InterruptedException {
    List<AlterConfigOp> changes =
        Stream.concat(before.keySet().stream(), after.keySet().stream())
            .distinct()
            .filter(key -> !Objects.equals(before.get(key), after.get(key)))
            .map(
                key ->
                    new AlterConfigOp(
                        new ConfigEntry(key, after.get(key)),
                        after.containsKey(key)
                            ? AlterConfigOp.OpType.SET
                            : AlterConfigOp.OpType.DELETE))
            .toList();
    if (!changes.isEmpty()) {
      cluster.change(
          "ALTER_CONFIGS on the topic " + topic,
          admin -> admin.incrementalAlterConfigs(Map.of(resource(topic), changes)).all());
    }
  }

  private static ConfigResource resource(String topic) {
    return new ConfigResource(ConfigResource.Type.TOPIC, topic);
  }
}
