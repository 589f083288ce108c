package dev.loam.agent.converge;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.reference.Address;
import dev.loam.agent.config.variable.Inputs;
import dev.loam.agent.converge.pass.Importer;
import dev.loam.agent.converge.work.Listener;
import dev.loam.agent.converge.work.Mode;
import dev.loam.agent.converge.work.PlanOptions;
import dev.loam.agent.converge.work.Settings;
import dev.loam.agent.converge.work.Time;
import dev.loam.agent.converge.work.Workers;
import dev.loam.agent.state.State;
import dev.loam.agent.state.Status;
import dev.loam.agent.store.Lock;
import dev.loam.agent.store.Store;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.concurrent.Futures;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.monitoring.Monitor;
import dev.loam.policy.PolicyFile;
import dev.loam.policy.RuleSet;
import dev.loam.reconciler.ProviderPool;
import dev.loam.reconciler.gate.Rules;
import dev.loam.reconciler.record.RecordJson;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.schedule.Reloader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What the commands and the embedding API share: a configuration, its providers and a state.
 *
 * @param stateIsTyped whether the state was named on a command line, where it may be mistyped
 */
public record Job(
    Inputs inputs,
    Map<String, ProviderSource> providers,
    Store store,
    boolean stateIsTyped,
    Settings settings,
    Listener listener) {

  /** Returns this with another listener. */
  public Job reportingTo(Listener other) {
    return new Job(inputs, providers, store, stateIsTyped, settings, other);
  }

  /** Returns this with another limit on removals. */
  public Job withMaxRemovals(int limit) {
    return new Job(
        inputs, providers, store, stateIsTyped, settings.withMaxRemovals(limit), listener);
  }

  /** Plans or applies once, and returns how each resource stands. */
  public Map<String, Status> once(Mode mode, PlanOptions options, Cancellation stop)
      throws InterruptedException {
    // Reading the state takes as long as reading the configuration, and a plan needs no lock for
    // it.
    Optional<CompletableFuture<State>> forPlanning =
        mode == Mode.PLAN
            ? Optional.of(CompletableFuture.supplyAsync(() -> State.forPlanning(store)))
            : Optional.empty();
    Optional<CompletableFuture<RuleSet>> policy =
        inputs.policy().map(file -> CompletableFuture.supplyAsync(() -> RuleSet.read(file)));
    Config config;
    Rules rules;
    try {
      config = Config.read(inputs, providers);
      rules =
          policy.isEmpty()
              ? Rules.NONE
              : Futures.join(policy.get()).checkedAgainst(config.sources().values());
    } catch (RuntimeException e) {
      forPlanning
          .map(state -> state.thenAccept(State::close))
          .ifPresent(closing -> closing.exceptionally(any -> null).join());
      throw e;
    }
    if (!store.exists()) {
      if (options.destroy()) {
        throw store.missing(", so there is nothing to destroy.");
      }
      checkNoOtherState(config);
      if (mode == Mode.PLAN) {
        listener.notice(
            "There is no " + store.description() + " yet, so everything is planned as new.");
      }
    }
    try (State state = forPlanning.map(Futures::join).orElseGet(this::openState);
        Workers workers = workers(mode, options, state, rules);
        Convergence agent =
            new Convergence(
                options.destroy() || options.isSaved()
                    ? settings.withMaxRemovals(Integer.MAX_VALUE)
                    : settings,
                inputs,
                limited(config, options, state),
                workers,
                new Monitor())) {
      if (mode == Mode.PLAN) {
        state
            .pauses()
            .all()
            .forEach(
                pause ->
                    listener.notice(
                        pause.address()
                            + " is paused, so its changes would wait until it is resumed."));
      }
      return agent.once(stop);
    }
  }

  /**
   * Keeps converging until {@code stop}. On a shared state, it stands by whenever another agent
   * leads.
   *
   * @param manual whether edits need approval. If that is not said, they do if they did under the
   *     last agent.
   * @param lease how long another agent waits for this one before it takes over
   * @param started runs once it leads or stands by, and again at each change
   */
  public void run(
      Optional<Boolean> manual,
      Duration lease,
      Monitor monitor,
      Cancellation stop,
      Runnable started)
      throws InterruptedException {
    Supplier<Config> reader = () -> Config.readForRun(inputs, providers);
    Reloader reloader = new Reloader(inputs::fingerprint, Time.REAL.clock());
    Optional<Config> first = Optional.of(reader.get());
    Collection<ProviderSource> sources = first.get().sources().values();
    Optional<PolicyFile> policy =
        inputs.policy().map(file -> new PolicyFile(file, sources, Time.REAL.clock()));
    Standby standby = new Standby(lease, listener, monitor, stop, started, policy);
    for (boolean shared = true; shared && !stop.isCancelled(); ) {
      try {
        Lock lock = store.lead(this::refuseToStartAState, standby).orElse(null);
        if (lock == null) {
          return;
        }
        shared = lock.database().isShared();
        try (State state = State.open(lock)) {
          // What was read before a wait may be days old, and would undo every edit since.
          if (standby.hasStarted()) {
            first = Optional.empty();
            reloader = new Reloader(inputs::fingerprint, Time.REAL.clock());
          }
          Config config = first.orElseGet(reader);
          manual.ifPresent(state.approvals()::setManual);
          if (manual.isEmpty() && state.approvals().isManual()) {
            listener.notice(
                "Edits wait for approval, as they did under the last agent. To end that, run with"
                    + " --approval automatic.");
          }
          PlanOptions options = state.approvals().isManual() ? PlanOptions.MANUAL : PlanOptions.ALL;
          try (Workers workers =
                  workers(
                      Mode.RUN, options, state, policy.map(Rules.class::cast).orElse(Rules.NONE));
              Convergence agent = new Convergence(settings, inputs, config, workers, monitor)) {
            agent.run(stop, reloader, reader, policy, standby::leads);
          }
          if (state.isOvertaken()) {
            standby.overtaken();
          }
        }
      } catch (Failure e) {
        if (!shared) {
          throw e;
        }
        standby.failed(e);
      }
    }
  }

  /** Lets {@code work} adopt existing objects, and changes nothing else. */
  public void adopt(Consumer<Importer> work) {
    Config config = Config.read(inputs, providers);
    if (!store.exists()) {
      checkNoOtherState(config);
    }
    try (State state = openState();
        Workers workers = workers(Mode.APPLY, PlanOptions.ALL, state, Rules.NONE)) {
      work.accept(new Importer(workers, config, ""));
    }
  }

  /**
   * Refuses to start a state if one beside it, or beside the configuration, has the same resources.
   */
  private void checkNoOtherState(Config config) {
    if (!stateIsTyped) {
      return;
    }
    Map<String, String> files = new HashMap<>();
    config
        .blocks()
        .forEach((address, block) -> files.put(Address.resource(address), block.policy().file()));
    Predicate<Map.Entry<String, String>> isOurs =
        stored -> {
          String declaredIn = files.get(Address.resource(stored.getKey()));
          if (declaredIn == null) {
            return false;
          }
          ResourceRecord record = RecordJson.parse(stored.getValue(), stored.getKey());
          // A record of format 1 names no file.
          return List.of(declaredIn, "").contains(record.policy().file()) && record.holdsAnything();
        };
    Path configuration = inputs.path().toAbsolutePath().normalize();
    Stream.concat(
            store.neighbours().stream(),
            Stream.of(configuration.getParent(), configuration)
                .filter(Objects::nonNull)
                .flatMap(directory -> Store.filesIn(directory).stream()))
        .distinct()
        .filter(other -> other.peek().entrySet().stream().anyMatch(isOurs))
        .findFirst()
        .ifPresent(
            other -> {
              throw store.missing(
                  ", but "
                      + other
                      + " manages resources of this configuration, which a new state would create"
                      + " again. Correct --state, or move that state with backup and restore. If"
                      + " you mean to have a second state, start it with the init command.");
            });
  }

  private static Config limited(Config config, PlanOptions options, State state) {
    Config wanted = options.destroy() ? config.withNothingWanted() : config;
    return options.targets().isEmpty()
        ? wanted
        : wanted.targeting(options.targets(), Map.copyOf(state.records()));
  }

  private Workers workers(Mode mode, PlanOptions options, State state, Rules rules) {
    return new Workers(
        mode, options, state, listener, rules, new ProviderPool(), inputs.providerEnvironment());
  }

  private State openState() {
    return State.open(
        store.lock(() -> listener.notice("Starting a new " + store.description() + ".")));
  }

  /** An agent that restarts on an empty disk must not create everything a second time. */
  private void refuseToStartAState() {
    throw store.missing(
        ", and a running agent never starts one. If there was a state, put it back with the"
            + " restore command. Otherwise start one with apply or init.");
  }
}
