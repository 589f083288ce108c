package dev.loam.engine.concurrent;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A one-way signal to stop. */
public final class Cancellation {
  private final Set<Runnable> listeners = ConcurrentHashMap.newKeySet();
  private final CountDownLatch cancelled = new CountDownLatch(1);

  /** Ends a subscription. */
  public interface Subscription extends AutoCloseable {
    @Override
    void close();
  }

  /** Gives the signal. */
  public void cancel() {
    cancelled.countDown();
    listeners.forEach(this::fire);
  }

  /** Returns whether the signal has been given. */
  public boolean isCancelled() {
    return cancelled.getCount() == 0;
  }

  /** Runs {@code listener} once on the signal, or at once if it has been given. */
  public Subscription subscribe(Runnable listener) {
    listeners.add(listener);
    if (isCancelled()) {
      fire(listener);
    }
    return () -> listeners.remove(listener);
  }

  /** Waits for the signal, and returns whether it came within {@code limit}. */
  public boolean await(Duration limit) throws InterruptedException {
    return cancelled.await(limit.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Waits for the signal. */
  public void await() throws InterruptedException {
    cancelled.await();
  }

  private void fire(Runnable listener) {
    if (listeners.remove(listener)) {
      listener.run();
    }
  }
}
