package dev.loam.it.docs;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Stands in for the client library of the guide's example. */
final class Admin {
  record Topic(String id, int partitions, Duration retention) {}

  static final Map<String, Topic> TOPICS = new ConcurrentHashMap<>();

  static Admin connect(KafkaProvider.Settings settings) {
    return new Admin();
  }

  String put(String name, int partitions, Optional<Duration> retention) {
    return TOPICS
        .compute(
            name,
            (same, old) ->
                new Topic(
                    old == null ? UUID.randomUUID().toString() : old.id(),
                    partitions,
                    retention.orElse(Duration.ofDays(7))))
        .id();
  }

  Optional<Topic> describe(String name) {
    return Optional.ofNullable(TOPICS.get(name));
  }

  void delete(String name) {
    TOPICS.remove(name);
  }
}
