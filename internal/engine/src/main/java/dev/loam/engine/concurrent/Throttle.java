package dev.loam.engine.concurrent;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Spaces requests evenly, to stay under a rate. */
public final class Throttle {
  /** No limit. */
  public static final Throttle NONE = new Throttle(Double.POSITIVE_INFINITY);

  private final long gapNanos;
  private final AtomicLong nextTurn = new AtomicLong(System.nanoTime());

  /** Makes a limit of so many requests each second. */
  public Throttle(double perSecond) {
    gapNanos = (long) (1e9 / perSecond);
  }

  /** Waits for this request's turn. */
  public void await() throws InterruptedException {
    if (gapNanos > 0) {
      long now = System.nanoTime();
      TimeUnit.NANOSECONDS.sleep(
          nextTurn.updateAndGet(next -> Math.max(next, now) + gapNanos) - gapNanos - now);
    }
  }
}
