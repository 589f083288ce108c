package dev.loam.reconciler.schedule;

import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.concurrent.Daemons;
import dev.loam.engine.concurrent.Futures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One thread that handles a host's events in order, and the workers that run its passes. State that
 * only events touch needs no lock, so no provider's code ever runs under one.
 */
public final class EventLoop implements AutoCloseable {
  private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
  private final ExecutorService workers = Executors.newCachedThreadPool(Daemons.named("loam-pass"));
  private final Supplier<Optional<Duration>> dispatch;
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  /**
   * Starts the loop.
   *
   * @param dispatch runs on the loop after events. It starts what is due, and returns when to run
   *     again.
   */
  public EventLoop(Supplier<Optional<Duration>> dispatch) {
    this.dispatch = dispatch;
    Daemons.named("loam-events").newThread(this::loop).start();
  }

  private void loop() {
    try {
      Optional<Duration> timer = Optional.empty();
      while (!ended.isDone()) {
        Runnable first =
            events.poll(timer.map(Duration::toNanos).orElse(Long.MAX_VALUE), TimeUnit.NANOSECONDS);
        // Events that came together are all handled first, so that their passes can share a batch.
        List<Runnable> arrived = new ArrayList<>(Stream.ofNullable(first).toList());
        events.drainTo(arrived);
        arrived.forEach(Runnable::run);
        timer = workers.isShutdown() ? Optional.empty() : dispatch.get();
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      ended.completeExceptionally(e);
      Thread.currentThread()
          .getUncaughtExceptionHandler()
          .uncaughtException(Thread.currentThread(), e);
    }
  }

  /** Returns false once the loop has been closed, or an event has thrown. */
  public boolean isRunning() {
    return !ended.isDone();
  }

  /** Has the loop handle an event. Any thread may call this, and it never blocks. */
  public void post(Runnable event) {
    events.add(event);
  }

  /** Has the loop handle an event, and waits for its result or its exception. */
  public <T> T ask(Supplier<T> event) {
    CompletableFuture<T> answer = CompletableFuture.supplyAsync(event, this::post);
    // The wait ends if the loop dies, so that a bug in one event cannot hang the host.
    Futures.join(CompletableFuture.anyOf(answer, ended));
    if (!answer.isDone()) {
      throw new IllegalStateException("the host has stopped");
    }
    return Futures.join(answer);
  }

  /** Runs a task on a worker. Only the loop may call this. */
  public void work(Runnable task) {
    if (!workers.isShutdown()) {
      workers.execute(task);
    }
  }

  /**
   * Starts no more tasks, and lets running ones finish. After {@code limit} it cancels {@code
   * abort}, and waits for them to record what they have.
   */
  public void drain(Duration limit, Cancellation abort) throws InterruptedException {
    if (!finishesWithin(limit)) {
      abort.cancel();
      workers.awaitTermination(Long.MAX_VALUE, TimeUnit.MILLISECONDS);
    }
  }

  /** Starts no more tasks, and returns whether the running ones finish in time. */
  public boolean finishesWithin(Duration limit) throws InterruptedException {
    if (isRunning()) {
      ask(
          () -> {
            workers.shutdown();
            return true;
          });
    }
    workers.shutdown();
    return workers.awaitTermination(limit.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    ended.complete(true);
    post(workers::shutdown);
  }
}
