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
import dev.loam.agent.state.NearbyStates;
import dev.loam.agent.state.State;
import dev.loam.agent.state.Status;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.concurrent.Futures;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.monitoring.Monitor;
import dev.loam.reconciler.ProviderPool;
import dev.loam.reconciler.record.ResourceRecord;
import java.nio.file.Files;
import java.nio.file.Path;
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
 * What the commands and the embedding API share: a configuration, its providers and a state file.
 *
 * @param stateIsTyped whether the state file was named on a command line, where it may be mistyped
 */
public record Job(
    Inputs inputs,
    Map<String, ProviderSource> providers,
    Path stateFile,
    boolean stateIsTyped,
    Settings settings,
    Listener listener) {

  /** Returns this with another listener. */
  public Job reportingTo(Listener other) {
    return new Job(inputs, providers, stateFile, stateIsTyped, settings, other);
  }

  /** Returns this with another limit on removals. */
  public Job withMaxRemovals(int limit) {
    return new Job(
        inputs, providers, stateFile, stateIsTyped, settings.withMaxRemovals(limit), listener);
  }

  /** Plans or applies once, and returns how each resource stands. */
  public Map<String, Status> once(Mode mode, PlanOptions options, Cancellation stop)
      throws InterruptedException {
    // Reading the state takes as long as reading the configuration, and a plan needs no lock for
    // it.
    Optional<CompletableFuture<State>> forPlanning =
        mode == Mode.PLAN
            ? Optional.of(CompletableFuture.supplyAsync(() -> State.forPlanning(stateFile)))
            : Optional.empty();
    Config config;
    try {
      config = Config.read(inputs, providers);
    } catch (RuntimeException e) {
      forPlanning
          .map(state -> state.thenAccept(State::close))
          .ifPresent(closing -> closing.exceptionally(any -> null).join());
      throw e;
    }
    if (!Files.exists(stateFile) && options.destroy()) {
      throw Failure.of(
          "No state",
          "There is no state file at " + stateFile + ", so there is nothing to destroy.");
    }
    checkNoOtherState(config);
    if (!Files.exists(stateFile) && mode == Mode.PLAN) {
      listener.notice(
          "There is no state file at " + stateFile + " yet, so everything is planned as new.");
    }
    try (State state = forPlanning.map(Futures::join).orElseGet(this::openState);
        Workers workers = workers(mode, options, state);
        Convergence agent =
            new Convergence(
                options.destroy() || options.isSaved()
                    ? settings.withMaxRemovals(Integer.MAX_VALUE)
                    : settings,
                limited(config, options, state),
                workers,
                new Monitor())) {
      return agent.once(stop);
    }
  }

  /** Keeps converging until {@code stop}, and runs {@code started} once it has begun. */
  public void run(Monitor monitor, Cancellation stop, Runnable started)
      throws InterruptedException {
    Reloader reloader = new Reloader(inputs::fingerprint, Time.REAL.clock());
    Supplier<Config> reader = () -> Config.readForRun(inputs, providers);
    Config config = reader.get();
    try (State state = State.open(stateFile, this::refuseToStartAState);
        Workers workers = workers(Mode.RUN, PlanOptions.ALL, state);
        Convergence agent = new Convergence(settings, config, workers, monitor)) {
      agent.run(stop, reloader, reader, started);
    }
  }

  /** Lets {@code work} adopt existing objects, and changes nothing else. */
  public void adopt(Consumer<Importer> work) {
    Config config = Config.read(inputs, providers);
    checkNoOtherState(config);
    try (State state = openState();
        Workers workers = workers(Mode.APPLY, PlanOptions.ALL, state)) {
      work.accept(new Importer(workers, config));
    }
  }

  /**
   * Refuses to start a state if one beside it, or beside the configuration, has the same resources.
   */
  private void checkNoOtherState(Config config) {
    if (!stateIsTyped || Files.exists(stateFile)) {
      return;
    }
    Map<String, String> files = new HashMap<>();
    config
        .blocks()
        .forEach((address, block) -> files.put(Address.resource(address), block.policy().file()));
    Predicate<Map<String, ResourceRecord>> managesThem =
        records ->
            records.entrySet().stream()
                .anyMatch(
                    each -> {
                      String declaredIn = files.get(Address.resource(each.getKey()));
                      // A record of format 1 names no file.
                      return declaredIn != null
                          && List.of(declaredIn, "").contains(each.getValue().policy().file())
                          && each.getValue().holdsAnything();
                    });
    Stream.of(
            stateFile.toAbsolutePath().getParent(),
            inputs.path().toAbsolutePath().getParent(),
            inputs.path().toAbsolutePath())
        .filter(Objects::nonNull)
        .map(Path::normalize)
        .distinct()
        .flatMap(directory -> NearbyStates.find(directory, managesThem).stream())
        .findFirst()
        .ifPresent(
            other -> {
              throw Failure.of(
                  "No state",
                  "There is no state file at "
                      + stateFile
                      + ", but "
                      + other
                      + " manages resources of this configuration, which a new state would create"
                      + " again. Correct --state. If you mean to have a second state, start it with"
                      + " the init command.");
            });
  }

  private static Config limited(Config config, PlanOptions options, State state) {
    Config wanted = options.destroy() ? config.withNothingWanted() : config;
    return options.targets().isEmpty()
        ? wanted
        : wanted.targeting(options.targets(), Map.copyOf(state.records()));
  }

  private Workers workers(Mode mode, PlanOptions options, State state) {
    return new Workers(
        mode, options, state, listener, new ProviderPool(), inputs.providerEnvironment());
  }

  private State openState() {
    return State.open(
        stateFile, () -> listener.notice("Starting a new state file at " + stateFile + "."));
  }

  /** An agent that restarts on an empty disk must not create everything a second time. */
  private void refuseToStartAState() {
    throw Failure.of(
        "No state",
        "There is no state file at "
            + stateFile
            + ", and a running agent never starts one. If there was a state, put it back with the"
            + " restore command. Otherwise start one with apply or init.");
  }
}
