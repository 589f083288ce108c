package dev.loam.terraform;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.lifecycle.StoredState;
import dev.loam.engine.plan.GeneratedConfig;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import dev.loam.schema.internal.JsonValues;
import dev.loam.wire.Msgpack;
import dev.loam.wire.proto.Wire;
import java.util.List;
import java.util.function.Consumer;

/**
 * Answers the calls that bring objects into state: from an old version, another type, or the real
 * world.
 */
final class StateCalls {
  private StateCalls() {}

  static Wire.UpgradeReply upgrade(Exchange exchange, Wire.UpgradeRequest request) {
    Wire.UpgradeReply.Builder reply = Wire.UpgradeReply.newBuilder();
    return reply
        .addAllProblems(
            exchange.attempt(
                () -> {
                  Value state =
                      exchange.lifecycle.upgrade(
                          stored(request.getType(), request.getVersion(), request.getStored()),
                          exchange.call);
                  reply.setState(
                      Msgpack.message(
                          state, exchange.schema().resource(request.getType()).schema().type()));
                }))
        .build();
  }

  static Wire.UpgradeIdentityReply upgradeIdentity(Exchange exchange, Wire.UpgradeRequest request) {
    Wire.UpgradeIdentityReply.Builder reply = Wire.UpgradeIdentityReply.newBuilder();
    // Terraform asks even about an object from before its type had an identity. The next read gives
    // it one.
    if (request.getStored().getJson().isEmpty()) {
      return reply.build();
    }
    return reply
        .addAllProblems(
            exchange.attempt(
                () -> {
                  Value identity =
                      exchange.lifecycle.upgradeIdentity(
                          stored(request.getType(), request.getVersion(), request.getStored()),
                          exchange.call);
                  exchange.identity(request.getType(), identity).ifPresent(reply::setIdentity);
                }))
        .build();
  }

  static Wire.MoveReply move(Exchange exchange, Wire.MoveRequest request) {
    Wire.MoveReply.Builder reply = Wire.MoveReply.newBuilder();
    return reply
        .addAllProblems(
            exchange.attempt(
                () -> {
                  Instance moved =
                      exchange.lifecycle.move(
                          stored(
                              request.getSourceType(),
                              request.getSourceVersion(),
                              request.getSourceState()),
                          request.getType(),
                          exchange.call);
                  reply
                      .setState(exchange.state(moved))
                      .setPrivateData(Exchange.bytes(moved.privateData()));
                  exchange.identity(moved).ifPresent(reply::setIdentity);
                }))
        .build();
  }

  static Wire.ImportReply load(Exchange exchange, Wire.ImportRequest request) {
    Wire.ImportReply.Builder reply = Wire.ImportReply.newBuilder();
    return reply
        .addAllProblems(
            exchange.attemptOrDefer(
                request.getAbilities(),
                () -> {
                  ResourceType type = exchange.schema().resource(request.getType());
                  Value identity =
                      Exchange.decode(request.getIdentity().getValue(), type.identity().type());
                  Instance found =
                      exchange.lifecycle.load(
                          new Request(
                              type.name(),
                              identity.isNull() ? Value.of(request.getId()) : identity),
                          exchange.call);
                  Wire.ImportReply.Imported.Builder imported =
                      Wire.ImportReply.Imported.newBuilder()
                          .setType(type.name())
                          .setState(exchange.state(found))
                          .setPrivateData(Exchange.bytes(found.privateData()));
                  exchange.identity(found).ifPresent(imported::setIdentity);
                  reply.addObjects(imported);
                },
                () -> reply.setDeferral(Exchange.SETTINGS_UNKNOWN)))
        .build();
  }

  static Wire.GenerateReply generateConfig(Exchange exchange, Wire.GenerateRequest request) {
    Wire.GenerateReply.Builder reply = Wire.GenerateReply.newBuilder();
    return reply
        .addAllProblems(
            exchange.attempt(
                () -> {
                  Schema schema = exchange.schema().resource(request.getType()).schema();
                  reply.setConfig(
                      Msgpack.message(
                          GeneratedConfig.of(
                              schema, Exchange.decode(request.getState(), schema.type())),
                          schema.type()));
                }))
        .build();
  }

  static void list(Exchange exchange, Wire.ListRequest request, Consumer<Wire.ListEvent> events) {
    List<Wire.Problem> problems =
        exchange.attempt(
            () ->
                exchange.lifecycle.list(
                    exchange.request(Category.LIST, request.getType(), request.getConfig()),
                    request.getLimit(),
                    found -> {
                      Wire.ListEvent.Builder event =
                          Wire.ListEvent.newBuilder().setDisplayName(displayName(found.identity()));
                      exchange.identity(found).ifPresent(event::setIdentity);
                      events.accept(
                          (request.getWithState() ? event.setState(exchange.state(found)) : event)
                              .build());
                    },
                    exchange.call));
    if (!problems.isEmpty()) {
      events.accept(Wire.ListEvent.newBuilder().addAllProblems(problems).build());
    }
  }

  private static String displayName(Value identity) {
    return identity.entries().values().stream()
        .filter(Value::isPresent)
        .map(part -> JsonValues.bare(part))
        .collect(joining(" "));
  }

  private static StoredState stored(String type, long version, Wire.Stored stored) {
    if (stored.getJson().isEmpty()) {
      throw Failure.of(
          "State is too old",
          "It was written before Terraform 0.12. Apply once with the provider that wrote it, under"
              + " a later Terraform.");
    }
    return new StoredState(type, version, stored.getJson().toStringUtf8());
  }
}
