package dev.loam.bridge;

import dev.loam.engine.concurrent.Backoff;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.schema.Diagnostic;
import dev.loam.wire.proto.ProviderGrpc;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one configuration's plugin running: started when needed, restarted when it dies, and
 * replaced between calls when it is old, has grown or keeps failing.
 */
final class Supervisor {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
  private static final Backoff RESTARTS =
      new Backoff(Duration.ofMillis(250), Duration.ofMinutes(1));
  private static final String MEMORY_VARIABLE = "LOAM_PLUGIN_MEMORY_MIB";
  private static final int CALLS_BETWEEN_MEMORY_CHECKS = 32;

  /**
   * Plugins are written for one run of Terraform. Vault's, for one, gets a token that lasts 20
   * minutes.
   */
  static final Duration MAX_AGE = Duration.ofMinutes(10);

  /** An error may come from something that the plugin has cached, such as a cluster's kinds. */
  static final int MAX_ERRORS = 3;

  static final Duration MIN_AGE_FOR_ERRORS = Duration.ofSeconds(10);
  private static final int SPARES_KEPT = 2;

  /** Starts a process. */
  interface Launcher {
    PluginProcess launch() throws IOException;
  }

  private final String name;
  private final Launcher launcher;
  private final InstantSource clock;
  private final long memoryLimit;
  private final Set<Running> live = new HashSet<>();

  /** These idle processes have served a change that needed one to itself. */
  private final Deque<Running> spares = new ArrayDeque<>();

  private @Nullable Running shared;
  private int failures;
  private Instant notBefore = Instant.EPOCH;

  /**
   * A process and those who are using it. It is closed when it has been retired and the last is
   * done.
   */
  final class Running implements AutoCloseable {
    final PluginProcess process;
    private final Instant started = clock.instant();
    private final AtomicInteger errors = new AtomicInteger();
    private final Set<String> prepared = new HashSet<>();
    private int users;
    private int calls;
    private boolean retired;
    private boolean dead;
    private @Nullable StatusRuntimeException unanswered;
    private volatile boolean stopped;

    private Running(PluginProcess process) {
      this.process = process;
    }

    /**
     * Runs a step unless it has worked on this process. If it gets no answer the process is given
     * up, and those who waited fail too if {@code isFinal} says that theirs would get none.
     */
    synchronized void once(String step, boolean isFinal, Runnable work) {
      if (unanswered != null) {
        throw unanswered;
      }
      if (!prepared.contains(step)) {
        try {
          work.run();
        } catch (StatusRuntimeException e) {
          unanswered = isFinal ? e : null;
          retire();
          throw e;
        }
        prepared.add(step);
      }
    }

    /** Keeps new calls off it. */
    void retire() {
      Supervisor.this.retire(this);
    }

    /** Notes that a call was answered with an error. */
    void noteError() {
      errors.incrementAndGet();
    }

    /** Asks the plugin to stop all that it is doing, after which it is of no more use. */
    void stop() {
      stopped = true;
      retire();
      process.tell(ProviderGrpc.getStopProviderMethod());
    }

    boolean wasStopped() {
      return stopped;
    }

    private boolean isWorn() {
      Duration age = Duration.between(started, clock.instant());
      return age.compareTo(MAX_AGE) >= 0
          || (errors.get() >= MAX_ERRORS && age.compareTo(MIN_AGE_FOR_ERRORS) >= 0);
    }

    @Override
    public void close() {
      if (release(this)) {
        process.close();
      }
    }
  }

  Supervisor(String provider, Launcher launcher, InstantSource clock) {
    name = "Provider " + provider;
    this.launcher = launcher;
    this.clock = clock;
    // The operator's limit holds even for a tenant's plugin, which gets none of their environment.
    String limit = System.getenv().getOrDefault(MEMORY_VARIABLE, "1024").strip();
    if (!limit.matches("[1-9]\\d{0,8}")) {
      throw Failure.of(
          "Invalid environment variable " + MEMORY_VARIABLE,
          "It must be a whole number of MiB, such as 2048.");
    }
    memoryLimit = Long.parseLong(limit) << 20;
  }

  /**
   * Returns a running plugin, which the caller must close.
   *
   * @param alone whether nobody else may use it meanwhile, so that stopping it stops no other call
   */
  synchronized Running acquire(boolean alone) {
    for (Running each : List.copyOf(live)) {
      if (!each.process.isAlive()) {
        died(each);
      } else if (each.isWorn()) {
        retire(each);
      }
    }
    Running running = alone ? spares.poll() : shared;
    if (running == null) {
      running = start();
      shared = alone ? shared : running;
    }
    running.users++;
    return running;
  }

  private Running start() {
    Duration wait = Duration.between(clock.instant(), notBefore);
    if (!wait.isNegative()) {
      throw new Failure(
          List.of(
              Diagnostic.of(
                  name + " keeps dying",
                  "It is started again after a pause. Set LOAM_LOG=debug to see what it prints.")),
          Failure.Effect.RETRYABLE,
          wait);
    }
    try {
      Running running = new Running(launcher.launch());
      live.add(running);
      return running;
    } catch (IOException e) {
      notBefore = clock.instant().plus(RESTARTS.after(++failures));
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
    if (!running.dead && !running.stopped) {
      running.dead = true;
      LOG.warn("{} has died{}", name, running.process.lastWords());
      notBefore = failures++ == 0 ? Instant.EPOCH : clock.instant().plus(RESTARTS.after(failures));
      retire(running);
    }
  }

  private synchronized void retire(Running running) {
    running.retired = true;
    shared = shared == running ? null : shared;
    spares.remove(running);
    if (running.users == 0 && live.remove(running)) {
      running.process.close();
    }
  }

  /** Returns whether the process is now to be closed. */
  private synchronized boolean release(Running running) {
    if (++running.calls % CALLS_BETWEEN_MEMORY_CHECKS == 0
        && !running.retired
        && running.process.residentBytes() > memoryLimit) {
      LOG.info("{} has grown past {} MiB, and is being replaced.", name, memoryLimit >> 20);
      retire(running);
    }
    if (--running.users > 0 || running == shared) {
      return false;
    }
    if (!running.retired && spares.size() < SPARES_KEPT) {
      spares.push(running);
      return false;
    }
    return live.remove(running);
  }

  void stop() {
    List<Running> all;
    synchronized (this) {
      all = List.copyOf(live);
    }
    all.forEach(Running::stop);
  }

  synchronized void close() {
    List.copyOf(live).forEach(this::retire);
  }
}
