package dev.loam.reconciler.schedule;

import java.time.Instant;
import java.time.InstantSource;
import java.util.function.LongSupplier;

/**
 * A clock that reads the time of day once, and from then on counts elapsed time. Setting the
 * machine's clock therefore neither shortens nor prolongs a wait.
 */
public final class SteadyClock implements InstantSource {
  /** The clock of this process. */
  @SuppressWarnings("TimeInStaticInitializer") // Reading the time once is its purpose.
  public static final InstantSource SYSTEM = new SteadyClock(Instant.now(), System::nanoTime);

  private final Instant start;
  private final LongSupplier nanoTime;
  private final long startNanos;

  /** Starts at a time of day, and follows a source like {@link System#nanoTime}. */
  public SteadyClock(Instant start, LongSupplier nanoTime) {
    this.start = start;
    this.nanoTime = nanoTime;
    startNanos = nanoTime.getAsLong();
  }

  @Override
  public Instant instant() {
    return start.plusNanos(nanoTime.getAsLong() - startNanos);
  }
}
