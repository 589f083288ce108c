package dev.loam.reconciler.schedule;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Supplier;

/**
 * Says when to read some files again: once they have changed and then stayed the same for a moment,
 * and from time to time after they were refused.
 */
public final class Reloader {
  private static final Duration RETRY_REFUSED = Duration.ofSeconds(5);

  private final Supplier<Object> fingerprint;
  private final InstantSource clock;
  private Object loaded;
  private Object lastSeen;
  private String refusal = "";
  private Instant retryAt = Instant.MAX;

  public Reloader(Supplier<Object> fingerprint, InstantSource clock) {
    this.fingerprint = fingerprint;
    this.clock = clock;
    loaded = fingerprint.get();
    lastSeen = loaded;
  }

  /** Returns whether the files should be read now. It is asked several times a second. */
  public boolean isDue() {
    Object now = fingerprint.get();
    boolean saved = !now.equals(loaded);
    boolean due = now.equals(lastSeen) && (saved || clock.instant().isAfter(retryAt));
    lastSeen = now;
    if (due) {
      loaded = now;
      retryAt = Instant.MAX;
      refusal = saved ? "" : refusal;
    }
    return due;
  }

  /**
   * Notes that the files were refused, and returns whether the reason is new. They are read again
   * later even if they stay the same, since the cause may lie elsewhere.
   */
  public boolean refused(String why) {
    retryAt = clock.instant().plus(RETRY_REFUSED);
    boolean news = !why.equals(refusal);
    refusal = why;
    return news;
  }
}
