package dev.loam.agent.converge.work;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.block.Block;
import dev.loam.agent.config.block.LifecycleOptions;
import dev.loam.agent.config.block.ProviderBlock;
import dev.loam.agent.state.Approval;
import dev.loam.agent.state.State;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.concurrent.Throttle;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.ProviderPool;
import dev.loam.reconciler.Reconciler;
import dev.loam.reconciler.Watch;
import dev.loam.reconciler.change.ResourcePlan;
import dev.loam.reconciler.gate.Rules;
import dev.loam.reconciler.record.DesiredState;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/**
 * What the tasks share, all of which is safe for many threads: the state, the providers and the
 * watches.
 */
public final class Workers implements AutoCloseable {
  public final Mode mode;
  public final PlanOptions options;
  public final State state;
  public final Values values;
  public final Listener listener;
  public final Rules rules;
  public final ObjectIndex objects;
  public final Cancellation abort = new Cancellation();
  private final ProviderPool pool;
  private final Map<String, String> environment;
  private final Map<List<Object>, Throttle> throttles = new ConcurrentHashMap<>();
  private final Map<String, Watch> watches = new ConcurrentHashMap<>();
  private final Set<String> warned = ConcurrentHashMap.newKeySet();

  public Workers(
      Mode mode,
      PlanOptions options,
      State state,
      Listener listener,
      Rules rules,
      ProviderPool pool,
      Map<String, String> environment) {
    this.mode = mode;
    this.options = options;
    this.state = state;
    this.listener = listener;
    this.rules = rules;
    this.pool = pool;
    this.environment = environment;
    values = new Values(state);
    objects = new ObjectIndex(state);
  }

  /** Returns whether edits are told from drift, to be approved or to have their token printed. */
  public boolean reviewsEdits() {
    return options.manual()
        || (mode == Mode.PLAN && !options.destroy() && options.targets().isEmpty());
  }

  /** Starts a call that hides every sensitive variable, since a provider can come by any. */
  public Call newCall(Config config, LifecycleOptions lifecycle) {
    Call call = new Call(abort).hiding(config.secrets());
    lifecycle.timeout().ifPresent(call::timeout);
    return call;
  }

  /**
   * Returns a running provider, which the caller must close, and puts {@code call} under its rate
   * limit.
   *
   * @param planned whether its settings are those that planned changes will bring about
   */
  public ConfiguredProvider acquire(
      ProviderBlock block, Config config, Call call, boolean planned) {
    call.throttledBy(
        throttles.computeIfAbsent(
            List.of(block.name(), block.rate()), any -> new Throttle(block.rate())));
    try {
      ConfiguredProvider provider =
          pool.acquire(
              block.name(),
              block.source(),
              planned
                  ? plannedSettings(block, config, call)
                  : block.body().evaluate(values.actual(config, call)),
              environment,
              call);
      listener.uses(provider);
      return provider;
    } catch (Failure e) {
      throw e.map(block.body()::locate);
    }
  }

  /**
   * In a plan, a setting that depends on a planned change is unknown. A new password, for example,
   * does not work until it is applied.
   */
  private Value plannedSettings(ProviderBlock block, Config config, Call call) {
    Value latest = block.body().evaluate(values.planned(config, call));
    Map<String, Value> present = new HashMap<>();
    block
        .body()
        .references()
        .forEach(
            address ->
                values.beforeChange(address).ifPresent(value -> present.put(address, value)));
    if (present.isEmpty()) {
      return latest;
    }
    Value now;
    try {
      now = block.body().evaluate(values.planned(config, call, present));
    } catch (Failure notThereYet) {
      return latest;
    }
    Value before = now;
    Value settings =
        block
            .body()
            .schema()
            .objectOf(
                setting ->
                    before.get(setting.name()).equals(latest.get(setting.name()))
                        ? latest.get(setting.name())
                        : Value.unknown(setting.type()));
    if (!settings.isWhollyKnown() && mode == Mode.PLAN) {
      warnOnce(
          Diagnostic.of(
              "The objects of provider " + block.name() + " are not read",
              "Its settings depend on a change in this plan, so the plan goes by what is stored."));
    }
    return settings;
  }

  /**
   * Does the same for an entry's provider, which for a removed resource is the one that made it.
   */
  public ConfiguredProvider acquire(Task.Entry entry, Config config, Call call, boolean planned) {
    String maker =
        state.record(entry.address()).map(record -> record.origin().provider()).orElse("");
    return acquire(
        entry
            .block()
            .map(Block::provider)
            .or(() -> config.provider(maker))
            .orElseThrow(
                () ->
                    Failure.of(
                        "Cannot remove it",
                        "It was made by provider "
                            + maker
                            + ", which is no longer there. Put that back until it is gone, or"
                            + " forget it.")),
        config,
        call,
        planned);
  }

  /**
   * Returns whether a resource's own configuration, or a person, asks for anything beyond what was
   * last applied. Planned changes of what it refers to do not count.
   */
  public boolean isEdited(Block resource, Config config) {
    return differs(
        resource,
        config,
        (record, desired) -> Reconciler.isEdited(record, resource.body().schema(), desired));
  }

  /** Does the same, but looks only at the arguments that make a plan destructive. */
  public boolean isEditedWhereHarmed(Block resource, Config config, ResourcePlan plan) {
    return differs(
        resource,
        config,
        (record, desired) -> Reconciler.isEditedWhereHarmed(record, plan, desired));
  }

  /**
   * Returns whether a resource's arguments differ from those of a record, whatever has become of
   * its object.
   */
  boolean asksForOtherThan(ResourceRecord record, Block resource, Config config) {
    return asks(
        resource,
        config,
        desired -> Reconciler.isEdited(record, resource.body().schema(), desired));
  }

  private boolean differs(
      Block resource, Config config, BiPredicate<ResourceRecord, DesiredState> test) {
    ResourceRecord record = state.records().get(resource.address());
    return record == null
        || record.current().filter(object -> !object.tainted()).isEmpty()
        || asks(resource, config, desired -> test.test(record, desired));
  }

  private boolean asks(Block resource, Config config, Predicate<DesiredState> test) {
    try {
      return test.test(resource.desired(values.actual(config, new Call())));
    } catch (Failure cannotTell) {
      return true;
    }
  }

  /**
   * Returns the object that a person says an interrupted create made, or that an import entry has
   * yet to adopt.
   */
  public Optional<String> importId(Task.Entry entry) {
    Optional<ResourceRecord> record = state.record(entry.address());
    return record
        .flatMap(ResourceRecord::outcomeToken)
        .flatMap(state.approvals()::of)
        .map(Approval::importId)
        .filter(id -> !id.isEmpty())
        .or(
            () ->
                entry
                    .block()
                    .flatMap(Block::importId)
                    .filter(id -> record.filter(ResourceRecord::hasHistory).isEmpty()));
  }

  public Watch watch(String address) {
    return watches.computeIfAbsent(address, any -> new Watch());
  }

  /**
   * Takes an address's watch out of use, and returns what closes it. That runs the provider's code.
   */
  public Runnable unwatch(String address) {
    Watch watch = watches.remove(address);
    return watch == null ? () -> {} : watch::close;
  }

  /** Returns the names of the open provider configurations that a configuration no longer has. */
  public List<String> unusedProviders(Config config) {
    return pool.names().stream()
        .filter(
            name -> !config.providers().containsKey(name) && !config.sources().containsKey(name))
        .toList();
  }

  public void closeProvider(String name) {
    throttles.keySet().removeIf(key -> key.get(0).equals(name));
    pool.release(name);
  }

  public void warnOnce(Diagnostic warning) {
    if (warned.size() > 10_000) {
      warned.clear();
    }
    if (warned.add(warning.toString())) {
      listener.warning(warning.toString());
    }
  }

  @Override
  public void close() {
    watches.values().forEach(Watch::close);
    pool.close();
  }
}
