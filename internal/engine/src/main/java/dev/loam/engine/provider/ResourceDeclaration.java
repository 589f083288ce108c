package dev.loam.engine.provider;

import dev.loam.api.Asset;
import dev.loam.api.Factory;
import dev.loam.api.Operation;
import dev.loam.api.PlanRule;
import dev.loam.api.ResourceOptions;
import dev.loam.api.StateMove;
import dev.loam.api.StateUpgrade;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.schema.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects the options of a resource type. */
final class ResourceDeclaration<S, R, C> implements ResourceOptions<S, R, C> {
  /**
   * A type whose state is accepted. The provider is a source address, its end, or empty for the one
   * that the type implies.
   */
  record Move(String provider, String type, StateMove rewrite) {}

  final Declared declared;
  final Map<Operation, Duration> timeouts = new EnumMap<>(Operation.class);
  final List<PlanRule<Object, Object, Object>> rules = new ArrayList<>();
  final NavigableMap<Long, StateUpgrade> upgrades = new TreeMap<>();
  final List<Move> moves = new ArrayList<>();
  final List<ResourceType.Link> provides = new ArrayList<>();
  final List<ResourceType.Link> needs = new ArrayList<>();
  @Nullable Schema schema;
  @Nullable Class<?> identity;
  @Nullable Factory<Object, Asset> export;
  Duration visibleWithin = Duration.ofSeconds(30);
  boolean idempotentCreate;
  boolean replaceOnDrift;
  boolean resumeFailedCreate;
  boolean readAfterWrite = true;

  ResourceDeclaration(Declared declared) {
    this.declared = declared;
  }

  @Override
  public ResourceOptions<S, R, C> schema(Schema explicit) {
    schema = explicit;
    return this;
  }

  @Override
  public ResourceOptions<S, R, C> timeout(Operation operation, Duration limit) {
    timeouts.put(operation, declared.positive(limit));
    return this;
  }

  @Override
  public ResourceOptions<S, R, C> visibleWithin(Duration grace) {
    visibleWithin = grace;
    return this;
  }

  @Override
  public ResourceOptions<S, R, C> idempotentCreate() {
    idempotentCreate = true;
    return this;
  }

  @Override
  public ResourceOptions<S, R, C> replaceOnDrift() {
    replaceOnDrift = true;
    return this;
  }

  @Override
  public ResourceOptions<S, R, C> resumeFailedCreate() {
    resumeFailedCreate = true;
    return this;
  }

  @Override
  public ResourceOptions<S, R, C> skipReadAfterWrite() {
    readAfterWrite = false;
    return this;
  }

  @Override
  public ResourceOptions<S, R, C> plan(PlanRule<S, R, C> rule) {
    rules.add(Declared.erase(rule));
    return this;
  }

  @Override
  public ResourceOptions<S, R, C> upgrade(long from, StateUpgrade upgrade) {
    if (from < 0 || upgrades.put(from, upgrade) != null) {
      throw declared.mistake(
          "its upgrade from version "
              + from
              + " is negative or repeated; declare one for each version from 0 up");
    }
    return this;
  }

  @Override
  public ResourceOptions<S, R, C> provides(
      String kind, String argument, Function<String, List<String>> names) {
    provides.add(new ResourceType.Link(kind, argument, names));
    return this;
  }

  @Override
  public ResourceOptions<S, R, C> needs(
      String kind, String argument, Function<String, List<String>> names) {
    needs.add(new ResourceType.Link(kind, argument, names));
    return this;
  }

  @Override
  public ResourceOptions<S, R, C> export(Factory<S, Asset> request) {
    export = Declared.erase(request);
    return this;
  }

  @Override
  public ResourceOptions<S, R, C> movedFrom(String type, StateMove move) {
    moves.add(new Move("", type, move));
    return this;
  }

  @Override
  public ResourceOptions<S, R, C> movedFrom(String provider, String type, StateMove move) {
    if (!provider.matches("([^/\\s]+/){1,2}[^/\\s]+")) {
      throw declared.mistake(
          "it is moved from the provider \""
              + provider
              + "\", which is not a source address such as hashicorp/local");
    }
    // One that names its provider is tried before one that does not.
    moves.add(0, new Move(provider.toLowerCase(Locale.ROOT), type, move));
    return this;
  }

  @Override
  public ResourceOptions<S, R, C> identity(Class<? extends Record> type) {
    identity = type;
    return this;
  }
}
