package dev.loam.agent.converge.work;

import dev.loam.agent.config.Config;
import dev.loam.agent.state.State;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.Sensitivity;
import dev.loam.engine.value.StateJson;
import dev.loam.expressions.Scope;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What references see: each node's latest value, or else what is stored for it. Only the graph
 * writes here, and any thread may read.
 */
public final class Values {
  /**
   * A node's value, and those of its attributes that were made from secrets. In a plan, it also has
   * the object as it is before its change.
   */
  public record Latest(Value value, Set<String> sensitive, Optional<Value> beforeChange) {
    public Latest(Value value, Set<String> sensitive) {
      this(value, sensitive, Optional.empty());
    }
  }

  private final Map<String, Latest> latest = new ConcurrentHashMap<>();

  /** What some nodes will have once their plans are applied. */
  private final Map<String, Latest> planned = new ConcurrentHashMap<>();

  private final State state;

  Values(State state) {
    this.state = state;
  }

  /** Sets a node's value, and returns whether it differs from the last. */
  public boolean put(String address, Latest next) {
    planned.remove(address);
    Latest last = latest.put(address, next);
    return last == null || !last.value().equals(next.value());
  }

  /** Sets a node's planned value, and returns whether that changes what a plan sees of it. */
  public boolean plan(String address, Latest next) {
    Latest last = planned.put(address, next);
    last = last == null ? latest.get(address) : last;
    return last == null || !last.value().equals(next.value());
  }

  public void unplan(String address) {
    planned.remove(address);
  }

  /** Returns whether a plan cannot tell a node's value at all. */
  public boolean isUnknown(String address) {
    return Optional.ofNullable(planned.get(address))
        .filter(it -> it.value().isUnknown())
        .isPresent();
  }

  Optional<Value> beforeChange(String address) {
    return Optional.ofNullable(planned.get(address)).flatMap(Latest::beforeChange);
  }

  public void remove(String address) {
    latest.remove(address);
    planned.remove(address);
  }

  /** Returns the scope of the objects as they are, whose secrets go to {@code call}. */
  public Scope actual(Config config, Call call) {
    return scope(config, call, address -> Optional.empty());
  }

  /** Returns the scope of the objects as they will be. */
  public Scope planned(Config config, Call call) {
    return planned(config, call, Map.of());
  }

  /** Does the same, but with other values for some nodes. */
  Scope planned(Config config, Call call, Map<String, Value> except) {
    return scope(
        config,
        call,
        address ->
            Optional.ofNullable(except.get(address))
                .or(() -> Optional.ofNullable(planned.get(address)).map(Latest::value)));
  }

  private Scope scope(Config config, Call call, Function<String, Optional<Value>> overlay) {
    return new Scope() {
      @Override
      public Value valueOf(String address) {
        return overlay
            .apply(address)
            .or(() -> Optional.ofNullable(latest.get(address)).map(Latest::value))
            .or(() -> state.record(address).flatMap(record -> stored(config, record)))
            .orElse(Value.unknown(Type.DYNAMIC));
      }

      @Override
      public Set<String> sensitive(String address) {
        return Stream.concat(
                Stream.of(latest, planned)
                    .flatMap(known -> Stream.ofNullable(known.get(address)))
                    .map(Latest::sensitive),
                state.record(address).stream().map(record -> record.policy().sensitive()))
            .flatMap(Set::stream)
            .collect(Collectors.toSet());
      }

      @Override
      public void hide(Value secret) {
        call.hiding(Sensitivity.texts(secret));
      }
    };
  }

  private static Optional<Value> stored(Config config, ResourceRecord record) {
    return config
        .provider(record.origin().provider())
        .map(provider -> provider.source().schema().resource(record.type()))
        .flatMap(
            type ->
                record
                    .current()
                    // A state of another schema version cannot be used until a pass has upgraded
                    // it.
                    .filter(object -> object.version() == type.version())
                    .map(object -> StateJson.decode(Json.parse(object.state()), type.schema())));
  }
}
