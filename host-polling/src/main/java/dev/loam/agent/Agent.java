package dev.loam.agent;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.variable.Inputs;
import dev.loam.agent.converge.Job;
import dev.loam.agent.converge.work.Listener;
import dev.loam.agent.converge.work.Mode;
import dev.loam.agent.converge.work.PlanOptions;
import dev.loam.agent.converge.work.Settings;
import dev.loam.agent.store.Store;
import dev.loam.api.Provider;
import dev.loam.engine.binding.DefinitionException;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.monitoring.Monitor;
import dev.loam.reconciler.change.Phase;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.slf4j.LoggerFactory;

/**
 * The polling agent, embedded. It reads the same configuration and state as {@code loam agent}, so
 * commands such as {@code status} and {@code approve} work beside it. It logs through SLF4J.
 */
public final class Agent {
  private final Inputs inputs;
  private final Map<String, ProviderSource> providers;
  private final Store state;
  private final int maxRemovals;
  private final boolean autoApprove;
  private final Optional<Boolean> manualApproval;

  private Agent(Builder builder) {
    inputs =
        new Inputs(
            builder.config,
            Map.copyOf(builder.variables),
            List.of(),
            System.getenv(),
            builder.policy);
    providers = Map.copyOf(builder.providers);
    state = builder.state;
    maxRemovals = builder.maxRemovals;
    autoApprove = builder.autoApprove;
    manualApproval = builder.manualApproval;
  }

  /** Starts describing an agent for a configuration file or directory, and a state file. */
  public static Builder builder(Path config, Path state) {
    return new Builder(config, Store.of(state, System.getenv()));
  }

  /**
   * Does the same for a state as {@code --state} takes it: a file, or a URL such as {@code
   * postgresql://loam@db.example.com/loam}. The password comes from {@code PGPASSWORD}, {@code
   * PGPASSFILE} or {@code ~/.pgpass}.
   *
   * @throws AgentException if the URL is wrong
   */
  public static Builder builder(Path config, String state) {
    try {
      return new Builder(config, Store.of(state, System.getenv()));
    } catch (Failure e) {
      throw new AgentException(e);
    }
  }

  /**
   * Reports what {@link #apply} would do.
   *
   * @throws AgentException if the configuration or the state cannot be used
   */
  public Report plan() throws InterruptedException {
    return once(Mode.PLAN, false);
  }

  /**
   * Converges once. A resource that fails is in the report.
   *
   * @throws AgentException if the configuration or the state cannot be used
   */
  public Report apply() throws InterruptedException {
    return once(Mode.APPLY, false);
  }

  /**
   * Removes every resource in the state.
   *
   * @throws AgentException if the configuration or the state cannot be used
   */
  public Report destroy() throws InterruptedException {
    return once(Mode.APPLY, true);
  }

  /**
   * Keeps converging in the background until the result is closed. The state must exist: {@link
   * #apply} starts one. If it is in PostgreSQL and another agent is running, this one stands by.
   *
   * @throws AgentException if the configuration or the state cannot be used
   */
  public Running start() throws InterruptedException {
    Cancellation stop = new Cancellation();
    CompletableFuture<Void> started = new CompletableFuture<>();
    CompletableFuture<Void> ended = new CompletableFuture<>();
    new Thread(
            () -> {
              try {
                job(new ReportListener(false))
                    .run(
                        manualApproval,
                        Store.DEFAULT_LEASE,
                        new Monitor(),
                        stop,
                        () -> started.complete(null));
                ended.complete(null);
              } catch (InterruptedException | RuntimeException | Error e) {
                if (!started.completeExceptionally(e)) {
                  LoggerFactory.getLogger(Agent.class).error("The agent has stopped", e);
                }
                ended.completeExceptionally(e);
              }
            },
            "loam-agent")
        .start();
    try {
      started.get();
    } catch (ExecutionException e) {
      throw new AgentException(requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      stop.cancel();
      throw e;
    }
    return new Running(stop, ended);
  }

  private Report once(Mode mode, boolean destroy) throws InterruptedException {
    ReportListener recorder = new ReportListener(true);
    try {
      Map<String, String> problems = new TreeMap<>();
      job(recorder)
          .once(mode, destroy ? PlanOptions.DESTROY : PlanOptions.ALL, new Cancellation())
          .forEach(
              (address, status) -> {
                if (status.phase() != Phase.OK) {
                  problems.put(address, status.message());
                }
              });
      return new Report(recorder.changes, problems);
    } catch (Failure e) {
      throw new AgentException(e);
    }
  }

  private Job job(Listener listener) {
    return new Job(
        inputs,
        providers,
        state,
        /* stateIsTyped= */ false,
        Settings.DEFAULT.withMaxRemovals(autoApprove ? Integer.MAX_VALUE : maxRemovals),
        listener);
  }

  /** Collects the parts of an {@link Agent}. */
  public static final class Builder {
    private final Path config;
    private final Store state;
    private final Map<String, ProviderSource> providers = new HashMap<>();
    private final Map<String, String> variables = new HashMap<>();

    private int maxRemovals = Settings.DEFAULT.maxRemovals();
    private boolean autoApprove;
    private Optional<Path> policy = Optional.empty();
    private Optional<Boolean> manualApproval = Optional.empty();

    private Builder(Path config, Store state) {
      this.config = config;
      this.state = state;
    }

    /**
     * Adds a provider.
     *
     * @throws AgentException for a mistake in its classes
     */
    public Builder provider(Provider provider) {
      try {
        providers.put(provider.name(), new ProviderDefinition(provider, ""));
      } catch (DefinitionException e) {
        throw new AgentException(e);
      }
      return this;
    }

    /** Sets a variable, as {@code --var} does. */
    public Builder variable(String name, String value) {
      variables.put(name, value);
      return this;
    }

    /**
     * Sets how many objects one edit may delete, replace or take data from without approval, as
     * {@code --max-removals} does. The default is five.
     */
    public Builder maxRemovals(int limit) {
      if (limit < 0) {
        throw new IllegalArgumentException("maxRemovals must be zero or more, not " + limit);
      }
      maxRemovals = limit;
      return this;
    }

    /** Lifts the limit on removals, as {@code --auto-approve} does. Other holds still apply. */
    public Builder autoApprove() {
      autoApprove = true;
      return this;
    }

    /**
     * Says whether {@link Agent#start} holds each edit until it is approved, as {@code --approval}
     * does. By default, it does as the last agent on this state did.
     */
    public Builder manualApproval(boolean manual) {
      manualApproval = Optional.of(manual);
      return this;
    }

    /** Enforces a policy file, as {@code --policy} does. */
    public Builder policy(Path file) {
      policy = Optional.of(file);
      return this;
    }

    /** Returns the agent, which has not yet read anything. */
    public Agent build() {
      return new Agent(this);
    }
  }

  /** An agent that is converging in the background. */
  public static final class Running implements AutoCloseable {
    private final Cancellation stop;
    private final CompletableFuture<Void> ended;

    private Running(Cancellation stop, CompletableFuture<Void> ended) {
      this.stop = stop;
      this.ended = ended;
    }

    /**
     * Takes no more work, and returns once what was running has been recorded.
     *
     * @throws AgentException if the agent had failed, or an outcome could not be saved
     */
    @Override
    public void close() {
      stop.cancel();
      try {
        ended.join();
      } catch (CompletionException e) {
        throw new AgentException(requireNonNull(e.getCause()));
      }
    }
  }
}
