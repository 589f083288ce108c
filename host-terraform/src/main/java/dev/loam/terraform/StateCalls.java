package dev.loam.terraform;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.lifecycle.StoredState;
import dev.loam.engine.plan.GeneratedConfig;
import dev.loam.engine.value.Documents;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import dev.loam.wire.Msgpack;
import dev.loam.wire.proto.Wire;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Answers the calls that bring objects into state: from an old version, another type, or the real
 * world.
 */
final class StateCalls {
  private StateCalls() {}

  static Wire.UpgradeResourceState.Response upgrade(
      Exchange exchange, Wire.UpgradeResourceState.Request request) {
    Wire.UpgradeResourceState.Response.Builder response =
        Wire.UpgradeResourceState.Response.newBuilder();
    return response
        .addAllDiagnostics(
            exchange.attempt(
                () -> {
                  Value state =
                      exchange.lifecycle.upgrade(
                          stored(
                              request.getTypeName(), request.getVersion(), request.getRawState()),
                          exchange.call);
                  response.setUpgradedState(
                      Msgpack.message(
                          state,
                          exchange.schema().resource(request.getTypeName()).schema().type()));
                }))
        .build();
  }

  static Wire.UpgradeResourceIdentity.Response upgradeIdentity(
      Exchange exchange, Wire.UpgradeResourceIdentity.Request request) {
    Wire.UpgradeResourceIdentity.Response.Builder response =
        Wire.UpgradeResourceIdentity.Response.newBuilder();
    // Terraform asks even about an object from before its type had an identity. The next read gives
    // it one.
    if (request.getRawIdentity().getJson().isEmpty()) {
      return response.build();
    }
    return response
        .addAllDiagnostics(
            exchange.attempt(
                () -> {
                  Value identity =
                      exchange.lifecycle.upgradeIdentity(
                          stored(
                              request.getTypeName(),
                              request.getVersion(),
                              request.getRawIdentity()),
                          exchange.call);
                  exchange
                      .identity(request.getTypeName(), identity)
                      .ifPresent(response::setUpgradedIdentity);
                }))
        .build();
  }

  static Wire.MoveResourceState.Response move(
      Exchange exchange, Wire.MoveResourceState.Request request) {
    Wire.MoveResourceState.Response.Builder response = Wire.MoveResourceState.Response.newBuilder();
    return response
        .addAllDiagnostics(
            exchange.attempt(
                () -> {
                  Instance moved =
                      exchange.lifecycle.move(
                          request.getSourceProviderAddress(),
                          stored(
                              request.getSourceTypeName(),
                              request.getSourceSchemaVersion(),
                              request.getSourceState()),
                          request.getTargetTypeName(),
                          exchange.call);
                  response
                      .setTargetState(exchange.state(moved))
                      .setTargetPrivate(Exchange.bytes(moved.privateData()));
                  exchange.identity(moved).ifPresent(response::setTargetIdentity);
                }))
        .build();
  }

  static Wire.ImportResourceState.Response load(
      Exchange exchange, Wire.ImportResourceState.Request request) {
    Wire.ImportResourceState.Response.Builder response =
        Wire.ImportResourceState.Response.newBuilder();
    return response
        .addAllDiagnostics(
            exchange.attemptOrDefer(
                request.getClientCapabilities(),
                () -> {
                  ResourceType type = exchange.schema().resource(request.getTypeName());
                  Value identity =
                      Exchange.decode(
                          request.getIdentity().getIdentityData(), type.identity().type());
                  Instance found =
                      exchange.lifecycle.load(
                          new Request(
                              type.name(),
                              identity.isNull() ? Value.of(request.getId()) : identity),
                          exchange.call);
                  Wire.ImportResourceState.ImportedResource.Builder imported =
                      Wire.ImportResourceState.ImportedResource.newBuilder()
                          .setTypeName(type.name())
                          .setState(exchange.state(found))
                          .setPrivate(Exchange.bytes(found.privateData()));
                  exchange.identity(found).ifPresent(imported::setIdentity);
                  response.addImportedResources(imported);
                },
                () -> response.setDeferred(Exchange.SETTINGS_UNKNOWN)))
        .build();
  }

  static Wire.GenerateResourceConfig.Response generateConfig(
      Exchange exchange, Wire.GenerateResourceConfig.Request request) {
    Wire.GenerateResourceConfig.Response.Builder response =
        Wire.GenerateResourceConfig.Response.newBuilder();
    return response
        .addAllDiagnostics(
            exchange.attempt(
                () -> {
                  Schema schema = exchange.schema().resource(request.getTypeName()).schema();
                  response.setConfig(
                      Msgpack.message(
                          GeneratedConfig.of(
                              schema, Exchange.decode(request.getState(), schema.type())),
                          schema.type()));
                }))
        .build();
  }

  static void list(
      Exchange exchange,
      Wire.ListResource.Request request,
      Consumer<Wire.ListResource.Event> events) {
    List<Wire.Diagnostic> diagnostics =
        exchange.attempt(
            () ->
                exchange.lifecycle.list(
                    exchange.request(Category.LIST, request.getTypeName(), request.getConfig()),
                    request.getLimit(),
                    found -> {
                      Wire.ListResource.Event.Builder event =
                          Wire.ListResource.Event.newBuilder()
                              .setDisplayName(
                                  displayName(
                                      exchange.schema().resource(found.type()).schema(), found));
                      exchange.identity(found).ifPresent(event::setIdentity);
                      events.accept(
                          (request.getIncludeResourceObject()
                                  ? event.setResourceObject(exchange.state(found))
                                  : event)
                              .build());
                    },
                    exchange.call));
    if (!diagnostics.isEmpty()) {
      events.accept(Wire.ListResource.Event.newBuilder().addAllDiagnostic(diagnostics).build());
    }
  }

  /** Returns the attribute that reads most like an object's name, or else its identity. */
  private static String displayName(Schema schema, Instance found) {
    return Stream.of("name", "display_name", "title", ".*name|login|email")
        .flatMap(
            pattern -> schema.attributes().stream().filter(each -> each.name().matches(pattern)))
        .filter(attribute -> !Sensitivity.holdsSecret(attribute))
        .map(attribute -> found.state().get(attribute.name()))
        .filter(name -> Documents.isText(name) && !name.asString().isEmpty())
        .map(Value::asString)
        .findFirst()
        .orElseGet(
            () ->
                found.identity().entries().values().stream()
                    .filter(Value::isPresent)
                    .map(JsonValues::bare)
                    .collect(joining(" ")));
  }

  private static StoredState stored(String type, long version, Wire.RawState stored) {
    if (stored.getJson().isEmpty()) {
      throw Failure.of(
          "State is too old",
          "It was written before Terraform 0.12. Apply once with the provider that wrote it, under"
              + " a later Terraform.");
    }
    return new StoredState(type, version, stored.getJson().toStringUtf8());
  }
}
