package dev.loam.bridge;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.Planner;
import dev.loam.engine.plan.ProposedState;
import dev.loam.engine.plan.TerraformRules;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.PathText;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import dev.loam.wire.AttributePaths;
import dev.loam.wire.Msgpack;
import dev.loam.wire.proto.ProviderGrpc;
import dev.loam.wire.proto.Wire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Terraform core's part in planning and applying through a plugin. */
final class PlanAndApply {

  private final PluginSchema description;
  private final Plugin plugin;

  PlanAndApply(PluginSchema description, Plugin plugin) {
    this.description = description;
    this.plugin = plugin;
  }

  PlannedChange plan(Instance prior, Value config, UnaryOperator<Value> restoreIgnored, Call call) {
    ResourceType type = description.schema().resource(prior.type());
    Schema schema = type.schema();
    Value proposed =
        NestedObjects.without(
            schema, ProposedState.of(schema, prior.state(), config), Attribute::isWriteOnly);
    if (config.isNull() && !description.capabilities().getPlanDestroy()) {
      return new PlannedChange(prior.withState(config), List.of());
    }
    if (!plugin.settingsKnown()) {
      // Configuring a plugin with unknowns would have many fall back on a default endpoint.
      return new PlannedChange(
          prior.withState(
              proposed.equals(prior.state())
                  ? proposed
                  : Planner.change(schema, config, prior.state(), Set.of())),
          List.of());
    }
    Wire.PlanResourceChange.Request.Builder request =
        Wire.PlanResourceChange.Request.newBuilder()
            .setTypeName(type.name())
            .setPriorState(encode(type, prior.state()))
            .setProposedNewState(encode(type, proposed))
            .setConfig(encode(type, config))
            .setPriorPrivate(Encoding.privateData(prior))
            .setProviderMeta(meta())
            .setClientCapabilities(Plugin.CAPABILITIES);
    Encoding.identity(type, prior).ifPresent(request::setPriorIdentity);
    Set<String> secrets = plugin.secrets(call, schema, prior.state(), config);
    Wire.PlanResourceChange.Response response =
        plugin.ask(
            ProviderGrpc.getPlanResourceChangeMethod(),
            request.build(),
            Wire.PlanResourceChange.Response::getDiagnosticsList,
            call,
            secrets);
    Value answered =
        NestedObjects.without(
            schema,
            Encoding.decode(response.getPlannedState(), schema.type()),
            Attribute::isWriteOnly);
    if (answered.isNull() != config.isNull() || answered.isUnknown()) {
      throw Failure.of(
          "Bug in the provider",
          "It planned "
              + (answered.isPresent()
                  ? "to keep an object that is to be destroyed."
                  : "no object for one that is configured."));
    }
    // The legacy SDK cannot keep Terraform's rules, and may rewrite what is ignored, as when it
    // stores a hash.
    if (!response.getLegacyTypeSystem()) {
      new TerraformRules(schema).checkPlan(prior.state(), config, answered);
    }
    Value planned = response.getLegacyTypeSystem() ? restoreIgnored.apply(answered) : answered;
    List<AttributePath> replacedBy =
        !prior.exists()
            ? List.of()
            : response.getRequiresReplaceList().stream()
                .map(AttributePaths::decode)
                .filter(path -> differs(prior.state(), planned, path) || isWriteOnly(schema, path))
                .distinct()
                .toList();
    return new PlannedChange(
        Encoding.instance(
            type, planned, response.getPlannedPrivate(), response.getPlannedIdentity()),
        replacedBy);
  }

  private static boolean differs(Value prior, Value planned, AttributePath path) {
    Value after = PathText.at(planned, path);
    return !after.isWhollyKnown() || !after.equals(PathText.at(prior, path));
  }

  private static boolean isWriteOnly(Schema root, AttributePath path) {
    Schema schema = root;
    for (String name : path.steps().stream().flatMap(step -> step.attribute().stream()).toList()) {
      Attribute attribute = schema.attribute(name).orElse(null);
      if (attribute == null || attribute.isWriteOnly() || !attribute.isNested()) {
        return attribute != null && attribute.isWriteOnly();
      }
      schema = attribute.nested();
    }
    return false;
  }

  /**
   * Returns the outcome, in which the prior state stands for one that a failing plugin did not
   * send.
   */
  Applied apply(ApplyRequest change, Call call) {
    ResourceType type = description.schema().resource(change.planned().type());
    Instance prior = change.prior();
    Wire.ApplyResourceChange.Request.Builder request =
        Wire.ApplyResourceChange.Request.newBuilder()
            .setTypeName(type.name())
            .setPriorState(encode(type, prior.state()))
            .setPlannedState(encode(type, change.planned().state()))
            .setConfig(encode(type, change.config()))
            .setPlannedPrivate(Encoding.privateData(change.planned()))
            .setProviderMeta(meta());
    Encoding.identity(type, change.planned()).ifPresent(request::setPlannedIdentity);
    try {
      Plugin.Answer<Wire.ApplyResourceChange.Response> answer =
          plugin.apply(
              request.build(),
              call,
              plugin.secrets(call, type.schema(), prior.state(), change.config()));
      Wire.ApplyResourceChange.Response response = answer.response();
      Value state = Encoding.decode(response.getNewState(), type.schema().type());
      Instance sent =
          Encoding.instance(
              type,
              Encoding.storable(type.schema(), state),
              response.getPrivate(),
              response.getNewIdentity());
      Instance made =
          new Instance(
              type.name(),
              sent.state(),
              sent.privateData(),
              Encoding.withoutUnknowns(sent.identity()));
      List<Diagnostic> errors =
          new ArrayList<>(
              Diagnostics.errors(
                  response.getDiagnosticsList(),
                  call,
                  plugin.secrets(call, type.schema(), prior.state(), change.config(), state)));
      boolean lost =
          errors.isEmpty()
              && (made.exists() != change.planned().exists() || !state.isWhollyKnown());
      if (lost) {
        errors.add(
            Diagnostic.of(
                "Bug in the provider",
                "It reported success, but "
                    + (!state.isWhollyKnown()
                        ? "left a value unknown."
                        : made.exists() ? "the object is still there." : "returned no object.")));
      }
      if (errors.isEmpty() && made.exists() && !response.getLegacyTypeSystem()) {
        try {
          new TerraformRules(type.schema()).checkResult(change.planned().state(), made.state());
        } catch (Failure inconsistent) {
          // Terraform would taint a new object. With nobody watching, that would replace it without
          // end.
          return new Applied(
              made,
              Optional.empty(),
              inconsistent.errors().stream()
                  .map(
                      error ->
                          Diagnostic.of(
                              error.summary(), error + ". This is a bug in the provider."))
                  .toList(),
              false);
        }
      }
      if (errors.isEmpty()) {
        return Applied.done(made);
      }
      boolean uncertain = lost || made.exists() || answer.stopped();
      // The legacy SDK returns the wanted values from a failed update, which would then look done.
      // But an object whose id has changed can be found only by what was returned.
      boolean keepPrior =
          !made.exists()
              || (response.getLegacyTypeSystem()
                  && prior.exists()
                  && made.state().get("id").equals(prior.state().get("id")));
      return Applied.failed(
          keepPrior ? prior : made,
          new Failure(
              errors,
              uncertain ? Failure.Effect.UNCERTAIN : Failure.Effect.NO_OBJECT_RETURNED,
              Duration.ZERO));
    } catch (Failure failure) {
      return Applied.failed(prior, failure);
    }
  }

  Wire.DynamicValue meta() {
    return Msgpack.message(Value.nullOf(description.meta()), description.meta());
  }

  private static Wire.DynamicValue encode(ResourceType type, Value value) {
    return Msgpack.message(value, type.schema().type());
  }
}
