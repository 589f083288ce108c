/** A provider for Kafka's topics, ACLs, quotas and SCRAM credentials. */
@NullMarked
package dev.loam.samples.kafka;

import org.jspecify.annotations.NullMarked;
