package dev.loam.bridge;

import com.google.protobuf.ByteString;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.lifecycle.StoredState;
import dev.loam.engine.plan.Validation;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.Sensitivity;
import dev.loam.engine.value.StateJson;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import dev.loam.wire.Msgpack;
import dev.loam.wire.proto.ProviderGrpc;
import dev.loam.wire.proto.Wire;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A plugin's managed resources and data sources as a lifecycle. */
final class BridgedLifecycle implements Lifecycle {
  private final PluginSchema description;
  private final Plugin plugin;
  private final PlanAndApply changes;
  private @Nullable ProviderSchema inEnvironment;

  BridgedLifecycle(PluginSchema description, Map<String, String> environment) {
    this.description = description;
    plugin = new Plugin(description, environment);
    changes = new PlanAndApply(description, plugin);
  }

  @Override
  public ProviderSchema schema() {
    return description.schema();
  }

  @Override
  public void validate(Category category, Request request, Call call) {
    Schema schema = schema().of(category, request.type());
    Set<String> secrets = plugin.secrets(call, schema, request.value());
    // Plugins leave required attributes and the number of blocks to Terraform, and warn of
    // deprecation themselves.
    try {
      Validation.check(schema, request.value(), new Call());
    } catch (Failure e) {
      Validation.check(
          schemaInEnvironment(call, secrets).of(category, request.type()),
          request.value(),
          new Call());
    }
    Wire.DynamicValue config = Msgpack.message(request.value(), schema.type());
    switch (category) {
      case PROVIDER ->
          plugin.ask(
              ProviderGrpc.getValidateProviderConfigMethod(),
              Wire.ValidateProviderConfig.Request.newBuilder().setConfig(config).build(),
              Wire.ValidateProviderConfig.Response::getDiagnosticsList,
              call,
              secrets);
      case RESOURCE ->
          plugin.ask(
              ProviderGrpc.getValidateResourceConfigMethod(),
              Wire.ValidateResourceConfig.Request.newBuilder()
                  .setTypeName(request.type())
                  .setConfig(config)
                  .setClientCapabilities(Plugin.CAPABILITIES)
                  .build(),
              Wire.ValidateResourceConfig.Response::getDiagnosticsList,
              call,
              secrets);
      default ->
          plugin.ask(
              ProviderGrpc.getValidateDataResourceConfigMethod(),
              Wire.ValidateDataResourceConfig.Request.newBuilder()
                  .setTypeName(request.type())
                  .setConfig(config)
                  .build(),
              Wire.ValidateDataResourceConfig.Response::getDiagnosticsList,
              call,
              secrets);
    }
  }

  /**
   * The legacy SDK calls a required attribute optional while an environment variable stands in for
   * it. The schema that Loam keeps was read with no environment, so this asks again.
   */
  private synchronized ProviderSchema schemaInEnvironment(Call call, Set<String> secrets) {
    if (inEnvironment == null) {
      inEnvironment =
          description.read(
              plugin.ask(
                  PluginSchema.OUTLINE,
                  Wire.Empty.getDefaultInstance(),
                  Wire.GetProviderSchema.Outline::getDiagnosticsList,
                  call,
                  secrets));
    }
    return inEnvironment;
  }

  @Override
  public void configure(Value settings, Call call) {
    plugin.configure(settings);
  }

  @Override
  public Value upgrade(StoredState stored, Call call) {
    ResourceType type = schema().resource(stored.type());
    stored.refuseIfNewerThan(type.version());
    Value raw = Json.parse(stored.json());
    boolean current = stored.version() == type.version();
    // As Terraform does, drop what the schema no longer has. An older schema's secrets could be
    // anywhere.
    Value known = current ? StateJson.decode(raw, type.schema().type()) : type.absent().state();
    Set<String> secrets =
        plugin.secrets(
            current ? call : new Call().hiding(Sensitivity.texts(raw)), type.schema(), known);
    Wire.UpgradeResourceState.Response response =
        plugin.ask(
            ProviderGrpc.getUpgradeResourceStateMethod(),
            Wire.UpgradeResourceState.Request.newBuilder()
                .setTypeName(stored.type())
                .setVersion(stored.version())
                .setRawState(
                    raw(
                        current
                            ? Json.print(StateJson.encode(known, type.schema().type()))
                            : stored.json()))
                .build(),
            Wire.UpgradeResourceState.Response::getDiagnosticsList,
            call,
            secrets);
    Value state =
        Encoding.storable(
            type.schema(), Encoding.decode(response.getUpgradedState(), type.schema().type()));
    if (state.isNull()) {
      throw Failure.of(
          "Bug in the provider", "It upgraded a stored " + type.name() + " to nothing.");
    }
    return state;
  }

  @Override
  public Value reopen(StoredState stored, Call call) {
    ResourceType type = schema().resource(stored.type());
    return stored.version() != type.version()
        ? upgrade(stored, call)
        : Encoding.storable(
            type.schema(), StateJson.decode(Json.parse(stored.json()), type.schema().type()));
  }

  @Override
  public Value upgradeIdentity(StoredState stored, Call call) {
    Schema identity = schema().resource(stored.type()).identity();
    Set<String> secrets = plugin.secrets(call, identity);
    Wire.UpgradeResourceIdentity.Response response =
        plugin.ask(
            ProviderGrpc.getUpgradeResourceIdentityMethod(),
            Wire.UpgradeResourceIdentity.Request.newBuilder()
                .setTypeName(stored.type())
                .setVersion(stored.version())
                .setRawIdentity(raw(stored.json()))
                .build(),
            Wire.UpgradeResourceIdentity.Response::getDiagnosticsList,
            call,
            secrets);
    return Encoding.decode(response.getUpgradedIdentity().getIdentityData(), identity.type());
  }

  private static Wire.RawState.Builder raw(String json) {
    return Wire.RawState.newBuilder().setJson(ByteString.copyFromUtf8(json));
  }

  @Override
  public Optional<Instance> read(Instance last, Call call) {
    ResourceType type = schema().resource(last.type());
    Wire.ReadResource.Request.Builder request =
        Wire.ReadResource.Request.newBuilder()
            .setTypeName(type.name())
            .setCurrentState(Msgpack.message(last.state(), type.schema().type()))
            .setPrivate(Encoding.privateData(last))
            .setProviderMeta(changes.meta())
            .setClientCapabilities(Plugin.CAPABILITIES);
    Encoding.identity(type, last).ifPresent(request::setCurrentIdentity);
    Set<String> secrets = plugin.secrets(call, type.schema(), last.state());
    Wire.ReadResource.Response response =
        plugin.ask(
            ProviderGrpc.getReadResourceMethod(),
            request.build(),
            Wire.ReadResource.Response::getDiagnosticsList,
            call,
            secrets);
    Value state = Encoding.decode(response.getNewState(), type.schema().type());
    if (state.isUnknown()) {
      throw Failure.of(
          "Bug in the provider",
          "It read an unknown object, which says nothing of whether it exists.");
    }
    return Optional.of(
            Encoding.instance(
                type,
                Encoding.storable(type.schema(), state),
                response.getPrivate(),
                response.getNewIdentity()))
        .filter(Instance::exists);
  }

  @Override
  public PlannedChange plan(Instance prior, Value config, Call call) {
    return plan(prior, config, UnaryOperator.identity(), call);
  }

  @Override
  public PlannedChange plan(Instance prior, Value config, UnaryOperator<Value> restore, Call call) {
    return changes.plan(prior, config, restore, call);
  }

  @Override
  public Applied apply(ApplyRequest request, Call call) {
    Applied applied = changes.apply(request, call);
    if (request.prior().exists() || applied.failure().isPresent()) {
      return applied;
    }
    // One read now ends the grace period, so that drift straight after a create is seen as drift.
    try {
      request.checkpoints().reached(applied.instance(), true);
      return new Applied(
          applied.instance(),
          Optional.empty(),
          applied.unsettled(),
          read(applied.instance(), call.aside()).isPresent());
    } catch (Failure e) {
      return applied;
    }
  }

  @Override
  public Instance load(Request identity, Call call) {
    ResourceType type = schema().resource(identity.type());
    Set<String> secrets = plugin.secrets(call, type.schema());
    Wire.ImportResourceState.Request.Builder request =
        Wire.ImportResourceState.Request.newBuilder()
            .setTypeName(type.name())
            .setClientCapabilities(Plugin.CAPABILITIES);
    if (identity.value().hasEntries()) {
      Validation.check(type.identity(), identity.value(), call);
      request.setIdentity(
          Wire.ResourceIdentityData.newBuilder()
              .setIdentityData(Msgpack.message(identity.value(), type.identity().type())));
    } else {
      request.setId(identity.value().asString());
    }
    Wire.ImportResourceState.Response response =
        plugin.ask(
            ProviderGrpc.getImportResourceStateMethod(),
            request.build(),
            Wire.ImportResourceState.Response::getDiagnosticsList,
            call,
            secrets);
    List<Wire.ImportResourceState.ImportedResource> found =
        response.getImportedResourcesList().stream()
            .filter(object -> object.getTypeName().equals(type.name()))
            .toList();
    if (found.isEmpty()) {
      throw Failure.notFound(type.name(), "That id names no such object.");
    }
    if (found.size() > 1) {
      throw Failure.of(
          "Cannot import " + type.name(), "That id names " + found.size() + " such objects.");
    }
    return Encoding.instance(
        type,
        Encoding.storable(
            type.schema(), Encoding.decode(found.get(0).getState(), type.schema().type())),
        found.get(0).getPrivate(),
        found.get(0).getIdentity());
  }

  @Override
  public Value readData(Request request, Call call) {
    Schema schema = schema().of(Category.DATA_SOURCE, request.type());
    Set<String> secrets = plugin.secrets(call, schema, request.value());
    Wire.ReadDataSource.Response response =
        plugin.ask(
            ProviderGrpc.getReadDataSourceMethod(),
            Wire.ReadDataSource.Request.newBuilder()
                .setTypeName(request.type())
                .setConfig(Msgpack.message(request.value(), schema.type()))
                .setProviderMeta(changes.meta())
                .setClientCapabilities(Plugin.CAPABILITIES)
                .build(),
            Wire.ReadDataSource.Response::getDiagnosticsList,
            call,
            secrets);
    return Encoding.storable(schema, Encoding.decode(response.getState(), schema.type()));
  }

  @Override
  public void stop() {
    plugin.supervisor.stop();
  }

  @Override
  public void close() {
    plugin.supervisor.close();
  }
}
