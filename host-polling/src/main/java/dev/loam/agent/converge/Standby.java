package dev.loam.agent.converge;

import dev.loam.agent.converge.work.Listener;
import dev.loam.agent.store.Store;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.monitoring.Monitor;
import dev.loam.policy.PolicyFile;
import dev.loam.reconciler.change.Phase;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** An agent that waits for the lease. It is healthy while it can reach the database. */
final class Standby implements Store.Standby, Monitor.Subject {
  private static final Duration LOOK_EVERY = Duration.ofMillis(500);
  private static final Duration TRY_AGAIN_AFTER = Duration.ofSeconds(5);

  private final Duration lease;
  private final Listener listener;
  private final Monitor monitor;
  private final Cancellation stop;
  private final Runnable started;
  private final Optional<PolicyFile> policy;
  private volatile boolean healthy = true;
  private String said = "";

  /**
   * Whether this agent has led or stood by. Until then, a failure is a mistake in how it was
   * started.
   */
  private boolean hasStarted;

  Standby(
      Duration lease,
      Listener listener,
      Monitor monitor,
      Cancellation stop,
      Runnable started,
      Optional<PolicyFile> policy) {
    this.policy = policy;
    this.lease = lease;
    this.listener = listener;
    this.monitor = monitor;
    this.stop = stop;
    this.started = started;
  }

  @Override
  public Duration lease() {
    return lease;
  }

  @Override
  public boolean awaitHolder(String holder) throws InterruptedException {
    say(listener::notice, "Standing by, since " + holder + " is running.");
    return await(true, LOOK_EVERY);
  }

  @Override
  public boolean awaitDatabase(Failure why) throws InterruptedException {
    say(listener::warning, why.getMessage());
    return await(false, LOOK_EVERY);
  }

  /** Pauses after a failure to lead, or throws it if this agent has only just been started. */
  void failed(Failure why) throws InterruptedException {
    if (!hasStarted || stop.isCancelled()) {
      throw why;
    }
    say(listener::warning, "This agent cannot take over. " + why.getMessage());
    var unused = await(false, TRY_AGAIN_AFTER);
  }

  /** Notes that this agent's configuration is in force. */
  void leads() {
    say(listener::notice, "Running.");
    start();
  }

  boolean hasStarted() {
    return hasStarted;
  }

  private boolean await(boolean isHealthy, Duration pause) throws InterruptedException {
    healthy = isHealthy;
    policy.ifPresent(file -> file.reload(listener::notice, listener::warning));
    monitor.ready(this);
    start();
    return !stop.await(pause);
  }

  private void start() {
    hasStarted = true;
    started.run();
  }

  private void say(Consumer<String> voice, String message) {
    if (!message.equals(said)) {
      voice.accept(message);
    }
    said = message;
  }

  /** Notes that another agent has taken over. */
  void overtaken() {
    say(
        listener::warning,
        "Another agent has taken over, since this one did not renew its lease in time.");
  }

  @Override
  public boolean isHealthy() {
    return healthy;
  }

  @Override
  public boolean isPolicyRefused() {
    return policy.flatMap(PolicyFile::refusal).isPresent();
  }

  @Override
  public boolean isLeader() {
    return false;
  }

  @Override
  public List<Phase> resources() {
    return List.of();
  }

  @Override
  public int backlog() {
    return 0;
  }
}
