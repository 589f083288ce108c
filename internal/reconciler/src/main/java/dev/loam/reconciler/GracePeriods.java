package dev.loam.reconciler;

import dev.loam.engine.value.Durations;
import dev.loam.reconciler.change.Held;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Times the wait for new objects that a read cannot find yet. A wait starts when this process first
 * misses the object, since a stored time means nothing once the machine's clock has been set.
 */
final class GracePeriods {
  private static final Duration CHECK_EVERY = Duration.ofSeconds(1);

  private record Miss(String create, Instant first) {}

  private final Map<String, Miss> byRecord = new ConcurrentHashMap<>();

  /** Holds a pass until the object of some create has been missing for its type's grace period. */
  void await(PassContext pass, String create) {
    Miss miss =
        byRecord.merge(
            pass.record().digestKey(),
            new Miss(create, pass.now()),
            (earlier, now) -> earlier.create().equals(create) ? earlier : now);
    Duration grace = pass.type.visibleWithin();
    if (pass.now().isBefore(miss.first().plus(grace))) {
      throw Held.waiting(
          "It is not visible yet, which for a new object may take " + Durations.print(grace) + ".",
          CHECK_EVERY);
    }
  }

  void end(PassContext pass) {
    byRecord.remove(pass.record().digestKey());
  }
}
