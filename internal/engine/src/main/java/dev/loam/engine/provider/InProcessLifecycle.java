package dev.loam.engine.provider;

import static java.util.Objects.requireNonNull;

import dev.loam.api.None;
import dev.loam.engine.binding.Mistakes;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.EphemeralResult;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.StoredState;
import dev.loam.engine.plan.Defaults;
import dev.loam.engine.plan.Validation;
import dev.loam.engine.value.Json;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Routes each lifecycle call to the part of the engine that runs the author's code for it. */
final class InProcessLifecycle implements Lifecycle {
  private static final Duration TARGET_ID_TIMEOUT = Duration.ofMinutes(2);

  private final ProviderDefinition definition;
  private final Session session;

  /** The client itself stands where a type's instance would. */
  private final Declared client =
      new Declared("", Object.class, same -> same, true, new Mistakes());

  InProcessLifecycle(ProviderDefinition definition, Map<String, String> environment) {
    this.definition = definition;
    this.session = new Session(definition, environment);
  }

  @Override
  public ProviderSchema schema() {
    return definition.schema();
  }

  @Override
  public void validate(Category category, Request request, Call call) {
    Schema schema = schema().of(category, request.type());
    Call checking = call.aside();
    try {
      session.guard(
          "validate " + request.type(),
          schema,
          List.of(request.value()),
          call,
          () -> {
            Validation.check(
                schema, Defaults.environmentUnknown(schema, request.value()), checking);
            return None.NONE;
          });
    } finally {
      checking
          .warnings()
          .forEach(warning -> session.warn(warning, schema, List.of(request.value()), call));
    }
  }

  @Override
  public void configure(Value settings, Call call) {
    session.configure(settings);
  }

  @Override
  public void hostedByTerraform(String version) {
    session.terraformVersion = version;
  }

  @Override
  public Optional<String> targetId(Call call) {
    return Optional.ofNullable(definition.declared.targetId)
        .map(
            id ->
                new Execution(
                        session,
                        call,
                        "reach the target of provider " + definition.name(),
                        TARGET_ID_TIMEOUT)
                    .run(
                        client,
                        (Object connected, Execution context) ->
                            requireNonNull(
                                context.throttled(() -> id.create(connected)),
                                "targetId returned null")));
  }

  @Override
  public Value upgrade(StoredState stored, Call call) {
    return UpgradeOperations.upgrade(definition.resource(stored.type()), session, stored, call);
  }

  @Override
  public Value upgradeIdentity(StoredState stored, Call call) {
    // An identity is drawn from the state, so the next read mends whatever does not carry over.
    Value old = Json.parse(stored.json());
    return schema()
        .resource(stored.type())
        .identity()
        .objectOf(
            member -> {
              Value value = old.get(member.name());
              return value.kind() == member.type().kind() ? value : Value.nullOf(member.type());
            });
  }

  @Override
  public Instance move(String provider, StoredState stored, String type, Call call) {
    return UpgradeOperations.move(definition.resource(type), session, provider, stored, call);
  }

  @Override
  public Optional<Instance> read(Instance last, Call call) {
    return ReadOperations.read(definition.resource(last.type()), session, last, call);
  }

  @Override
  public PlannedChange plan(Instance prior, Value config, Call call) {
    ManagedType type = definition.resource(prior.type());
    return ImportedObject.plan(
        this, prior, call, (from, terms) -> PlanOperation.plan(type, session, from, config, terms));
  }

  @Override
  public Applied apply(ApplyRequest request, Call call) {
    return ApplyOperation.apply(
        definition.resource(request.planned().type()), session, request, call);
  }

  @Override
  public Instance load(Request identity, Call call) {
    return ReadOperations.load(
        definition.resource(identity.type()), session, identity.value(), call);
  }

  @Override
  public Optional<Instance> find(Instance planned, Call call) {
    return ReadOperations.find(definition.resource(planned.type()), session, planned.state(), call);
  }

  @Override
  public Cancellation.Subscription watch(Instance current, Runnable changed, Call call) {
    return ReadOperations.watch(
        definition.resource(current.type()), session, current, changed, call);
  }

  @Override
  public void list(Request query, long limit, Consumer<Instance> found, Call call) {
    ReadOperations.list(
        definition.resource(query.type()), session, query.value(), limit, found, call);
  }

  @Override
  public Value readData(Request request, Call call) {
    return definition
        .simple(Category.DATA_SOURCE, request.type())
        .read(session, request.value(), call);
  }

  @Override
  public EphemeralResult open(Request request, Call call) {
    return definition
        .simple(Category.EPHEMERAL, request.type())
        .open(session, request.value(), call);
  }

  @Override
  public EphemeralResult renew(String type, Bytes handle, Call call) {
    return definition.simple(Category.EPHEMERAL, type).renew(session, handle, call);
  }

  @Override
  public void release(String type, Bytes handle, Call call) {
    definition.simple(Category.EPHEMERAL, type).release(session, handle, call);
  }

  @Override
  public void invoke(Request request, Call call) {
    definition.simple(Category.ACTION, request.type()).invoke(session, request.value(), call);
  }

  @Override
  public Value callFunction(Request request, Call call) {
    schema().function(request.type());
    return requireNonNull(definition.declared.functions.get(request.type()))
        .call(session, request.value(), call);
  }

  @Override
  public void stop() {
    session.stopped.cancel();
  }

  @Override
  public void close() {
    session.close();
  }
}
