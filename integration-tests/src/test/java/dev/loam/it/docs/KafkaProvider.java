package dev.loam.it.docs;

import dev.loam.api.Connected;
import dev.loam.api.Operation;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import dev.loam.api.Secret;
import dev.loam.api.model.FromEnvironment;
import dev.loam.api.model.IdentifiesTarget;
import java.time.Duration;
import java.util.Optional;

public final class KafkaProvider implements Provider {
  record Settings(
      @IdentifiesTarget String servers,
      @FromEnvironment("KAFKA_PASSWORD") Optional<Secret<String>> password) {}

  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public void define(Registry registry) {
    Connected<Admin> kafka = registry.connect(Settings.class, Admin::connect);
    kafka
        .resource("topic", Topics.class, Topics::new)
        .idempotentCreate()
        .timeout(Operation.CREATE, Duration.ofMinutes(2))
        .upgrade(0, state -> state.with("partitions", state.get("shards")))
        .plan(
            plan -> {
              if (plan.prior().isPresent() && !plan.isDestroy() && plan.changes("partitions")) {
                plan.warn("Keys will move to other partitions.");
              }
            });
    kafka.dataSource("size", Sizes.class, Sizes::new);
    registry.function("qualify", new Qualify());
  }
}
