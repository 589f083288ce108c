package dev.loam.it.world;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Waiting for something to come about. The limit is only there to end a failed test. */
public final class Waits {
  private Waits() {}

  public static void until(ThrowingRunnable assertion) {
    Awaitility.await()
        .atMost(Duration.ofSeconds(90))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .ignoreExceptions()
        .untilAsserted(assertion);
  }
}
