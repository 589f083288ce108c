package dev.loam.bridge;

import dev.loam.engine.concurrent.Backoff;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.schema.Diagnostic;
import dev.loam.wire.Rpcs;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one configuration's plugin running: started when needed, restarted when it dies, and
 * replaced when it has grown.
 */
final class Supervisor {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
  private static final Backoff RESTARTS =
      new Backoff(Duration.ofMillis(250), Duration.ofMinutes(1));
  private static final String MEMORY_VARIABLE = "LOAM_PLUGIN_MEMORY_MIB";
  private static final int CALLS_BETWEEN_MEMORY_CHECKS = 32;

  private final PluginSchema description;
  private final Map<String, String> environment;
  private final long memoryLimit;
  private @Nullable Running current;
  private int failures;
  private Instant notBefore = Instant.EPOCH;

  /**
   * A process and those who are using it. It is closed when it has been retired and the last is
   * done.
   */
  final class Running implements AutoCloseable {
    final PluginProcess process;
    private int users;
    private int calls;
    private boolean introduced;
    private boolean configured;
    private volatile boolean stopped;

    private Running(PluginProcess process) {
      this.process = process;
    }

    /** Runs {@code introduce} unless it has worked on this process. */
    synchronized void introduceOnce(Runnable introduce) {
      if (!introduced) {
        introduce.run();
        introduced = true;
      }
    }

    /** Runs {@code configure} unless it has worked on this process. */
    synchronized void configureOnce(Runnable configure) {
      if (!configured) {
        configure.run();
        configured = true;
      }
    }

    /** Asks the plugin to stop all that it is doing, after which it is of no more use. */
    void stop() {
      stopped = true;
      retire(this);
      process.tell(Rpcs.STOP_PROVIDER);
    }

    boolean wasStopped() {
      return stopped;
    }

    @Override
    public void close() {
      if (release(this)) {
        process.close();
      }
    }
  }

  Supervisor(PluginSchema description, Map<String, String> environment) {
    this.description = description;
    this.environment = environment;
    // The operator's limit holds even for a tenant's plugin, which gets none of their environment.
    String limit = System.getenv().getOrDefault(MEMORY_VARIABLE, "1024").strip();
    if (!limit.matches("[1-9]\\d{0,8}")) {
      throw Failure.of(
          "Invalid environment variable " + MEMORY_VARIABLE,
          "It must be a whole number of MiB, such as 2048.");
    }
    memoryLimit = Long.parseLong(limit) << 20;
  }

  /** Returns the running plugin, which the caller must close. */
  synchronized Running acquire() {
    if (current != null && !current.process.isAlive()) {
      died(current);
    }
    if (current == null) {
      current = start();
    }
    current.users++;
    return current;
  }

  private Running start() {
    Duration wait = Duration.between(Instant.now(), notBefore);
    String name = "Provider " + description.schema().name();
    if (!wait.isNegative()) {
      throw new Failure(
          List.of(Diagnostic.of(name + " keeps dying", "It is started again after a pause.")),
          Failure.Effect.RETRYABLE,
          wait);
    }
    try {
      return new Running(new PluginProcess(description.binary(), environment));
    } catch (IOException e) {
      notBefore = Instant.now().plus(RESTARTS.after(++failures));
      throw Failure.of(name + " cannot start", String.valueOf(e.getMessage()));
    }
  }

  /** Says that a plugin has answered, which ends any run of failures. */
  synchronized void answered() {
    failures = 0;
  }

  /**
   * Says that a plugin can no longer be reached. Only a second death in a row is followed by a
   * pause.
   */
  synchronized void died(Running running) {
    if (current == running) {
      LOG.warn(
          "Provider {} has died{}", description.schema().name(), running.process.log.lastWords());
      notBefore = failures++ == 0 ? Instant.EPOCH : Instant.now().plus(RESTARTS.after(failures));
      retire(running);
    }
  }

  private synchronized void retire(Running running) {
    if (current == running) {
      current = null;
      if (running.users == 0) {
        running.process.close();
      }
    }
  }

  private synchronized boolean release(Running running) {
    if (++running.calls % CALLS_BETWEEN_MEMORY_CHECKS == 0
        && current == running
        && running.process.residentBytes() > memoryLimit) {
      LOG.info(
          "Provider {} has grown past {} MiB, and is being replaced.",
          description.schema().name(),
          memoryLimit >> 20);
      retire(running);
    }
    return --running.users == 0 && current != running;
  }

  void stop() {
    Running running;
    synchronized (this) {
      running = current;
    }
    if (running != null) {
      running.stop();
    }
  }

  synchronized void close() {
    if (current != null) {
      retire(current);
    }
  }
}
