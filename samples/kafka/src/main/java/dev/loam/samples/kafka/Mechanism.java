package dev.loam.samples.kafka;

import dev.loam.api.model.Name;

/** A way to log in with a password. */
enum Mechanism {
  @Name("PLAIN")
  PLAIN,
  @Name("SCRAM-SHA-256")
  SCRAM_SHA_256,
  @Name("SCRAM-SHA-512")
  SCRAM_SHA_512;

  /** Returns Kafka's name for it. */
  String saslName() {
    return name().replace('_', '-');
  }
}
