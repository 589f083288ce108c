package dev.loam.reconciler;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.lifecycle.StoredState;
import dev.loam.engine.plan.Planner;
import dev.loam.engine.plan.Replacement;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.StateJson;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A provider over two systems in memory, the right one and another. It shows each change to the
 * {@link Referee} before it makes it.
 */
public final class Cloud implements ProviderSource {
  /** Its id is its name, so a lost create is found. */
  static final String NAMED = "sim_named";

  /** A lost create is repeated with its key. */
  static final String KEYED = "sim_keyed";

  /** Like a plugin's type, it has no identity, and a failed create does not say what it made. */
  public static final String OPAQUE = "sim_opaque";

  static final Duration CREATE_TIMEOUT = Duration.ofMinutes(1);
  private static final int GRACE_SECONDS = 10;
  private static final ProviderSchema SCHEMA =
      new ProviderSchema(
          "sim",
          "1.0.0",
          Schema.builder().add(Attribute.of("endpoint", Type.STRING).identifiesTarget()).build(),
          Map.of(
              NAMED, type(NAMED, "name", ResourceType.Ability.FIND),
              KEYED, type(KEYED, "id", ResourceType.Ability.IDEMPOTENT_CREATE),
              OPAQUE, type(OPAQUE, null, ResourceType.Ability.UPDATE)),
          Map.of(),
          Map.of());

  final Map<String, Thing> right = new TreeMap<>();
  final Map<String, Thing> other = new TreeMap<>();
  boolean swapped;

  /** The resource whose pass is running. */
  Entry caller;

  private final Faults faults;
  private final Referee referee = new Referee(this);
  private final Map<String, Thing> byKey = new HashMap<>();
  private int made;

  public Cloud(Faults faults) {
    this.faults = faults;
  }

  private static ResourceType type(String name, String identity, ResourceType.Ability ability) {
    Schema.Builder parts = Schema.builder();
    if (identity != null) {
      parts.add(Attribute.of(identity, Type.STRING).required());
    }
    return new ResourceType(
        name,
        Arguments.SCHEMA,
        0,
        parts.build(),
        0,
        Duration.ofSeconds(GRACE_SECONDS),
        any -> CREATE_TIMEOUT,
        EnumSet.of(ResourceType.Ability.UPDATE, ability),
        List.of(),
        List.of());
  }

  Thing newThing(String type, Arguments arguments) {
    return new Thing(type.equals(NAMED) ? arguments.name() : "id" + ++made, arguments);
  }

  Stream<Thing> thingsOf(Entry entry) {
    return right.values().stream().filter(thing -> thing.owner == entry);
  }

  @Override
  public String name() {
    return SCHEMA.name();
  }

  @Override
  public ProviderSchema schema() {
    return SCHEMA;
  }

  @Override
  public Lifecycle start(Map<String, String> environment) {
    return new Connection();
  }

  private Map<String, Thing> reached() {
    return swapped ? other : right;
  }

  private static Instance instance(String type, Value state) {
    Schema identity = SCHEMA.resource(type).identity();
    return new Instance(
        type,
        state,
        Bytes.EMPTY,
        identity.attributes().isEmpty() || !state.isWhollyKnown() || state.isNull()
            ? Value.nullOf(identity.type())
            : identity.objectOf(part -> state.get(part.name())));
  }

  private static Instance instance(String type, Thing thing) {
    return instance(type, thing.arguments.toValue(Value.of(thing.id)));
  }

  private static Failure failure(String what, Failure.Effect effect) {
    return new Failure(List.of(Diagnostic.of(what, "")), effect, Duration.ZERO);
  }

  private Optional<Instance> get(String type, String id) {
    faults.point("before a read");
    if (faults.strikes()) {
      throw failure("429", Failure.Effect.RETRYABLE);
    }
    return Optional.ofNullable(reached().get(id))
        .filter(thing -> !faults.instant().isBefore(thing.visibleAt))
        .map(thing -> instance(type, thing));
  }

  private Applied create(String type, ApplyRequest request) {
    Arguments arguments = Arguments.of(request.config());
    Thing thing = type.equals(KEYED) && !swapped ? byKey.get(request.idempotencyKey()) : null;
    if (thing == null) {
      thing = newThing(type, arguments);
      referee.creates(caller, arguments);
      if (right.putIfAbsent(thing.id, thing) != null) {
        return Applied.failed(request.prior(), failure("409", Failure.Effect.REJECTED));
      }
      thing.owner = caller;
      thing.ours = true;
      thing.key = request.idempotencyKey();
      thing.applied.add(arguments);
      if (faults.strikes()) {
        thing.visibleAt = faults.instant().plusSeconds(faults.random.nextInt(GRACE_SECONDS));
      }
      byKey.put(thing.key, thing);
    }
    faults.point("after a create");
    Instance made = instance(type, arguments.toValue(Value.of(thing.id)));
    if (faults.strikes()) {
      thing.condemned = true;
      request.checkpoints().reached(made, false);

      return Applied.failed(made, failure("half made", Failure.Effect.UNCERTAIN));
    }
    return Applied.done(made);
  }

  private Applied change(ApplyRequest request) {
    Thing thing = reached().get(request.prior().state().get("id").asString());
    if (thing != null && request.planned().exists()) {
      Arguments arguments = Arguments.of(request.planned().state());
      referee.updates(caller, thing, arguments);
      thing.arguments = arguments;
      thing.applied.add(arguments);
    } else if (thing != null) {
      referee.deletes(caller, thing);
      right.remove(thing.id);
    }
    faults.point("after a change");
    return thing == null && request.planned().exists()
        ? Applied.failed(request.prior(), failure("404", Failure.Effect.REJECTED))
        : Applied.done(request.planned());
  }

  private final class Connection implements Lifecycle {
    @Override
    public ProviderSchema schema() {
      return SCHEMA;
    }

    @Override
    public Optional<Instance> read(Instance last, Call call) {
      return get(last.type(), last.state().get("id").asString());
    }

    @Override
    public Optional<Instance> find(Instance planned, Call call) {
      return get(planned.type(), planned.state().get("name").asString());
    }

    @Override
    public Instance load(Request id, Call call) {
      return get(id.type(), id.value().asString())
          .orElseThrow(() -> failure("404", Failure.Effect.REJECTED));
    }

    @Override
    public PlannedChange plan(Instance prior, Value config, Call call) {
      Value state = prior.state();
      Value planned = Planner.change(Arguments.SCHEMA, config, state, Set.of());
      if (!prior.exists() || config.isNull()) {
        return new PlannedChange(instance(prior.type(), planned), List.of());
      }
      List<AttributePath> replacedBy = Replacement.paths(Arguments.SCHEMA, state, planned);
      return new PlannedChange(
          instance(prior.type(), planned),
          replacedBy,
          Arguments.of(state).lossesFor(Arguments.of(planned)).stream()
              .filter(any -> replacedBy.isEmpty())
              .collect(Collectors.toMap(AttributePath::of, lost -> "Old data goes.")));
    }

    @Override
    public Applied apply(ApplyRequest request, Call call) {
      String type = request.planned().type();
      faults.point("before a change");
      boolean opaque = type.equals(OPAQUE);
      if (faults.strikes()) {
        faults.trace.add("  outage");
        return Applied.failed(
            request.prior(),
            failure("503", opaque ? Failure.Effect.NO_OBJECT_RETURNED : Failure.Effect.RETRYABLE));
      }
      faults.trace.add("  sends " + request.prior().state() + " -> " + request.planned().state());
      Applied applied = request.prior().exists() ? change(request) : create(type, request);
      if (applied.failure().isEmpty() && faults.losesReply()) {
        faults.trace.add("  lost reply");
        return Applied.failed(
            request.prior(),
            failure(
                "500",
                opaque && faults.random.nextBoolean()
                    ? Failure.Effect.NO_OBJECT_RETURNED
                    : Failure.Effect.UNCERTAIN));
      }
      return applied;
    }

    @Override
    public Value upgrade(StoredState stored, Call call) {
      return StateJson.decode(Json.parse(stored.json()), Arguments.SCHEMA.type());
    }

    @Override
    public Value upgradeIdentity(StoredState stored, Call call) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Value readData(Request request, Call call) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void validate(Category category, Request request, Call call) {}

    @Override
    public void configure(Value settings, Call call) {}

    @Override
    public void stop() {}

    @Override
    public void close() {}
  }
}
