package dev.loam.engine.provider;

import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.concurrent.Daemons;
import dev.loam.engine.value.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries a cancellation or a deadline to one thread, and to the calls that it is blocked in. */
final class Interruption implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Interruption.class);
  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, Daemons.named("loam-deadlines"));

  static {
    TIMER.setRemoveOnCancelPolicy(true);
  }

  private final Thread thread = Thread.currentThread();
  private final List<AutoCloseable> aborts = new ArrayList<>();
  private final List<Cancellation.Subscription> subscriptions = new ArrayList<>();
  private final Future<?> alarm;
  private volatile @Nullable String reason;
  private boolean ended;

  Interruption(Duration timeout, List<Cancellation> signals) {
    alarm =
        TIMER.schedule(
            () -> interrupt("It did not finish within its timeout of " + Durations.print(timeout)),
            timeout.toMillis(),
            TimeUnit.MILLISECONDS);
    signals.forEach(
        signal -> subscriptions.add(signal.subscribe(() -> interrupt("It was cancelled"))));
  }

  /** Returns why the thread was interrupted, as the start of a sentence. */
  Optional<String> reason() {
    return Optional.ofNullable(reason);
  }

  synchronized void onCancel(AutoCloseable abort) {
    if (reason == null) {
      aborts.add(abort);
    } else {
      abort(abort);
    }
  }

  private synchronized void interrupt(String why) {
    if (!ended && reason == null) {
      reason = why;
      thread.interrupt();
      aborts.forEach(Interruption::abort);
    }
  }

  /** An abort may block too, so each gets its own thread. */
  private static void abort(AutoCloseable abort) {
    Daemons.named("loam-abort")
        .newThread(
            () -> {
              try {
                abort.close();
              } catch (Exception e) {
                LOG.debug("Aborting a call threw {}", e.getClass().getName());
              }
            })
        .start();
  }

  @Override
  public void close() {
    alarm.cancel(false);
    subscriptions.forEach(Cancellation.Subscription::close);
    synchronized (this) {
      ended = true;
    }
    // The host goes on to save the outcome on this thread, which a stray interrupt would spoil.
    Thread.interrupted();
  }
}
