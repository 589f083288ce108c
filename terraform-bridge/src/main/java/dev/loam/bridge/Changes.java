package dev.loam.bridge;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.Planner;
import dev.loam.engine.plan.ProposedState;
import dev.loam.engine.value.Elements;
import dev.loam.engine.value.PathText;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import dev.loam.wire.Msgpack;
import dev.loam.wire.Places;
import dev.loam.wire.Rpcs;
import dev.loam.wire.proto.Wire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Terraform core's part in planning and applying through a plugin. */
final class Changes {

  private final Description description;
  private final Plugin plugin;

  Changes(Description description, Plugin plugin) {
    this.description = description;
    this.plugin = plugin;
  }

  PlannedChange plan(Instance prior, Value config, Call call) {
    ResourceType type = description.schema().resource(prior.type());
    Schema schema = type.schema();
    Value proposed =
        Elements.without(
            schema, ProposedState.of(schema, prior.state(), config), Attribute::isWriteOnly);
    if (config.isNull() && !description.abilities().getPlanDestroy()) {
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
    Wire.PlanRequest.Builder request =
        Wire.PlanRequest.newBuilder()
            .setType(type.name())
            .setPrior(encode(type, prior.state()))
            .setProposed(encode(type, proposed))
            .setConfig(encode(type, config))
            .setPrivateData(Encoding.privateData(prior))
            .setMeta(meta())
            .setAbilities(Plugin.ABILITIES);
    Encoding.identity(type, prior).ifPresent(request::setIdentity);
    Set<String> secrets = plugin.secrets(call, schema, prior.state(), config);
    Wire.PlanReply reply = plugin.ask(Rpcs.PLAN, request.build(), call, secrets);
    Problems.check(reply.getProblemsList(), call, secrets);
    Value planned =
        Elements.without(
            schema, Encoding.decode(reply.getPlanned(), schema.type()), Attribute::isWriteOnly);
    if (planned.isNull() != config.isNull() || planned.isUnknown()) {
      throw Failure.of(
          "Bug in the provider",
          "It planned "
              + (planned.isPresent()
                  ? "to keep an object that is to be destroyed."
                  : "no object for one that is configured."));
    }
    List<AttributePath> replacedBy =
        !prior.exists()
            ? List.of()
            : reply.getReplacedByList().stream()
                .map(Places::decode)
                .filter(path -> differs(prior.state(), planned, path) || isWriteOnly(schema, path))
                .distinct()
                .toList();
    return new PlannedChange(
        Encoding.instance(type, planned, reply.getPrivateData(), reply.getIdentity()), replacedBy);
  }

  private static boolean differs(Value prior, Value planned, AttributePath path) {
    Value after = PathText.at(planned, path);
    return !after.isWhollyKnown() || !after.equals(PathText.at(prior, path));
  }

  private static boolean isWriteOnly(Schema schema, AttributePath path) {
    return path.steps().size() == 1
        && schema.attribute(path.toString()).filter(Attribute::isWriteOnly).isPresent();
  }

  /**
   * Returns the outcome, in which the prior state stands for one that a failing plugin did not
   * send.
   */
  Applied apply(ApplyRequest change, Call call) {
    ResourceType type = description.schema().resource(change.planned().type());
    Instance prior = change.prior();
    Wire.ApplyRequest.Builder request =
        Wire.ApplyRequest.newBuilder()
            .setType(type.name())
            .setPrior(encode(type, prior.state()))
            .setPlanned(encode(type, change.planned().state()))
            .setConfig(encode(type, change.config()))
            .setPrivateData(Encoding.privateData(change.planned()))
            .setMeta(meta());
    Encoding.identity(type, change.planned()).ifPresent(request::setIdentity);
    try {
      Plugin.Answer<Wire.ApplyReply> answer =
          plugin.apply(
              request.build(),
              call,
              plugin.secrets(call, type.schema(), prior.state(), change.config()));
      Wire.ApplyReply reply = answer.reply();
      Value state = Encoding.decode(reply.getState(), type.schema().type());
      Instance sent =
          Encoding.instance(
              type,
              Encoding.storable(type.schema(), state),
              reply.getPrivateData(),
              reply.getIdentity());
      Instance made =
          new Instance(
              type.name(),
              sent.state(),
              sent.privateData(),
              Encoding.withoutUnknowns(sent.identity()));
      List<Diagnostic> errors =
          new ArrayList<>(
              Problems.errors(
                  reply.getProblemsList(),
                  call,
                  plugin.secrets(call, type.schema(), prior.state(), change.config(), state)));
      boolean lost =
          errors.isEmpty()
              && (made.exists() != change.planned().exists() || !state.isWhollyKnown());
      if (lost) {
        errors.add(
            Diagnostic.error(
                "Bug in the provider",
                "It reported success, but "
                    + (!state.isWhollyKnown()
                        ? "left a value unknown."
                        : made.exists() ? "the object is still there." : "returned no object."),
                AttributePath.ROOT));
      }
      if (errors.isEmpty()) {
        return Applied.done(made);
      }
      boolean uncertain = lost || made.exists() || answer.stopped();
      // The legacy SDK returns the wanted values from a failed update, which would then look done.
      boolean keepPrior = !made.exists() || (reply.getLegacy() && prior.exists());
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

  Wire.Encoded meta() {
    return Msgpack.message(Value.nullOf(description.meta()), description.meta());
  }

  private static Wire.Encoded encode(ResourceType type, Value value) {
    return Msgpack.message(value, type.schema().type());
  }
}
