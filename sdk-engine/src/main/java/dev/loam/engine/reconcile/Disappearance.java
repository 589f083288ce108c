package dev.loam.engine.reconcile;

import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Failure;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Tells one missing object from a provider that has lost sight of most, as with the wrong account
 * or an unmounted disk.
 */
final class Disappearance {
  /** So many may be missing at once without being a mass. */
  static final int TOLERATED = 5;

  private static final int SAMPLE = 24;
  private static final Duration FRESH = Duration.ofSeconds(2);

  private final ConfiguredProvider provider;
  private Instant surveyedAt = Instant.MIN;
  private final Map<String, Optional<String>> findings = new HashMap<>();

  Disappearance(ConfiguredProvider provider) {
    this.provider = provider;
  }

  /**
   * Reads a sample of objects, and describes the loss if more than half are gone.
   *
   * @param origin the configuration that last found them, which is another if they are being moved
   */
  synchronized Optional<String> survey(String origin, Surroundings host, Call call) {
    if (Instant.now().minus(FRESH).isAfter(surveyedAt)) {
      findings.clear();
    }
    if (!findings.containsKey(origin)) {
      List<ResourceRecord> known =
          host.records(origin).stream()
              .filter(
                  record ->
                      record.current().filter(object -> object.unseenSince().isEmpty()).isPresent())
              .toList();
      int size = known.size() <= TOLERATED ? 0 : Math.min(SAMPLE, known.size());
      long gone =
          IntStream.range(0, size)
              .mapToObj(i -> known.get((int) ((long) i * known.size() / size)))
              .filter(record -> isGone(record, call.aside().inBatch(null)))
              .count();
      findings.put(
          origin,
          gone > TOLERATED && gone * 2 > size
              ? Optional.of(
                  gone
                      + " of "
                      + size
                      + " objects checked under provider "
                      + provider.name()
                      + " are gone")
              : Optional.empty());
      surveyedAt = Instant.now();
    }
    return findings.get(origin);
  }

  private boolean isGone(ResourceRecord record, Call call) {
    try {
      return provider
          .lifecycle()
          .read(
              record.current().orElseThrow().open(provider.lifecycle(), record.type(), call), call)
          .isEmpty();
    } catch (Failure notAbsence) {
      return false;
    }
  }
}
