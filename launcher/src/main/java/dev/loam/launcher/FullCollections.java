package dev.loam.launcher;

import java.util.concurrent.TimeUnit;

/**
 * Keeps a service's heap near its live size. On JDK 25 the parallel collector grows the old
 * generation to the heap's limit before it collects it, so memory would rise for days.
 */
final class FullCollections {
  /** The wait is at least this many times the last pause, which bounds the cost on a large heap. */
  private static final int WAIT_PER_PAUSE = 200;

  private FullCollections() {}

  /** Starts collecting, if the launcher script chose the collector and asked for it. */
  static void start() {
    long seconds = Long.getLong("loam.collectSeconds", 0);
    if (seconds > 0) {
      Thread thread = new Thread(() -> collect(TimeUnit.SECONDS.toNanos(seconds)), "loam-collect");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private static void collect(long interval) {
    try {
      long pause = 0;
      while (true) {
        TimeUnit.NANOSECONDS.sleep(Math.max(interval, pause * WAIT_PER_PAUSE));
        long start = System.nanoTime();
        System.gc();
        pause = System.nanoTime() - start;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
